// What a row of the pass table opens to.

/**
 * @param {Attachment} attachment
 * @param {'load' | 'store'} step
 */
function operationCell(attachment, step) {
  if (attachment.use === 'source' || attachment.use === 'destination') return null;
  /** @type {(operation?: string, reason?: string) => string} */
  const describe = (operation, reason) =>
    operation ? inWords(reason ? `${operation} (${reason})` : operation) : '';
  const main = describe(attachment[`${step}_op`], attachment[`${step}_reason`]);
  const stencil = describe(attachment[`stencil_${step}_op`], attachment[`stencil_${step}_reason`]);
  return stencil && stencil !== main ? `${main}; stencil ${stencil}` : main;
}

/**
 * @param {View} view
 * @param {Attachment} attachment
 */
function fateCell(view, {fate, fate_reason: reason, readers}) {
  return html('ul', '',
    fate === 'dead' && html('li', '', html('span', 'badge waste', 'never read')),
    fate === 'unknown' && html('li', 'muted', `unknown: ${reason}`),
    ...readers.map(({pass, how}) =>
      html('li', '', pass && passLink(view, pass),
        html('span', 'muted', pass ? ` (${how})` : how))));
}

/**
 * @param {View} view
 * @param {Attachment[]} attachments
 */
function attachmentTable(view, attachments) {
  /** @type {Column<Attachment>[]} */
  const columns = [
    {title: 'Use', text: each => inWords(each.use)},
    {title: 'Image', text: each => [each.name, imageText(each)].filter(Boolean).join(' ')},
    {title: 'Load', cell: each => operationCell(each, 'load')},
    {title: 'Store', cell: each => operationCell(each, 'store')},
    ...trafficColumns,
    {title: 'Read by', cell: each => fateCell(view, each)},
  ];
  return plainTable(columns, attachments);
}

/** @param {Pass} pass */
function passFacts(pass) {
  return [
    pass.kind,
    counted(pass.executions, 'execution', 'executions'),
    pass.kind === 'render' && `${countText(pass.vertices)} vertices`,
    pass.groups !== undefined && `${countText(pass.groups)} groups`,
    pass.ended_by && `ended by ${inWords(pass.ended_by)}`,
  ].filter(Boolean).join(' · ');
}

/**
 * @param {View} view
 * @param {Pass} pass
 */
function passDetails(view, pass) {
  const findings = findingsOf(view, pass);
  const work = [...pass.shader_work].sort((a, b) => b.draws - a.draws);
  /** @type {(title: string, content: Child) => Child} */
  const part = (title, content) => content && html('div', 'stack', html('h3', '', title), content);
  return html('div', 'stack',
    html('div', 'muted', html('p', '', passFacts(pass)), ...Object.entries(pass.unknown).map(
      ([field, why]) => html('p', '', `? ${field === 'gpu_ns' ? 'GPU time' : field}: ${why}.`))),
    part('Attachments', pass.attachments.length > 0 && attachmentTable(view, pass.attachments)),
    part('Findings', findings.length > 0 && findingList(view, findings, TOP_FINDINGS)),
    part('Counters', passCounters(view, pass)),
    part('Shaders', work.length > 0 && shaderTable(view, work, () => null)),
    part('Estimates, apart from the bytes above', estimateList(pass.estimate)));
}
