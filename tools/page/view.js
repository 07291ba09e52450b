// Indexes a stream, and names its passes and attachments.

/**
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => string} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/**
 * @param {CaptureReport} report
 * @param {Stream} stream
 * @param {View['openPass']} openPass
 * @returns {View}
 */
function viewOf(report, stream, openPass) {
  const passes = new Map(stream.passes.map(pass => [pass.id, pass]));
  const typical = stream.typical_passes.flatMap(id => passes.get(id) || []);
  const findings = groupBy(stream.findings, finding => finding.pass);
  return {report, stream, passes, typical, findings, openPass};
}

/** @type {(view: View, pass: Pass) => Finding[]} */
const findingsOf = (view, pass) => view.findings.get(pass.id) || [];

/** @param {Finding[]} findings */
function savingOf(findings) {
  return findings.reduce((sum, finding) => sum + (finding.bytes_per_frame || 0), 0);
}

/**
 * The class that colours the most serious of these findings.
 * @param {Finding[]} findings
 */
function severityOf(findings) {
  if (savingOf(findings)) return 'waste';
  return findings.some(finding => finding.cost_bytes_per_frame) ? 'cost' : 'advice';
}

/**
 * The role, size and formats, after the app's name for the pass if it has one.
 * @param {Pass} pass
 */
function passTitle(pass) {
  const inferred = `${pass.role} ${pass.description}`.trim();
  return pass.label === inferred ? inferred : `${pass.label} (${inferred})`;
}

/**
 * @param {View} view
 * @param {string} id
 */
function passLink(view, id) {
  const pass = view.passes.get(id);
  const link = pass && button('link', () => view.openPass(pass), pass.label);
  return html('span', '', link, ' ', html('code', 'muted', id));
}

/** @param {Attachment} attachment */
function imageText(attachment) {
  const {width, height, layers, samples, level, memory} = attachment;
  return [
    width !== null && `${width}x${height}${layers > 1 ? `x${layers}` : ''}`,
    samples > 1 && `${samples}x`,
    attachment.format,
    level > 0 && `level ${level}`,
    memory !== 'image' && `(${memory})`,
  ].filter(Boolean).join(' ');
}
