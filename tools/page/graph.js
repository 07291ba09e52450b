// The frame graph: which pass writes each image, and which passes read it.

/**
 * @param {View} view
 * @param {string} verb
 * @param {Pass[]} passes
 */
function neighbourLine(view, verb, passes) {
  return passes.length > 0 && html('p', 'chips', html('span', 'muted', verb),
    ...[...new Set(passes)].map(pass => passLink(view, pass.id)));
}

/**
 * @param {View} view
 * @param {GraphLayout} layout
 * @param {number} column
 * @returns {Child[]}
 */
function columnDetails(view, {passes, edges}, column) {
  const pass = passes[column];
  const findings = findingsOf(view, pass);
  return [
    html('p', 'chips', passLink(view, pass.id), html('strong', '', sizeText(totalOf(pass))),
      html('span', 'muted', `${milliseconds(pass.gpu_ns)} ms`)),
    neighbourLine(view, 'Reads from',
      edges.filter(edge => edge.column === column).map(edge => passes[edge.from.column])),
    neighbourLine(view, 'Read by',
      edges.filter(edge => edge.from.column === column).map(edge => passes[edge.column])),
    findings.length > 0 && findingList(view, findings, TOP_FINDINGS),
  ];
}

/**
 * Scrolls no further than it must to show a column, and the first image that its pass uses.
 * @param {HTMLElement} graph
 * @param {GraphLayout} layout
 * @param {number} column
 * @param {number} pitch
 */
function scrollToColumn(graph, layout, column, pitch) {
  const right = GRAPH.names + (column + 1) * pitch + GRAPH.overhang;
  graph.scrollLeft = clamp(graph.scrollLeft, right - graph.clientWidth, column * pitch);
  const mark = layout.marks.find(each => each.column === column);
  if (!mark) return;
  const bottom = GRAPH.labels + GRAPH.bars + (mark.row + 1) * GRAPH.row;
  graph.scrollTop = clamp(graph.scrollTop, bottom - graph.clientHeight, mark.row * GRAPH.row);
}

/**
 * @param {View} view
 * @param {number} width that the graph can take without scrolling
 */
function graphSection(view, width) {
  const layout = layOutGraph(view);
  const {passes} = layout;
  const pitch = clamp(Math.floor((width - GRAPH.names - GRAPH.overhang) / passes.length), 28, 72);
  const heads = drawColumnHeads(view, layout, pitch);
  const cells = drawCells(view, layout, pitch);
  const cursors = [
    heads.appendChild(svg('rect', {y: GRAPH.labels, height: GRAPH.bars, class: 'cursor'})),
    cells.appendChild(svg('rect', {height: '100%', class: 'cursor'})),
  ];
  const graph = withAttributes(
    html('div', 'graph', drawCorner(layout), heads, drawRowHeads(layout), cells),
    {role: 'group', 'aria-label': 'Passes and their images. The arrow keys choose a pass.'});
  const panel = withAttributes(html('div', 'panel stack'), {'aria-live': 'polite'});

  let selected = 0;
  /** @param {number} column */
  const select = column => {
    selected = column;
    cursors.forEach(cursor => withAttributes(cursor, {x: column * pitch, width: pitch}));
    fill(panel, columnDetails(view, layout, column));
  };
  graph.addEventListener('click', ({clientX, clientY, target}) => {
    if (!(target instanceof Node) || !(heads.contains(target) || cells.contains(target))) return;
    // Names lean right at 45 degrees, so one that is clicked belongs as far left as it is high.
    const lean = Math.max(0, heads.getBoundingClientRect().top + GRAPH.labels - clientY);
    const x = clientX - cells.getBoundingClientRect().left - lean;
    select(clamp(Math.floor(x / pitch), 0, passes.length - 1));
  });
  graph.addEventListener('keydown', event => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    view.openPass(passes[selected]);
  });
  stepWithKeys(graph, passes.length, () => selected, column => {
    select(column);
    scrollToColumn(graph, layout, column, pitch);
  });
  const heaviest = largestTotal(passes);
  select(Math.max(0, passes.findIndex(pass => totalOf(pass) === heaviest)));

  const scope = passes.length < view.typical.length
    ? `The heaviest ${countText(passes.length)} of ${countText(view.typical.length)} passes. ` : '';
  return section('graph', 'Frame graph', [
    hint(`${scope}Lines join a store to its readers; dashed, in a later frame.`),
    legend([...trafficParts, ['hollow', 'Stays on chip'], ['dot', 'Shader read'],
      ['ring waste', 'Waste'], ['ring cost', 'Must stay']]),
  ], graph, panel);
}
