// Tables of shaders: those of one pass, and those of the whole frame.

/** @param {{hash: string, stage: string}} shader */
const shaderName = shader => `${shader.hash}.${shader.stage}`;

/** The compiler's figures that get a column, where any shader has them. */
const statisticTitles = {
  cycles: 'Cycles', instructions: 'Instructions', registers: 'Registers', spills: 'Spills',
  spill_bytes: 'Spilled bytes', fp16_percent: '16-bit %',
};

/** @param {Figure} value */
function statisticText(value) {
  return value === null || Number.isInteger(value) ? countText(value) : value.toFixed(2);
}

/**
 * @param {ShaderWork[]} work
 * @param {(work: ShaderWork) => Shader | undefined} shaderOf
 * @returns {Column<ShaderWork>[]}
 */
function statisticColumns(work, shaderOf) {
  /** @type {(each: ShaderWork, name: string) => Figure} */
  const statistic = (each, name) => shaderOf(each)?.statistics?.[name] ?? null;
  /** @type {Column<ShaderWork>[]} */
  const columns = Object.entries(statisticTitles)
    .filter(([name]) => work.some(each => statistic(each, name) !== null))
    .map(([name, title]) =>
      ({title, figure: each => statistic(each, name), format: statisticText}));
  if (work.some(each => shaderOf(each)?.bound))
    columns.push({title: 'Bound by', text: each => inWords(shaderOf(each)?.bound ?? '')});
  return columns;
}

/** @param {Shader | undefined} shader */
function shaderStatistics(shader) {
  if (!shader?.compiled_for) return null;
  const figures = Object.entries(shader.statistics ?? {})
    .map(([name, value]) => `${inWords(name)} ${statisticText(value)}`);
  if (shader.trilinear_share) figures.push('corrected for trilinear filtering');
  return html('p', 'muted', `${shader.compiled_for}: ${shader.error ?? figures.join(' · ')}`);
}

/**
 * @param {Shader | undefined} shader
 * @returns {Child[]}
 */
function shaderCode(shader) {
  if (!shader || !shader.file) return [html('p', 'muted', 'The capture has no code for it.')];
  const lines = shader.source && shader.source.replace(/\t/g, '    ').split(/\r?\n/);
  const listing = lines && html('pre', '', new Text(lines.map(printable).join('\n')));
  return [
    html('p', 'muted', 'In the capture: ', html('code', '', shader.file)),
    listing && withAttributes(listing, {tabindex: 0}),
  ];
}

/**
 * @param {View} view
 * @param {ShaderWork[]} work
 * @param {(work: ShaderWork) => Child} moreDetails
 */
function shaderTable(view, work, moreDetails) {
  const shaders = new Map(view.report.shaders.map(each => [shaderName(each), each]));
  /** @param {ShaderWork} each */
  const shaderOf = each => shaders.get(shaderName(each));
  /** @type {Column<ShaderWork>[]} */
  const groups = [{title: 'Groups', figure: ({groups: count = 0}) => count}];
  /** @type {Column<ShaderWork>[]} */
  const columns = [
    {title: 'Shader', text: shaderName, badge: each => each.draws === 0 && hint(' seldom used')},
    {title: 'Draws', figure: each => each.draws},
    {title: 'Vertices', figure: each => each.vertices},
    ...work.some(each => each.groups !== undefined) ? groups : [],
    ...statisticColumns(work, shaderOf),
    ...estimateColumns(work),
  ];
  const table = new SortableTable(columns, 'Draws',
    each => html('div', 'stack',
      moreDetails(each), shaderStatistics(shaderOf(each)), ...shaderCode(shaderOf(each))));
  table.setRows(work);
  return table.element;
}

/**
 * @param {ShaderWork[]} uses of one shader
 * @returns {ShaderWork}
 */
function addUpWork(uses) {
  const [first] = uses;
  return {
    ...first,
    draws: uses.reduce((sum, use) => sum + use.draws, 0),
    vertices: sumOf(uses.map(use => use.vertices)),
    groups: first.groups === undefined ? undefined : sumOf(uses.map(({groups = 0}) => groups)),
    estimate: Object.fromEntries(
      workEstimates.map(field => [field, sumOf(uses.map(use => estimateOf(use, field)))])),
  };
}

/** @param {View} view */
function shadersSection(view) {
  const uses = groupBy(
    view.typical.flatMap(pass =>
      pass.shader_work.filter(work => work.draws).map(work => ({pass, work}))),
    use => shaderName(use.work));
  if (uses.size === 0) return null;
  const totals = [...uses.values()].map(group => addUpWork(group.map(use => use.work)));
  /** @param {ShaderWork} work */
  const users = work =>
    neighbourLine(view, 'Used by', (uses.get(shaderName(work)) || []).map(use => use.pass));
  const caption = 'Sums over a typical frame. Megabytes are estimates, apart from the totals; ' +
    'those of textures are what a shader could read.';
  return section('shaders', 'Shaders', [hint(caption)], shaderTable(view, totals, users));
}
