import { createHash } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { offlineFlags } from './support/chromium.js';
import { failure } from './support/pillion.js';
import { sharePillion } from './support/shared.js';

// A tab goes wrong under the page tools. trouble.test.js does the same to scripts.

const extension = fileURLToPath(new URL('./support/extension', import.meta.url));
const extensionId = [...createHash('sha256').update(extension).digest('hex').slice(0, 32)]
  .map((digit) => 'abcdefghijklmnop'[Number.parseInt(digit, 16)])
  .join('');
const block = `const call = new XMLHttpRequest(); call.open('GET', '/busy?' + Math.random(), false); call.send()`;

const it = sharePillion(
  {
    '/': `<title>Home</title><button onclick="fetch('/clicked')">press</button>`,
    '/doomed': '<title>Doomed</title>',
    '/never': () => {},
  },
  {
    PILLION_DISPLAY: 'xvnc',
    PILLION_CHROME_ARGS: JSON.stringify([...offlineFlags, `--load-extension=${extension}`]),
  },
);

const go = (lane, page, options) => lane.text('navigate', { url: it.site.url(page) }, options);
const evaluate = (lane, expression, options) => lane.call('evaluate', { expression }, options);
const wedged = async () => (await it.agent.json('browserStatus')).wedged;
let bystander;
const unharmed = async () => expect(await bystander.text('observe')).toMatch(/^tab t1 "Home".*\npage\n.*"press"$/);

beforeAll(async () => {
  bystander = await it.agent.lane();
  await go(bystander, '/');
});

/** A lane with a call under way in its tab. */
async function busyLane(script) {
  const lane = await it.lane();
  const [, tab] = (await go(lane, '/doomed')).split(' ');
  if (script) await lane.script(script);
  const held = it.site.hold('/held');
  const ended = failure(evaluate(lane, `fetch('/held')`));
  await held;
  return { lane, tab, ended };
}

test('a discarded tab fails its own call, and the next navigation revives it', async () => {
  const { lane, tab, ended } = await busyLane();
  const discarder = await it.lane();
  await discarder.go(`chrome-extension://${extensionId}/page.html`, { checkWall: false });
  await evaluate(discarder, `chrome.tabs.query({ title: 'Doomed' }).then(([{ id }]) => chrome.tabs.discard(id))`);
  expect((await ended).code).toBe('TAB_CRASHED');
  await unharmed();
  expect(await lane.text('navigate', { url: 'reload' })).toMatch(new RegExp(`^tab ${tab} "Doomed"`));
  expect(await it.agent.inLane('orphan').call('listTabs')).toEqual([]);
});

test('a dialog, a loop and a site that never answers are counted, and each lane frees its own', async () => {
  const [asking, looping, stalled] = [await it.lane(), await it.lane(), await it.lane()];
  for (const lane of [asking, looping, stalled]) await go(lane, '/');
  await evaluate(asking, 'confirm("Sure?")');
  await evaluate(stalled, `void setTimeout(() => { location = '/never' })`);
  await evaluate(looping, `void setTimeout(() => { navigator.sendBeacon('/looping'); for (;;); })`);
  await Promise.all([it.site.saw('/never'), it.site.saw('/looping')]);
  expect(await wedged()).toBe(3);
  await unharmed();
  expect((await failure(evaluate(asking, '1'))).code).toBe('DIALOG_OPEN');
  const reports = await Promise.all([asking, looping, stalled].map((lane) => go(lane, '/')));
  expect(reports).toEqual(['dismissed', 'not letting go', 'unanswered'].map((done) => expect.stringContaining(done)));
  expect(await wedged()).toBe(0);
});

test.for(['a cancel', "a client's death"])('nothing of a page tool lands after %s', async (how) => {
  const lanes = [await it.lane(), await it.lane(), await it.lane(), await it.lane()];
  const [stepping, going, evaluating, clicking] = lanes;
  for (const lane of lanes) await go(lane, '/');
  const busy = [];
  it.site.pages['/busy'] = (_, response) => busy.push(response);
  for (const lane of [evaluating, clicking]) await evaluate(lane, `void setTimeout(() => { ${block} })`);
  await expect.poll(() => busy).toHaveLength(2);

  const client = await it.pillion.connect();
  const abort = new AbortController();
  const call = (lane, tool, args) => client.inLane(lane.id).text(tool, args, { signal: abort.signal });
  const press = { do: 'click', selector: 'button' };
  const [waited, slow] = [it.site.hold('/waited'), it.site.hold('/slow')];
  const calls = Promise.allSettled([
    call(evaluating, 'evaluate', { expression: `fetch('/clicked')` }),
    call(clicking, 'act', { steps: [press] }),
    call(stepping, 'act', {
      steps: [{ do: 'wait', expression: `window.go ?? void (window.sent ??= fetch('/waited'))` }, press],
    }),
    call(stepping, 'act', { steps: [press] }),
    call(going, 'navigate', { url: it.site.url('/slow') }),
  ]);
  const responses = await Promise.all([waited, slow]);
  if (how === 'a cancel') abort.abort();
  else process.kill(client.pid, 'SIGKILL');
  expect((await calls).map(({ status }) => status)).toEqual(Array(5).fill('rejected'));

  // Once these have run, all four lanes have heard. What each call was waiting for then comes to pass.
  await Promise.all([evaluate(stepping, 'window.go = true'), evaluate(going, '1')]);
  for (const response of [...responses, ...busy]) response.writeHead(200, { 'content-type': 'text/html' }).end('late');
  for (const lane of lanes) expect(await lane.text('act', { steps: [{ ...press, do: 'hover' }] })).toMatch(/"Home"/);
  expect(it.site.requests).not.toContain('/clicked');
});

test('a result past the limit is refused, however little memory it takes', async () => {
  const lane = await it.lane();
  for (const huge of [`'x'.repeat(3e8)`, `Array(1e4).fill(Array(1e4).fill({ word: 'x'.repeat(1e3) }))`]) {
    expect((await failure(evaluate(lane, huge))).code).toBe('RESULT_TOO_LARGE');
    expect((await failure(lane.script(`return ${huge}`))).code).toBe('RESULT_TOO_LARGE');
  }
  await unharmed();
});

test('a renderer that crashes fails its own call, and the next navigation revives it', async () => {
  const fuse = it.site.hold('/fuse');
  const { lane, tab, ended } = await busyLane(`const session = await context.newCDPSession(page);
    fetch('${it.site.url('/fuse')}').then(() => session.send('Page.crash')).catch(() => {})`);
  (await fuse).end();
  expect((await ended).code).toBe('TAB_CRASHED');
  expect((await failure(lane.text('observe'))).code).toBe('TAB_CRASHED');
  await unharmed();
  expect(await go(lane, '/')).toMatch(new RegExp(`^tab ${tab} "Home"`));
});
