// Figures as text. As in the terminal, megabytes are decimal and what is unknown is "?".

const wholeNumbers = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @param {number} fraction */
const cssPercent = fraction => `${100 * fraction}%`;

/** @param {Figure} value */
function countText(value) {
  return value === null ? '?' : wholeNumbers.format(value);
}

/** @type {(count: number, one: string, many: string) => string} */
const counted = (count, one, many) => `${countText(count)} ${count === 1 ? one : many}`;

/**
 * Without a unit, for a column. Only zero reads "0".
 * @param {Figure} bytes
 */
function megabytes(bytes) {
  if (bytes === null || bytes === 0) return countText(bytes);
  return bytes < 5000 ? '<0.01' : (bytes / 1e6).toFixed(2);
}

/** @param {Figure} bytes */
function sizeText(bytes) {
  if (bytes === null) return '?';
  if (bytes >= 1e8) return `${countText(bytes / 1e6)} MB`;
  return `${bytes >= 1e7 ? (bytes / 1e6).toFixed(1) : megabytes(bytes)} MB`;
}

/** @param {Figure} bytes */
function changeText(bytes) {
  return bytes ? (bytes < 0 ? '−' : '+') + sizeText(Math.abs(bytes)) : sizeText(bytes);
}

/** @param {Figure} ns */
function milliseconds(ns) {
  return ns === null ? '?' : (ns / 1e6).toFixed(3);
}

/** @param {number} fraction */
function percentText(fraction) {
  return fraction > 0 && fraction < 0.005 ? '<1%' : `${Math.round(100 * fraction)}%`;
}

/** @param {string} name of a field or value in the JSON */
function inWords(name) {
  return name.replace(/_/g, ' ');
}

/**
 * The middle goes, because the end of a label often tells it from its neighbours.
 * @param {string} text
 * @param {number} most
 */
function shortened(text, most) {
  const characters = [...printable(text)];
  if (characters.length <= most) return text;
  const half = Math.floor((most - 1) / 2);
  return [...characters.slice(0, half), '…', ...characters.slice(-half)].join('');
}
