// Traffic for each frame, and what a chosen frame ran that a typical one does not.

const SPIKES_LISTED = 5;
const SPIKE_RATIO = 1.05;
const SNAP_PIXELS = 5;

/**
 * The smallest of 1, 2 and 5 times a power of ten that is at least `value`.
 * @param {number} value
 */
function roundStep(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find(factor => power * factor >= value) || 10);
}

/**
 * Loading can dwarf all other frames, so the first bar may run off the scale.
 * @param {Bucket[]} buckets
 */
function timelineScale(buckets) {
  const all = largestTotal(buckets);
  const rest = largestTotal(buckets.slice(1));
  const highest = Math.max(1e4, rest > 1 && all > 3 * rest ? 1.3 * rest : all);
  const step = roundStep(highest / 5);
  return {step, fullBytes: Math.ceil(highest / step) * step};
}

/**
 * @param {string} classes
 * @param {number} fraction of the plot's height
 * @param {string} text
 */
function levelLine(classes, fraction, text) {
  const line = html('div', classes, html('span', '', text));
  line.style.bottom = cssPercent(fraction);
  return line;
}

/** @param {Bucket[]} buckets */
function frameTicks(buckets) {
  const [{first_frame: first, frames: perBucket}] = buckets;
  const last = buckets[buckets.length - 1];
  const end = last.first_frame + last.frames;
  const step = roundStep(Math.max(1, (end - first) / 10));
  const ticks = [];
  for (let frame = Math.ceil(first / step) * step; frame < end; frame += step) {
    const tick = html('span', 'tick', countText(frame));
    tick.style.left = cssPercent((frame - first + 0.5) / (perBucket * buckets.length));
    ticks.push(tick);
  }
  return ticks;
}

/**
 * Each bar is its bucket's heaviest frame, with a line across it at the lightest.
 * @param {Bucket[]} buckets
 * @param {number} fullBytes
 */
function timelineBars(buckets, fullBytes) {
  const width = buckets.length > 120 ? 1 : 0.8;
  const lightest = buckets.map((bucket, i) => bucket.least_bytes === bucket.total_bytes ? ''
    : `M${i} ${1 - bucket.least_bytes / fullBytes}h1`).join('');
  return svg('svg', {viewBox: `0 0 ${buckets.length} 1`, preserveAspectRatio: 'none'},
    ...trafficBars(buckets, {pitch: 1, width, height: 1, fullBytes}),
    svg('path', {d: lightest, class: 'least'}));
}

/** @param {View} view */
function timelinePlot({stream: {timeline: buckets}, report: {page}}) {
  const {step, fullBytes} = timelineScale(buckets);
  const levels = Array.from({length: Math.round(fullBytes / step) + 1}, (_, i) => i * step);
  return html('div', 'plot',
    ...levels.map(bytes => levelLine('level', bytes / fullBytes, `${bytes / 1e6} MB`)),
    timelineBars(buckets, fullBytes),
    page.budget_bytes <= fullBytes &&
      levelLine('level named', page.budget_bytes / fullBytes, 'budget'),
    buckets[0].total_bytes > fullBytes &&
      html('span', 'tick clipped', `↑ ${sizeText(buckets[0].total_bytes)}`),
    ...frameTicks(buckets));
}

/**
 * @param {View} view
 * @param {Departure[]} departures
 */
function departureLists(view, departures) {
  const headings = {
    extra: 'Not in a typical frame',
    resized: 'Other bytes than in a typical frame',
    missing: 'In a typical frame, but not in this one',
  };
  return [...groupBy(departures, each => headings[each.kind])].map(([heading, group]) =>
    html('div', '', html('p', 'muted small', heading), html('ol', '', ...group.map(each =>
      html('li', 'departure', html('span', 'figure', changeText(each.bytes)),
        passLink(view, each.pass))))));
}

/**
 * @param {View} view
 * @param {Bucket} bucket
 * @param {number} typicalBytes
 * @returns {Child[]}
 */
