import { afterAll } from 'vitest';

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

/** Splits a reply of `read` into its head, the content inside its fence, and the lines after the fence. */
export function partsOf(reply) {
  const lines = reply.split('\n');
  const open = lines.findIndex((line) => /^<page-[0-9a-f]{8}>$/.test(line));
  const close = lines.indexOf(lines[open]?.replace('<', '</'));
  if (close <= open) throw new Error(`no fence in\n${reply}`);
  return {
    head: lines.slice(0, open),
    content: lines.slice(open + 1, close).join('\n'),
    after: lines.slice(close + 1),
  };
}

/** The path that a reply names in its `saved` or `download` line. */
export function fileOf(reply) {
  const [, quoted] = /^(?:saved|download) (".*")$/m.exec(reply) ?? [];
  if (!quoted) throw new Error(`no file in\n${reply}`);
  return JSON.parse(quoted);
}

/** A request handler for a site's page. It responds with HTML unless `type` says otherwise. */
export function respond(body, { status = 200, type = 'text/html', headers, delayMs = 0 } = {}) {
  return (_, response) =>
    setTimeout(() => response.writeHead(status, { 'content-type': type, ...headers }).end(body), delayMs);
}

/** Serves `html` on the shared site, opens it in a new lane, and gives the page tools bound to that lane. */
export async function openPage(shared, html) {
  return loadPage(shared.site, await shared.lane(), html);
}

/**
 * Gives a function like `openPage` that loads each of a file's pages in the same tab, which costs far less than a new
 * lane. It suits tests that leave nothing behind but their document: no dialog, popup, emulation or password.
 */
export function reuseTab(shared) {
  let lane;
  afterAll(() => lane?.call('destroyLane'));
  return async (html) => {
    lane ??= await shared.agent.lane();
    return loadPage(shared.site, lane, html);
  };
}

let served = 0;

async function loadPage(site, lane, html) {
  const path = `/page-${++served}`;
  site.pages[path] = html;
  const report = await lane.open(site.url(path));
  return {
    ...lane,
    url: site.url(path),
    report,
    tab: report.split(' ')[1],
    ref: (role, name) => refOf(report, role, name),
    observe: (args) => lane.text('observe', args),
    read: async (args) => partsOf(await lane.text('read', args)).content,
    act: (...steps) => lane.text('act', { steps }),
    evaluate: async (expression, args) => (await lane.call('evaluate', { expression, ...args })).returned,
  };
}
