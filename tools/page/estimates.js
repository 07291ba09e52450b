// The `estimate` objects of passes and shaders. A field that is new here is shown by its own name.

const estimateNames = new Map(Object.entries({
  attribute_bytes: 'Vertex attributes read',
  vertex_output_bytes: 'Vertex outputs, written and read back',
  texture_bytes: 'Textures that shaders could read',
  writable_bytes: 'Memory that compute could write',
  tile_rounded_bytes: 'The total, in whole tiles',
  unmerged_bytes: 'More, where subpasses cannot merge',
  compressed_min_bytes: 'The total, with the best compression',
  compressed_max_bytes: 'The total, with no compression',
  color_bits: 'Bits of colour that a pixel needs on chip',
  fits_tile: 'Fits the tile',
  merge_blocker: 'Subpasses cannot merge',
}));

const workEstimates = ['attribute_bytes', 'vertex_output_bytes', 'texture_bytes', 'writable_bytes'];

/**
 * Nothing for zero, and for what only a GPU profile would fill.
 * @param {string} field
 * @param {unknown} value
 */
function estimateValue(field, value) {
  if (value === null) return workEstimates.includes(field) && '?';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value !== 'number') return String(value);
  return value !== 0 && (field.endsWith('_bytes') ? sizeText(value) : countText(value));
}

/**
 * @param {Estimate} estimate
 * @param {string[]} fields
 * @returns {[Child, Child][]}
 */
function estimateEntries(estimate, fields) {
  return fields.map(
    field => [estimateNames.get(field) || inWords(field), estimateValue(field, estimate[field])]);
}

/**
 * Null if there is nothing to show.
 * @param {Estimate} estimate
 */
function estimateList(estimate) {
  const list = factList(estimateEntries(estimate, Object.keys(estimate)));
  return list.children.length ? list : null;
}

/** @type {(work: ShaderWork, field: string) => Figure} */
const estimateOf = (work, field) => /** @type {Figure} */ (work.estimate[field]);

/**
 * A column for each estimate that is not zero for all of `work`.
 * @param {ShaderWork[]} work
 * @returns {Column<ShaderWork>[]}
 */
function estimateColumns(work) {
  return workEstimates.filter(field => work.some(each => estimateOf(each, field) !== 0))
    .map(field => ({
      title: inWords(field.replace(/bytes$/, 'MB')).replace(/^./, first => first.toUpperCase()),
      figure: each => estimateOf(each, field),
      format: megabytes,
    }));
}
