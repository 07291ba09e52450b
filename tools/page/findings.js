// What to change, the largest saving first.

const TOP_FINDINGS = 3;
const MORE_FINDINGS = 100;

/** @param {Finding} finding */
function findingAmount(finding) {
  const bytes = finding.bytes_per_frame || finding.cost_bytes_per_frame;
  if (!bytes) return html('div', 'muted small', 'advice');
  return html('div', '', html('strong', 'figure inked', sizeText(bytes)),
    hint(finding.bytes_per_frame ? 'to save' : 'must stay'));
}

/**
 * The message, in which the other pass that it names is a link.
 * @param {View} view
 * @param {Finding} finding
 * @returns {Child[]}
 */
function evidence(view, {message, related_pass: id}) {
  const pass = view.passes.get(id || '');
  if (!pass) return [message];
  const link = button('link', () => view.openPass(pass), pass.id);
  const at = message.search(new RegExp(`${pass.id.replace('.', '\\.')}\\b`));
  return at < 0 ? [message, ' See ', link, '.']
                : [message.slice(0, at), link, message.slice(at + pass.id.length)];
}

/**
 * @param {View} view
 * @param {Finding} finding
 */
function findingItem(view, finding) {
  const {shader} = finding;
  return html('li', `finding ${severityOf([finding])}`, findingAmount(finding), html('div', '',
    html('div', 'chips',
      html('span', 'badge', finding.rule),
      passLink(view, finding.pass),
      shader && html('code', 'muted', `shader ${shader.slice(0, 8)}`)),
    html('p', 'muted', ...evidence(view, finding)),
    html('p', 'fix', finding.fix)));
}

/**
 * @param {View} view
 * @param {Finding[]} findings
 * @param {number} first how many to show at the start
 */
function findingList(view, findings, first) {
  const list = html('ol', '');
  const more = button('more', () => show(MORE_FINDINGS));
  /** @param {number} count */
  function show(count) {
    const shown = list.children.length;
    list.append(...findings.slice(shown, shown + count).map(each => findingItem(view, each)));
    const left = findings.length - list.children.length;
    fill(more, [`Show more (${countText(left)} left)`]).hidden = left === 0;
  }
  show(first);
  return html('div', 'stack', list, more);
}

/** @param {View} view */
function findingsSection(view) {
  const {findings, complete} = view.stream;
  if (findings.length === 0) {
    return section('findings', 'Findings', [], html('p', 'muted', complete
      ? 'No rule found anything to change.'
      : 'None, but an incomplete capture cannot prove that a store is never read.'));
  }
  const holder = html('div', '', findingList(view, findings, TOP_FINDINGS));
  /** @type {[string, Finding[]][]} */
  const groups = [['All', findings], ...groupBy(findings, finding => finding.rule)];
  const filters = choiceButtons(groups.map(([name, group]) => ({
    content: [name, ' ', html('span', 'muted', `(${countText(group.length)})`), ' ',
      savingOf(group) > 0 && html('span', 'inked waste', sizeText(savingOf(group)))],
    choose: () => fill(holder, [findingList(view, group, TOP_FINDINGS)]),
  })));
  return section('findings', 'Findings',
    [hint('Bytes are for each frame, and savings add up.')],
    html('div', 'chips', ...filters), holder);
}
