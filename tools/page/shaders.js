// Tables of shaders: those of one pass, and those of the whole frame.

/** @param {{hash: string, stage: string}} shader */
const shaderName = shader => `${shader.hash}.${shader.stage}`;

/**
 * @param {View} view
 * @param {ShaderWork} work
 * @returns {Child[]}
 */
function shaderCode(view, work) {
  const shader = view.report.shaders.find(each => shaderName(each) === shaderName(work));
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
  /** @type {Column<ShaderWork>[]} */
  const groups = [{title: 'Groups', figure: ({groups: count = 0}) => count}];
  /** @type {Column<ShaderWork>[]} */
  const columns = [
    {title: 'Shader', text: shaderName, badge: each => each.draws === 0 && hint(' seldom used')},
    {title: 'Draws', figure: each => each.draws},
    {title: 'Vertices', figure: each => each.vertices},
    ...work.some(each => each.groups !== undefined) ? groups : [],
    ...estimateColumns(work),
  ];
  const table = new SortableTable(columns, 'Draws',
    each => html('div', 'stack', moreDetails(each), ...shaderCode(view, each)));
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
