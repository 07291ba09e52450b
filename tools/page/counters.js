// Counters: the passes ranked by one of them, measured bytes beside modelled ones, and one pass's.

/**
 * @param {Counter} counter
 * @param {Figure} value
 */
function counterText({unit}, value) {
  if (value === null) return '?';
  if (unit === 'percent') return `${value.toFixed(value > 0 && value < 1 ? 3 : 1)}%`;
  if (unit === 'bytes' && Math.abs(value) >= 1e4) return `${(value / 1e6).toFixed(2)} MB`;
  if (unit === 'bytes/s' && value >= 1e7) return `${(value / 1e9).toFixed(2)} GB/s`;
  if (unit === 'ns') return `${milliseconds(value)} ms`;
  const number = Math.abs(value) >= 100 || Number.isInteger(value) ? countText(value)
                                                                   : value.toPrecision(3);
  return `${number} ${unit}`.trim();
}

/** @type {(pass: Pass, counter?: Counter) => Figure} */
const counterOf = (pass, counter) => counter ? pass.counters[counter.name] : null;

/**
 * @param {Pass} pass
 * @param {Counter} counter
 */
function methodText(pass, {name}) {
  const unresolved = pass.unresolved_counters.includes(name);
  return pass.counter_methods[name] + (unresolved ? ', shared with its neighbours by time' : '');
}

/** @param {Pass} pass */
function busiestShaders(pass) {
  const names = [...pass.shader_work].sort((a, b) => b.draws - a.draws)
    .map(({hash, stage}) => `${hash.slice(0, 8)}.${stage}`);
  return [...names.slice(0, 4), ...names.length > 4 ? [`+${names.length - 4}`] : []].join(' ');
}

/**
 * @param {View} view
 * @param {Pass[]} passes
 * @param {Column<Pass>[]} columns the first of them sorts
 */
function measuredTable(view, passes, columns) {
  /** @type {Column<Pass>[]} */
  const names = [
    {title: 'Pass', text: passTitle, badge: () => null},
    {title: 'ID', text: pass => pass.id, cell: pass => html('code', 'muted', pass.id)},
  ];
  const table = new SortableTable([...names, ...columns], columns[0].title,
    pass => passDetails(view, pass));
  table.setRows(passes);
  return table.element;
}

/**
 * @param {View} view
 * @param {Counter} counter
 */
function counterRanking(view, counter) {
  const passes = view.typical.filter(pass => counterOf(pass, counter) !== null);
  const about = [counter.description, `Source: ${counter.source}.`,
    `Method: ${counter.method_description}.`];
  return [
    html('p', 'muted', about.filter(Boolean).join(' ')),
    measuredTable(view, passes, [
      {
        title: counter.kind === 'count' ? 'Each execution' : 'Mean',
        figure: pass => counterOf(pass, counter),
        format: value => counterText(counter, value),
      },
      {title: 'Method', text: pass => methodText(pass, counter)},
      {title: 'Shaders', cell: pass => html('code', '', busiestShaders(pass))},
    ]),
  ];
}

/**
 * Null if no pass has measured bytes.
 * @param {View} view
 */
function measuredBytes(view) {
  const passes = view.typical.filter(pass => pass.measured);
  /** @param {Figure} bytes */
  const format = bytes => bytes !== null && bytes < 0 ? `−${megabytes(-bytes)}` : megabytes(bytes);
  /** @type {(title: string, field: Exclude<keyof Measured, 'method'>) => Column<Pass>} */
  const column = (title, field) =>
    ({title, figure: pass => pass.measured && pass.measured[field], format});
  return passes.length > 0 && html('div', 'stack',
    html('h3', '', 'Measured and modelled MB'),
    hint('The model leaves out textures, geometry and buffers, and compression.'),
    measuredTable(view, passes, [
      column('Written', 'write_bytes'),
      column('Modelled stores', 'modelled_write_bytes'),
      column('Unexplained writes', 'unexplained_write_bytes'),
      column('Read', 'read_bytes'),
      column('Modelled loads', 'modelled_read_bytes'),
      column('Unexplained reads', 'unexplained_read_bytes'),
      {title: 'Method', text: pass => pass.measured ? pass.measured.method : ''},
    ]));
}

/**
 * Null if the stream has no counters.
 * @param {View} view
 */
function countersSection(view) {
  const {counters} = view.stream;
  if (counters.length === 0) return null;
  const choice = withAttributes(html('select', '', ...counters.map(
    each => html('option', '', each.name))), {'aria-label': 'Counter to rank by'});
  const ranking = html('div', 'stack');
  const update = () => fill(ranking, counterRanking(view, counters[choice.selectedIndex]));
  const telling = ['write_stall_rate', 'external_write_bytes', 'fragment_invocations']
    .map(name => counters.findIndex(each => each.known_as === name)).find(index => index >= 0);
  choice.selectedIndex = telling || 0;
  choice.addEventListener('change', update);
  update();
  return section('counters', 'Counters', [html('label', 'small', 'Rank by ', choice)],
    html('div', 'stack', ranking, measuredBytes(view)));
}

/**
 * Null if the pass has none.
 * @param {View} view
 * @param {Pass} pass
 */
function passCounters(view, pass) {
  const counters = view.stream.counters.filter(each => counterOf(pass, each) !== null);
  /** @type {Column<Counter>[]} */
  const columns = [
    {title: 'Counter', text: each => each.name},
    {title: 'Value', text: each => counterText(each, counterOf(pass, each))},
    {title: 'Method', text: each => methodText(pass, each)},
    {title: 'Meaning', text: each => each.description || ''},
  ];
  return counters.length > 0 ? plainTable(columns, counters) : null;
}
