const LINE = /^(?:[-+~] )? *(e\d+) ([a-z]+)(?: ("(?:[^"\\]|\\.)*"))?/;

/** The refs of a report's lines that have this role and name. Either may be null, and the name a RegExp. */
export function refsOf(report, role, name = null) {
  const matches = (found) => name === null || (name instanceof RegExp ? name.test(found) : name === found);
  return report.split('\n').flatMap((line) => {
    const [, ref, foundRole, quoted = '""'] = LINE.exec(line) ?? [];
    return ref && !line.startsWith('- ') && (!role || role === foundRole) && matches(JSON.parse(quoted)) ? [ref] : [];
  });
}

export function refOf(report, role, name) {
  const [ref] = refsOf(report, role, name);
  if (!ref) throw new Error(`no ${role ?? 'line'} named ${name} in\n${report}`);
  return ref;
}

/** A report's body without its refs, as lines. */
export function bodyOf(report) {
  const lines = report.split('\n');
  return lines
    .slice(lines.findIndex((line) => /^(page|changes)$/.test(line)) + 1)
    .map((line) => line.replace(/^((?:[-+~] )? *)e\d+ /, '$1'));
}

let served = 0;

/** Serves `html` on the shared site, opens it in a new lane, and gives the page tools bound to that lane. */
export async function openPage(shared, html) {
  const path = `/page-${++served}`;
  shared.site.pages[path] = html;
  const lane = await shared.lane();
  return {
    ...lane,
    url: shared.site.url(path),
    report: await lane.text('navigate', { url: shared.site.url(path) }),
    observe: (args) => lane.text('observe', args),
    act: (...steps) => lane.text('act', { steps }),
    evaluate: async (expression, args) => (await lane.call('evaluate', { expression, ...args })).returned,
  };
}