function bucketDetails(view, bucket, typicalBytes) {
  const {first_frame: first, frames, heaviest_frame: frame, departures} = bucket;
  const excess = bucket.total_bytes - typicalBytes;
  return [
    html('h3', '', `Frame ${frame}: ${sizeText(bucket.total_bytes)}`,
      excess !== 0 && html('span', 'muted', ` (typical ${changeText(excess)})`)),
    frames > 1 && html('p', 'muted', `The heaviest of frames ${first} to ${first + frames - 1}; ` +
      `the lightest moves ${sizeText(bucket.least_bytes)}.`),
    ...departureLists(view, departures),
    departures.length === 0 && html('p', '', 'It runs the same passes as a typical frame.'),
    html('p', 'muted',
      bucket.departures_left_out > 0 && `And ${countText(bucket.departures_left_out)} smaller. `,
      'For all of it: ', html('code', '', `report --frame ${frame}`)),
  ];
}

/**
 * A bar can be thinner than a pixel, so a click takes the heaviest near it.
 * @param {Bucket[]} buckets
 * @param {DOMRect} box of the plot
 * @param {number} x
 */
function bucketNear(buckets, box, x) {
  const pitch = box.width / buckets.length;
  const clicked = clamp(Math.floor((x - box.left) / pitch), 0, buckets.length - 1);
  const reach = Math.floor(SNAP_PIXELS / pitch);
  let best = clicked;
  for (let i = Math.max(0, clicked - reach); i <= clicked + reach && i < buckets.length; i++) {
    if (buckets[i].total_bytes > buckets[best].total_bytes) best = i;
  }
  return best;
}

/** @param {View} view */
function timelineSection(view) {
  const {timeline: buckets, frame} = view.stream;
  if (!frame || buckets.length < 2) return null;
  const plot = withAttributes(timelinePlot(view),
    {role: 'slider', 'aria-label': 'Frame', 'aria-valuemax': buckets.length - 1});
  const marker = plot.appendChild(html('div', 'marker'));
  const panel = html('div', 'panel stack');
  const spikes = [...buckets.keys()]
    .filter(i => buckets[i].total_bytes > SPIKE_RATIO * frame.total_bytes)
    .sort((a, b) => buckets[b].total_bytes - buckets[a].total_bytes)
    .slice(0, SPIKES_LISTED);

  let selected = 0;
  /** @param {number} index */
  const select = index => {
    const bucket = buckets[index];
    selected = index;
    marker.style.left = cssPercent((index + 0.5) / buckets.length);
    marker.style.width = cssPercent(1 / buckets.length);
    withAttributes(plot, {
      'aria-valuenow': index,
      'aria-valuetext': `frame ${bucket.heaviest_frame}, ${sizeText(bucket.total_bytes)}`,
    });
    fill(panel, bucketDetails(view, bucket, frame.total_bytes)).scrollTop = 0;
  };
  plot.addEventListener('click',
    event => select(bucketNear(buckets, plot.getBoundingClientRect(), event.clientX)));
  stepWithKeys(plot, buckets.length, () => selected, select);
  // A spike in play matters more than loading does.
  select(spikes.find(index => index > 0) || 0);

  const [{frames}] = buckets;
  const scale = frames > 1
    ? `Each bar is the heaviest of ${countText(frames)} frames; a line marks the lightest. `
    : '';
  const shortcuts = spikes.map(i => button('', () => select(i),
    `Frame ${buckets[i].heaviest_frame} `,
    html('span', 'muted', sizeText(buckets[i].total_bytes))));
  return section('timeline', 'Frames',
    [hint(`${scale}Click a bar, or use the arrow keys.`), legend(trafficParts)],
    html('div', 'timeline', html('div', 'stack', plot, spikes.length > 0 &&
      html('div', 'chips', hint('Spikes'), ...shortcuts)), panel));
}
