// Draws the parts of the frame graph.

const GRAPH = {row: 20, labels: 118, bars: 44, names: 290, overhang: 96, mark: 18};

/** @param {number} row */
const rowCentre = row => (row + 0.5) * GRAPH.row;

/** @type {(layout: GraphLayout, pitch: number) => number} */
const graphWidth = (layout, pitch) => layout.passes.length * pitch + GRAPH.overhang;

/**
 * The role and size tell unlabelled passes apart well enough; the rows give their formats.
 * @param {Pass} pass
 */
function columnName(pass) {
  const size = /^\S+( \d+x\b)?/.exec(pass.description);
  const inferred = passTitle(pass) === pass.label && size;
  return shortened(inferred ? `${pass.role} ${size[0]}` : pass.label, 26);
}

/**
 * @param {View} view
 * @param {GraphLayout} layout
 * @param {number} pitch of the columns
 */
function drawColumnHeads(view, layout, pitch) {
  const names = layout.passes.map((pass, column) => svg('text', {
    transform: `translate(${(column + 0.5) * pitch + 2} ${GRAPH.labels - 4}) rotate(-45)`,
    class: savingOf(findingsOf(view, pass)) ? 'inked waste' : '',
  }, columnName(pass), svg('title', {}, `${passTitle(pass)}: ${sizeText(totalOf(pass))}`)));
  const bars = trafficBars(layout.passes,
    {pitch, width: GRAPH.mark, height: GRAPH.bars - 4, fullBytes: largestTotal(layout.passes)});
  const size = {width: graphWidth(layout, pitch), height: GRAPH.labels + GRAPH.bars};
  return svg('svg', {...size, class: 'columns'},
    ...names, svg('g', {transform: `translate(0 ${GRAPH.labels})`}, ...bars));
}

/** @param {GraphLayout} layout */
function drawCorner(layout) {
  const height = GRAPH.labels + GRAPH.bars;
  return svg('svg', {width: GRAPH.names, height, class: 'corner'},
    svg('text', {x: GRAPH.names - 10, y: height - 16, 'text-anchor': 'end', class: 'muted'},
      `Traffic of each pass, up to ${sizeText(largestTotal(layout.passes))}`));
}

/** @param {GraphLayout} layout */
function drawRowHeads({images}) {
  return fill(svg('svg', {width: GRAPH.names, height: images.length * GRAPH.row, class: 'rows'}),
    images.map((image, row) => {
      const name = [image.name, imageText(image)].filter(Boolean).join(' ');
      return svg('text', {x: GRAPH.names - 10, y: rowCentre(row) + 4, 'text-anchor': 'end'},
        shortened(name, 42), svg('title', {}, name));
    }));
}

/**
 * Edges in one row overlap, so they are drawn as one path for each style, the gravest on top.
 * @param {GraphLayout} layout
 * @param {number} pitch
 */
function drawEdges({edges, passes}, pitch) {
  const byStyle = groupBy(edges, edge => crossesFrames(edge) ? 'later' : severityOf(edge.findings));
  /** @param {Edge} edge */
  const line = edge => {
    const y = rowCentre(edge.from.row);
    const start = (edge.from.column + 0.5) * pitch;
    const end = (edge.column + 0.5) * pitch;
    // From the frame's two ends, so that the dashes of overlapping edges coincide.
    return crossesFrames(edge) ? `M${passes.length * pitch} ${y}H${start}M0 ${y}H${end}`
                               : `M${start} ${y}H${end}`;
  };
  return ['later', 'advice', 'cost', 'waste'].map(style =>
    svg('path', {d: (byStyle.get(style) || []).map(line).join(''), class: `edge ${style}`}));
}

/**
 * @param {Edge} edge to a pass that does not have the image as an attachment
 * @param {number} pitch
 */
function drawRead(edge, pitch) {
  const later = crossesFrames(edge);
  const place = {cx: (edge.column + 0.5) * pitch, cy: rowCentre(edge.from.row), r: later ? 3 : 4};
  return svg('circle', {...place, class: later ? 'read later' : 'read'},
    svg('title', {}, later ? `${edge.how}, from an earlier frame` : edge.how));
}

/**
 * The left half is filled if the pass loads the attachment, and the right half if it stores it.
 * @param {Mark} mark
 * @param {number} pitch
 */
function drawMark({column, row, attachment, findings}, pitch) {
  const half = GRAPH.mark / 2;
  const written = partsOf(attachment).findIndex((bytes, part) => part > 0 && bytes > 0);
  const severity = severityOf(findings);
  const presented = attachment.readers.some(reader => reader.how === 'present');
  const summary = `${imageText(attachment)}: loads ${sizeText(attachment.load_bytes)}, ` +
    `writes ${sizeText(sumOf([attachment.store_bytes, attachment.resolve_bytes]))}`;
  /** @type {(x: number, part: string) => Child} */
  const filledHalf = (x, part) =>
    svg('rect', {x, y: -5, width: half, height: 10, class: `filled ${part}`});
  return svg('g', {transform: `translate(${(column + 0.5) * pitch} ${rowCentre(row)})`},
    svg('title', {}, [summary, ...findings.map(finding => finding.rule)].join('; ')),
    severity !== 'advice' && svg('rect',
      {x: -half - 3, y: -8, width: GRAPH.mark + 6, height: 16, rx: 4, class: `ring ${severity}`}),
    svg('rect', {x: 0.5 - half, y: -4.5, width: GRAPH.mark - 1, height: 9, class: 'mark'}),
    Boolean(attachment.load_bytes) && filledHalf(-half, 'load'),
    written > 0 && filledHalf(0, trafficParts[written][0]),
    presented && svg('text', {x: half + 5, y: 4, class: 'muted'}, '→ present'));
}

/**
 * @param {View} view
 * @param {GraphLayout} layout
 * @param {number} pitch
 */
function drawCells(view, layout, pitch) {
  const {passes, images, marks, edges} = layout;
  const height = images.length * GRAPH.row;
  const marked = new Set(marks.map(mark => cellKey(mark.row, mark.column)));
  const guides = images.map((_, row) => `M0 ${rowCentre(row)}H${passes.length * pitch}`).join('');
  const wastedPasses = passes.map((pass, column) =>
    savingOf(findingsOf(view, pass).filter(finding => finding.attachment === null)) > 0 &&
    svg('rect', {x: column * pitch, width: pitch, height, class: 'tinted waste'}));
  const reads = edges.filter(edge => !marked.has(cellKey(edge.from.row, edge.column)));
  return fill(svg('svg', {width: graphWidth(layout, pitch), height, class: 'cells'}), [
    svg('path', {d: guides, class: 'guide'}),
    ...wastedPasses,
    ...drawEdges(layout, pitch),
    ...reads.map(edge => drawRead(edge, pitch)),
    ...marks.map(mark => drawMark(mark, pitch)),
  ]);
}
