// The table of passes.

/**
 * @param {View} view
 * @returns {Column<Pass>[]}
 */
function passColumns(view) {
  const places = new Map(view.typical.map((pass, index) => [pass, index + 1]));
  const fullBytes = largestTotal(view.typical);
  /** @param {Pass} pass */
  const badge = pass => {
    const findings = findingsOf(view, pass);
    const text = places.has(pass)
      ? findings.length > 0 && counted(findings.length, 'finding', 'findings')
      : `ran ${counted(pass.executions, 'time', 'times')}`;
    return text && html('span', `badge ${severityOf(findings)}`, text);
  };
  return [
    {
      title: 'Order',
      figure: pass => places.get(pass) || null,
      format: place => place ? countText(place) : '',
      ascending: true,
    },
    {title: 'Pass', text: passTitle, badge},
    {title: 'ID', text: pass => pass.id, cell: pass => html('code', 'muted', pass.id)},
    {title: 'Draws', figure: pass => pass.draws},
    ...trafficColumns,
    {title: 'Total MB', figure: totalOf, format: megabytes},
    {title: 'Traffic', cell: pass => trafficMeter(pass, Math.max(fullBytes, totalOf(pass) || 0))},
    {title: 'To save MB', figure: pass => savingOf(findingsOf(view, pass)), format: megabytes},
    {title: 'GPU ms', figure: pass => pass.gpu_ns, format: milliseconds},
  ];
}

/**
 * @param {View} view
 * @param {Pass} pass
 */
function searchText(view, pass) {
  return [
    pass.id, passTitle(pass),
    ...pass.shader_work.map(work => work.hash),
    ...pass.attachments.map(attachment => `${attachment.name || ''} ${attachment.format}`),
    ...findingsOf(view, pass).map(finding => finding.rule),
  ].join('\n').toLowerCase();
}

/** @param {View} view */
function passesSection(view) {
  const {typical, stream} = view;
  const table = new SortableTable(passColumns(view), 'Total MB', pass => passDetails(view, pass));
  const search = withAttributes(html('input', ''), {
    type: 'search',
    size: 30,
    placeholder: 'Label, ID, format, shader or rule',
    'aria-label': 'Filter passes',
  });
  const withOccasional = withAttributes(html('input', ''), {type: 'checkbox'});
  const count = withAttributes(hint(''), {role: 'status'});
  const update = () => {
    const wanted = search.value.trim().toLowerCase();
    const all = withOccasional.checked ? stream.passes : typical;
    table.setRows(wanted ? all.filter(pass => searchText(view, pass).includes(wanted)) : all);
    fill(count, [`${counted(table.rows.length, 'pass', 'passes')}, each for one execution.`]);
  };
  search.addEventListener('input', update);
  withOccasional.addEventListener('change', update);
  update();

  /** @param {Pass} pass */
  const open = pass => {
    if (!table.rows.includes(pass)) {
      search.value = '';
      if (!typical.includes(pass)) withOccasional.checked = true;
      update();
    }
    table.reveal(pass);
  };
  const occasional = stream.passes.length - typical.length;
  const toggle = occasional > 0 && html('label', 'small', withOccasional,
    ` Also the ${countText(occasional)} in fewer than half of the frames`);
  return {element: section('passes', 'Passes', [count, toggle, search], table.element), open};
}
