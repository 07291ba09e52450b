// Puts the page together.

const SECTION_PADDING = 92; // of the page and a section, left and right together

/** @param {string} id */
function pagePart(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Stream} stream */
function streamName(stream) {
  return `${stream.process} (pid ${stream.pid}, ${stream.api})`;
}

/** @param {Stream} stream */
function streamHeading(stream) {
  const source = {
    present: '',
    period: ', from where its submits repeat',
    submit: ', one for each submit',
  }[stream.frame_source];
  const facts = [stream.api, stream.device || 'an unknown device',
    counted(stream.frames, 'frame', 'frames') + source];
  return html('div', 'heading', html('h1', '', stream.process),
    html('p', 'muted', facts.join(' · ')));
}

/**
 * @param {CaptureReport} report
 * @param {Stream} stream
 */
function notices(report, stream) {
  /** @type {(severity: string, lead: string) => (text: string) => Child} */
  const notice = (severity, lead) => text =>
    html('p', `notice ${severity}`, html('strong', '', `${lead}: `), `${text}.`);
  return [
    ...stream.notes.map(stream.complete ? notice('cost', 'Note') : notice('waste', 'Incomplete')),
    ...report.unreadable.map(notice('waste', 'Unreadable')),
    ...stream.unknown_extensions
      .map(name => `this build does not know ${name}, so work that uses it may be missing`)
      .map(notice('cost', 'Note')),
  ];
}

/**
 * @param {CaptureReport} report
 * @param {Stream} stream
 */
function streamSections(report, stream) {
  if (stream.passes.length === 0) return [html('p', 'notice cost', 'This stream ran no passes.')];
  const view = viewOf(report, stream, pass => passes.open(pass));
  const passes = passesSection(view);
  return [
    verdictSection(view),
    findingsSection(view),
    timelineSection(view),
    graphSection(view, pagePart('stream').clientWidth - SECTION_PADDING),
    passes.element,
    countersSection(view),
    shadersSection(view),
  ];
}

/**
 * @param {CaptureReport} report
 * @param {Stream} stream
 */
function showStream(report, stream) {
  document.title = printable(`${stream.process}: tilemeter report`);
  const main = fill(pagePart('stream'),
    [streamHeading(stream), ...notices(report, stream), ...streamSections(report, stream)]);
  fill(pagePart('sections'), [...main.querySelectorAll('section')].map(
    each => withAttributes(html('a', '', each.getAttribute('aria-label')), {href: `#${each.id}`})));
}

function setUpTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const {dataset} = document.documentElement;
  /** @param {boolean} dark */
  const apply = dark => {
    dataset.theme = dark ? 'dark' : 'light';
    fill(pagePart('theme'), [dark ? 'Light theme' : 'Dark theme']);
  };
  system.addEventListener('change', () => apply(system.matches));
  pagePart('theme').addEventListener('click', () => apply(dataset.theme !== 'dark'));
  apply(system.matches);
}

function showReport() {
  /** @type {CaptureReport} */
  const report = JSON.parse(pagePart('report').textContent || '');
  // Launchers and forked children leave streams with nothing to show.
  const shown = report.streams.filter((each, i) => i === 0 || each.passes.length || !each.complete);
  const idle = report.streams.filter(stream => !shown.includes(stream));
  if (shown.length > 1) {
    fill(pagePart('streams'), choiceButtons(shown.map(
      stream => ({content: [streamName(stream)], choose: () => showStream(report, stream)}))));
  }
  fill(pagePart('about'), [
    `Run ${report.run}, by ${report.page.tool}. Bytes are a model of what a tile-based GPU moves ` +
    'for attachments and transfers, before compression. Figures are medians; "?" is unknown. ',
    idle.length > 0 && `Without passes: ${idle.map(streamName).join(', ')}.`,
  ]);
  showStream(report, shown[0]);
}

setUpTheme();
showReport();
