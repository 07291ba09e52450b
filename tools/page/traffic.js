// The four byte fields, as totals, bars and columns.

/** @type {[string, string][]} The parts that bars are made of: each one's class and meaning. */
const trafficParts = [
  ['load', 'Loaded'], ['store', 'Stored'], ['msaa', 'MSAA writeback'], ['resolve', 'Resolved'],
];

/**
 * Bytes for each of `trafficParts`. MSAA writeback is a part of the store, so it is taken out.
 * @param {Traffic} traffic
 */
function partsOf(traffic) {
  const msaa = traffic.msaa_writeback_bytes || 0;
  const singleSampled = Math.max(0, (traffic.store_bytes || 0) - msaa);
  return [traffic.load_bytes || 0, singleSampled, msaa, traffic.resolve_bytes || 0];
}

/**
 * Unknown if any of them is.
 * @param {Figure[]} figures
 * @returns {Figure}
 */
function sumOf(figures) {
  return figures.reduce((sum, each) => sum === null || each === null ? null : sum + each, 0);
}

/** @param {Traffic} traffic */
function totalOf(traffic) {
  return sumOf([traffic.load_bytes, traffic.store_bytes, traffic.resolve_bytes]);
}

/** @param {Traffic[]} items */
function largestTotal(items) {
  return items.reduce((most, each) => Math.max(most, totalOf(each) || 0), 1);
}

/**
 * @param {Traffic} traffic
 * @param {number} fullBytes what fills the bar
 */
function trafficMeter(traffic, fullBytes) {
  return html('div', 'meter', ...partsOf(traffic).map((bytes, i) => {
    if (!bytes) return null;
    const part = html('span', trafficParts[i][0]);
    part.style.width = cssPercent(bytes / fullBytes);
    return part;
  }));
}

/**
 * One stacked bar for each item, in a path for each part. Bars stand on y = `height`.
 * @param {Traffic[]} items
 * @param {{pitch: number, width: number, height: number, fullBytes: number}} size
 */
function trafficBars(items, {pitch, width, height, fullBytes}) {
  const paths = trafficParts.map(() => '');
  items.forEach((item, index) => {
    let y = height;
    partsOf(item).forEach((bytes, part) => {
      const rise = Math.min(y, height * bytes / fullBytes);
      if (rise) paths[part] += `M${(index + 0.5) * pitch - width / 2} ${y}v${-rise}h${width}V${y}z`;
      y -= rise;
    });
  });
  return paths.map((d, part) => svg('path', {d, class: `filled ${trafficParts[part][0]}`}));
}

/** @type {Column<Traffic>[]} */
const trafficColumns = [
  {title: 'Load MB', figure: each => each.load_bytes, format: megabytes},
  {title: 'Store MB', figure: each => each.store_bytes, format: megabytes},
  {title: 'Resolve MB', figure: each => each.resolve_bytes, format: megabytes},
  {title: 'MSAA MB', figure: each => each.msaa_writeback_bytes, format: megabytes},
];
