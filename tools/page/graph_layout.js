// Lays the typical frame out as a grid: a column for each pass, and a row for each image level.

/**
 * @typedef {object} Mark One attachment of one pass.
 * @property {number} column
 * @property {number} row
 * @property {Attachment} attachment
 * @property {Finding[]} findings
 *
 * @typedef {object} Edge From a store to a pass that reads it.
 * @property {Mark} from
 * @property {number} column the reader's; at or before the store's, it reads in a later frame
 * @property {string} how
 * @property {Finding[]} findings of either pass, about this store and its read
 *
 * @typedef {object} GraphLayout
 * @property {Pass[]} passes
 * @property {Attachment[]} images
 * @property {Mark[]} marks
 * @property {Edge[]} edges
 */

const MOST_COLUMNS = 1000;

/** @type {(row: number, column: number) => string} */
const cellKey = (row, column) => `${row} ${column}`;

/** @param {Edge} edge */
const crossesFrames = edge => edge.column <= edge.from.column;

/** @param {Pass[]} typical */
function heaviestInOrder(typical) {
  const byBytes = [...typical].sort((a, b) => (totalOf(b) || 0) - (totalOf(a) || 0));
  const kept = new Set(byBytes.slice(0, MOST_COLUMNS));
  return typical.filter(pass => kept.has(pass));
}

/**
 * A swapchain's images take turns, so they share a row. So do buffers, which have no identity.
 * @param {Attachment} attachment
 */
function rowKey(attachment) {
  return attachment.image && attachment.memory !== 'swapchain'
    ? `${attachment.image} ${attachment.level}` : imageText(attachment);
}

/**
 * @param {View} view
 * @returns {GraphLayout}
 */
function layOutGraph(view) {
  const passes = heaviestInOrder(view.typical);
  const columns = new Map(passes.map((pass, column) => [pass.id, column]));
  /** @type {Map<string, number>} */
  const rows = new Map();
  /** @type {Attachment[]} */
  const images = [];

  const marks = passes.flatMap((pass, column) => pass.attachments.map((attachment, index) => {
    const key = rowKey(attachment);
    if (!rows.has(key)) rows.set(key, images.push(attachment) - 1);
    const findings = findingsOf(view, pass).filter(finding => finding.attachment === index);
    return {column, row: rows.get(key) || 0, attachment, findings};
  }));
  const byCell = groupBy(marks, mark => cellKey(mark.row, mark.column));
  const edges = marks.flatMap(from => from.attachment.readers.flatMap(({pass, how}) => {
    const column = columns.get(pass || '');
    if (column === undefined) return [];
    const reading = (byCell.get(cellKey(from.row, column)) || []).flatMap(mark => mark.findings);
    const findings = [
      ...from.findings.filter(finding => finding.related_pass === pass),
      ...reading.filter(finding => finding.related_pass === passes[from.column].id),
    ];
    return [{from, column, how, findings}];
  }));
  return {passes, images, marks, edges};
}
