// Shows an `estimate` object by the names of its fields, whichever the GPU profile has filled.

/** @param {string} field */
function estimateName(field) {
  return inWords(field.replace(/_bytes$/, '')).replace(/^./, first => first.toUpperCase());
}

/**
 * @param {string} field
 * @param {unknown} value
 * @returns {Child}
 */
function estimateValue(field, value) {
  if (value === null) return field.endsWith('_bytes') ? '?' : null;
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value !== 'number') return String(value);
  return field.endsWith('_bytes') ? sizeText(value) : countText(value);
}

/**
 * Null if there is nothing to show.
 * @param {Estimate | null | undefined} estimate
 */
function estimateList(estimate) {
  const list = factList(Object.entries(estimate || {}).map(
    ([field, value]) => [estimateName(field), estimateValue(field, value)]));
  return list.children.length ? list : null;
}

/**
 * A column for each estimate of bytes that is not zero for all of `work`.
 * @param {ShaderWork[]} work
 * @returns {Column<ShaderWork>[]}
 */
function estimateColumns(work) {
  const fields = new Set(work.flatMap(each => Object.entries(each.estimate || {})
    .filter(([field, value]) => field.endsWith('_bytes') && value !== 0)
    .map(([field]) => field)));
  return [...fields].map(field => ({
    title: `${estimateName(field)} MB`,
    figure: each => each.estimate && field in each.estimate
      ? /** @type {Figure} */ (each.estimate[field]) : 0,
    format: megabytes,
  }));
}
