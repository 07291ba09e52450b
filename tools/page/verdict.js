// What a typical frame moves, against the budget.

/**
 * @param {Frame} frame
 * @param {number} budgetBytes
 */
function budgetMeter(frame, budgetBytes) {
  const fullBytes = Math.max(totalOf(frame) || 0, budgetBytes);
  const place = budgetBytes / fullBytes;
  const limit = html('span', place > 0.6 ? 'limit flipped' : 'limit',
    `${countText(budgetBytes / 1e6)} MB budget`);
  limit.style.left = cssPercent(place);
  return html('div', 'budget', trafficMeter(frame, fullBytes), limit);
}

/** @param {number} budgets */
function budgetBadge(budgets) {
  return budgets > 1 ? html('span', 'badge waste', `Over budget: ${budgets.toFixed(1)} times`)
                     : html('span', 'badge good', `${percentText(budgets)} of the budget`);
}

/** @param {Frame} frame */
function trafficFacts(frame) {
  /** @type {(part: string, name: string) => Child} */
  const named = (part, name) => html('span', '', html('span', `swatch ${part}`), name);
  return factList([
    [named('load', 'Loaded'), sizeText(frame.load_bytes)],
    [named('store', 'Stored'), sizeText(frame.store_bytes)],
    [named('msaa', 'of which MSAA writeback'), sizeText(frame.msaa_writeback_bytes)],
    [named('resolve', 'Resolved on chip'), sizeText(frame.resolve_bytes)],
  ]);
}

/**
 * @param {View} view
 * @param {Frame} frame
 */
function frameFacts({stream, typical}, frame) {
  const saving = savingOf(stream.findings);
  const share = frame.total_bytes ? ` (${percentText(saving / frame.total_bytes)})` : '';
  return factList([
    ['The findings save', saving > 0 && html('strong', 'inked waste', sizeText(saving) + share)],
    ['Heaviest frame', frame.peak_total_bytes > frame.total_bytes &&
      `${sizeText(frame.peak_total_bytes)}, in frame ${frame.peak_frame}`],
    ['Passes', countText(typical.length)],
    ['GPU time, sum of passes', `${milliseconds(sumOf(typical.map(pass => pass.gpu_ns)))} ms`],
    ['Left out', frame.passes_left_out > 0 &&
      `${counted(frame.passes_left_out, 'pass', 'passes')} with unknown bytes`],
  ]);
}

/** @param {StreamEstimate & Estimate} estimate */
function estimateFacts(estimate) {
  const {gpu, plain, compressed_min_bytes: least, compressed_max_bytes: most} = estimate;
  const range = least === most ? sizeText(most) : `${sizeText(least)} to ${sizeText(most)}`;
  return html('div', 'stack', html('h3', '', 'Estimates, apart from the total'), factList([
    ['Memory power for the total', plain && `${plain.watts.toFixed(2)} W`],
    [`The total on ${gpu}`, gpu && range],
    ...estimateEntries(estimate, workEstimates),
  ]));
}

/** @param {View} view */
function verdictSection(view) {
  const {frame, estimate} = view.stream;
  const {budget_bytes: budgetBytes, fps, only_frame: onlyFrame} = view.report.page;
  const title = onlyFrame === null ? 'Typical frame' : `Frame ${onlyFrame}`;
  if (!frame) {
    return section('verdict', title, [], html('p', 'muted', 'Unknown: no frame ended.'));
  }
  const rate = ` ${(frame.bytes_per_second / 1e9).toFixed(2)} GB/s at ${fps} fps`;
  return section('verdict', title, [html('span', ''), budgetBadge(frame.total_bytes / budgetBytes)],
    html('p', 'total', sizeText(frame.total_bytes), ' ', html('span', 'muted figure', rate)),
    budgetMeter(frame, budgetBytes),
    trafficFacts(frame),
    frameFacts(view, frame),
    estimateFacts(estimate),
    estimate.caveat && html('p', 'muted small', `${estimate.gpu}: ${estimate.caveat}.`));
}
