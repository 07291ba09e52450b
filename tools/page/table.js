// Tables: plain ones, and those that sort and whose rows open to details.

/**
 * @template Row
 * @typedef {object} Column Has `figure` or `text`, by which it sorts, or only `cell`.
 * @property {string} title
 * @property {(row: Row) => Figure} [figure]
 * @property {(value: Figure) => string} [format] of the figure; a count by default
 * @property {(row: Row) => string} [text]
 * @property {(row: Row) => Child} [cell] shown in place of the figure or text
 * @property {boolean} [ascending] the first click puts the lowest figure first
 * @property {(row: Row) => Child} [badge] makes this the column that opens the row
 */

const ROWS_AT_ONCE = 200;

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {Row} row
 */
function tableCell(column, row) {
  if (column.cell) return html('td', '', column.cell(row));
  if (!column.figure) return html('td', '', column.text && column.text(row));
  const value = column.figure(row);
  return html('td', value ? 'figure' : 'figure muted', (column.format || countText)(value));
}

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {Child} content
 */
function headerCell(column, content) {
  return withAttributes(html('th', column.figure ? 'figure' : '', content), {scope: 'col'});
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
function plainTable(columns, rows) {
  return html('table', '',
    html('thead', '', html('tr', '', ...columns.map(each => headerCell(each, each.title)))),
    fill(html('tbody', ''),
      rows.map(row => html('tr', '', ...columns.map(each => tableCell(each, row))))));
}

/**
 * Unknown figures go last, whichever the direction.
 * @template Row
 * @param {Column<Row>} column
 * @param {number} direction
 * @returns {(a: Row, b: Row) => number}
 */
function rowOrder({figure, text}, direction) {
  const collator = new Intl.Collator('en', {numeric: true});
  return (a, b) => {
    if (!figure) return text ? direction * collator.compare(text(a), text(b)) : 0;
    const first = figure(a);
    const second = figure(b);
    if (first === null || second === null) return Number(first === null) - Number(second === null);
    return direction * (first - second);
  };
}

/** @template Row */
class SortableTable {
  /**
   * @param {Column<Row>[]} columns
   * @param {string} sortedBy a column's title
   * @param {(row: Row) => Child} details built only when a row opens
   */
  constructor(columns, sortedBy, details) {
    this.columns = columns;
    this.details = details;
    /** @type {Row[]} */
    this.rows = [];
    /** @type {Set<Row>} */
    this.opened = new Set();
    /** @type {Map<Row, HTMLButtonElement>} */
    this.openers = new Map();
    this.sortColumn = -1;
    this.direction = 1;
    /** @type {Row[]} */
    this.sorted = [];
    this.headers = columns.map((column, index) => headerCell(column, column.figure || column.text
      ? button('plain', () => this.sortBy(index), column.title) : column.title));
    this.body = html('tbody', '');
    this.more = button('more', () => this.showUpTo(this.openers.size + 5 * ROWS_AT_ONCE));
    this.element = html('div', 'stack', html('div', 'scroller',
      html('table', '', html('thead', '', html('tr', '', ...this.headers)), this.body)), this.more);
    this.sortBy(columns.findIndex(column => column.title === sortedBy));
  }

  /** @param {number} index */
  sortBy(index) {
    const {figure, ascending} = this.columns[index];
    const natural = figure && !ascending ? -1 : 1;
    this.direction = index === this.sortColumn ? -this.direction : natural;
    this.sortColumn = index;
    this.headers.forEach(header => header.removeAttribute('aria-sort'));
    this.headers[index].setAttribute('aria-sort', this.direction > 0 ? 'ascending' : 'descending');
    this.setRows(this.rows);
  }

  /** @param {Row[]} rows */
  setRows(rows) {
    this.rows = rows;
    this.sorted = [...rows].sort(rowOrder(this.columns[this.sortColumn], this.direction));
    this.openers.clear();
    this.body.replaceChildren();
    this.showUpTo(ROWS_AT_ONCE);
  }

  /** @param {number} count */
  showUpTo(count) {
    this.sorted.slice(this.openers.size, count).forEach(row => this.addRow(row));
    const left = this.sorted.length - this.openers.size;
    fill(this.more, [`Show more (${countText(left)} left)`]).hidden = left === 0;
  }

  /** @param {Row} row */
  addRow(row) {
    const line = html('tr', 'row');
    for (const column of this.columns) {
      if (column.badge && column.text) {
        const opener = html('button', 'plain', column.text(row));
        this.openers.set(row, opener);
        line.append(html('td', 'name', opener, column.badge(row)));
      } else {
        line.append(tableCell(column, row));
      }
    }
    line.addEventListener('click', () => this.setOpen(row, !this.opened.has(row)));
    this.body.append(line);
    this.setOpen(row, this.opened.has(row));
  }

  /**
   * @param {Row} row
   * @param {boolean} open
   */
  setOpen(row, open) {
    const opener = this.openers.get(row);
    const line = opener && opener.closest('tr');
    if (!opener || !line) return;
    if (line.classList.contains('open') && line.nextSibling) line.nextSibling.remove();
    line.classList.toggle('open', open);
    opener.setAttribute('aria-expanded', String(open));
    this.opened.delete(row);
    if (!open) return;
    this.opened.add(row);
    const cell = withAttributes(html('td', '', this.details(row)), {colspan: this.columns.length});
    line.after(html('tr', 'details', cell));
  }

  /**
   * Opens one of the rows, and takes the reader there.
   * @param {Row} row
   */
  reveal(row) {
    this.showUpTo(this.sorted.indexOf(row) + 1);
    this.setOpen(row, true);
    const opener = this.openers.get(row);
    if (!opener) return;
    opener.scrollIntoView({block: 'start'});
    opener.focus({preventScroll: true});
  }
}
