import fs from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { execa } from 'execa';
import getPort from 'get-port';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { callWebhook } from '../src/actors/notify/webhook.ts';
import { routeOf } from '../src/web/route.ts';
import { launchPerson } from './support/chromium.js';
import { lacks, startDesktop, startSaying } from './support/desktop.js';
import { openViewer } from './support/person.js';
import { failure, makePillion } from './support/pillion.js';
import { isAlive } from './support/processes.js';
import { startProxy } from './support/proxy.js';
import { startSite } from './support/site.js';
import { thorough } from './support/thorough.js';

// How a handoff gets to the person: notices, the public address, and a screen that works.

const GREEN = '#00aa00';
const BUS_CONFIG = path.join(import.meta.dirname, 'support', 'bus.conf');
const canNotify = !lacks('notify-send', 'dunst', 'dbus-daemon');
let pillion, agent, site, proxy, person, desktop, bus, base, port, lane;

beforeAll(async () => {
  port = await getPort({ host: '127.0.0.1' });
  const pages = { '/': `<body style="margin:0;height:100vh;background:${GREEN}" onclick="document.title='clicked'">` };
  [site, proxy, person, desktop] = await Promise.all([
    startSite(pages),
    startProxy(port),
    launchPerson(),
    startDesktop(),
  ]);
  if (canNotify) bus = await startSaying('dbus-daemon', ['--config-file', BUS_CONFIG, '--print-address']);
  base = `http://home.test:${proxy.port}/my/pillion/`;
  pillion = makePillion({
    ...desktop.env,
    DBUS_SESSION_BUS_ADDRESS: bus ? bus.said : 'disabled:',
    PILLION_DISPLAY: 'xvnc',
    PILLION_VIEWER_PORT: String(port),
    PILLION_PUBLIC_URL: base.slice(0, -1),
    PILLION_WEBHOOK: site.url('/hook/s3cret', 'ann:pw@127.0.0.1'),
  });
  agent = await pillion.connect();
});
afterEach(async () => {
  await lane?.call('destroyLane');
  lane = undefined;
});
afterAll(async () => {
  await pillion.end();
  await Promise.all([site.close(), proxy.close(), person.close(), desktop.end(), bus?.end()]);
});

async function openLane(args) {
  lane = await agent.lane(args);
  await lane.open(site.url('/?code=1234'));
}

/** Gathers the webhook's calls. `answer` decides what each gets. */
function hook(answer = (response) => response.writeHead(204).end()) {
  const calls = [];
  site.pages['/hook/s3cret'] = async (request, response) => {
    calls.push({ headers: request.headers, body: await json(request) });
    answer(response);
  };
  return calls;
}
const notified = async () => (await lane.call('showBrowser')).notified;

test('the webhook is called only on request, once for a handoff, with the public link', async () => {
  const calls = hook();
  const reason = '<!channel> "Sign" in ✓';
  await openLane({ label: 'Tax' });
  expect(await lane.call('showBrowser', { reason })).not.toHaveProperty('notified');
  expect(calls).toEqual([]);
  const { url } = await lane.call('showBrowser', { notifyHuman: true });
  await lane.call('showBrowser', { notifyHuman: true });
  await expect.poll(notified).toMatchObject({ webhook: 'sent' });
  const text = `An agent needs you in the browser: ${url}`;
  expect(url.startsWith(base)).toBe(true);
  expect(calls.map(({ body }) => body)).toEqual([
    { version: 1, event: 'handoff', label: 'Tax', reason, site: site.url(''), url, text, content: text },
  ]);
  expect(calls[0].headers.authorization).toBe(`Basic ${btoa('ann:pw')}`);
});

test('a webhook that hangs holds up neither the reply nor the handoff, and its failure is told', async () => {
  let held;
  hook((response) => {
    held = response;
  });
  await openLane();
  const reply = await lane.call('showBrowser', { notifyHuman: true });
  expect(reply).toMatchObject({ state: 'shown', notified: { webhook: expect.stringMatching(/^failed to answer/) } });
  // No notification service is on the bus.
  expect(reply).toMatchObject({ notified: { desktop: expect.stringMatching(/^failed/) } });
  expect(reply.hint).toContain('tell the person yourself');
  await expect.poll(() => held).toBeDefined();
  held.writeHead(500).end();
  await expect.poll(notified).toMatchObject({ webhook: 'failed: it answered with status 500' });
  const waiting = lane.call('showBrowser', { waitSeconds: 60 });
  await notified();
  await lane.call('hideBrowser');
  expect(await waiting).toMatchObject({ outcome: 'withdrawn', notified: { webhook: expect.stringContaining('500') } });
  expect(await waiting).not.toHaveProperty('url');
});

test.each([
  ['silence', () => {}, 'no answer within 0.2 s', 200],
  ['a redirect', (response) => response.writeHead(302, { location: '/' }).end(), 'it answered with status 302', 30_000],
  ['a hang-up', (response) => response.destroy(), 'the connection gave ECONNRESET', 30_000],
])('%s is a failure that does not give the address away', async (_, answer, words, ms) => {
  hook(answer);
  await expect(callWebhook(site.url('/hook/s3cret'), { url: base }, ms)).rejects.toThrow(new Error(words));
});

test("a client with another webhook is not told the running one's address", async () => {
  const other = await pillion.connect({ env: { PILLION_WEBHOOK: site.url('/other') } });
  const { code, line } = await failure(other.lane());
  expect([code, line]).toEqual(['CONFIG_MISMATCH', expect.not.stringContaining('s3cret')]);
});

test.runIf(canNotify)("the desktop shows a notification, in which the agent's words stay text", async () => {
  hook();
  const env = { ...desktop.env, DBUS_SESSION_BUS_ADDRESS: bus.said, HOME: pillion.folder };
  const dunst = execa('dunst', ['-print'], { env, reject: false });
  onTestFinished(() => dunst.kill() && dunst);
  let printed = '';
  dunst.stdout.on('data', (text) => {
    printed += text;
  });
  await expect.poll(async () => (await execa('notify-send', ['ready'], { env, reject: false })).failed).toBe(false);
  await openLane({ label: '--icon=x' });
  await lane.call('showBrowser', { notifyHuman: true, reason: '<b>Größe</b>\0 C:\\new $(id)' });
  await expect.poll(notified).toEqual({ desktop: 'sent', webhook: 'sent' });
  await expect.poll(() => printed).toContain(`--icon=x · ${site.url('')}\n&lt;b&gt;Größe&lt;/b&gt; C:\\new $(id)`);
  expect(printed).toContain('Pillion needs you');
});

test.for([
  ['passes everything on', () => {}],
  [
    'takes the path off and names its own host',
    (asked) => {
      asked.url = asked.url.replace('/my/pillion', '');
      asked.headers.host = `127.0.0.1:${port}`;
    },
  ],
])('the public link works through a proxy that %s', async ([, rewrite]) => {
  proxy.rewrite = rewrite;
  await openLane();
  const { url } = await lane.call('showBrowser');
  const viewer = await openViewer(person, url.slice(0, -1));
  expect(viewer.page.url()).toBe(url);
  await viewer.find(GREEN);
  // The display has VNC, but a plain http address is no secure context.
  expect(await viewer.page.getAttribute('body', 'data-screen')).toBe('screencast');
  await viewer.button('Done').click();
  expect(await lane.call('showBrowser', { waitSeconds: 30 })).toMatchObject({ outcome: 'done' });
  expect(viewer.problems).toEqual([]);
  expect((await viewer.page.reload()).status()).toBe(404);
});

test.each([
  ['home.example', 'https://home.example', true],
  ['HOME.example:443', undefined, true],
  ['127.0.0.1:7900', 'https://home.example', true],
  ['127.0.0.1:7900', 'http://127.0.0.1:7900', false],
  ['home.example', 'http://home.example', undefined],
  ['home.example', 'http://127.0.0.1:7900', undefined],
  ['home.example:8443', undefined, undefined],
  ['home.example.evil.example', 'https://home.example', undefined],
  ['127.0.0.1:7900', 'null', undefined],
  [undefined, undefined, undefined],
])('Host %s with Origin %s comes from afar: %s', (host, origin, afar) => {
  const asked = { host, origin, url: '/p/token/' };
  expect(routeOf(asked, 7900, 'https://home.example/p/')?.afar).toBe(afar);
  expect(routeOf(asked, 7900)?.afar).toBe(afar === false ? false : undefined);
});

thorough('a display that has hung is reported, and the handoff goes on when it wakes', async () => {
  await openLane();
  const { url } = await lane.call('showBrowser');
  const { display } = (await pillion.status()).pids;
  process.kill(display, 'SIGSTOP');
  const { code, line } = await failure(lane.call('showBrowser')).finally(() => process.kill(display, 'SIGCONT'));
  expect([code, line]).toEqual(['DISPLAY_FAILED', expect.stringContaining(`pid ${display}`)]);
  expect(await lane.call('showBrowser')).toMatchObject({ state: 'shown', url });
});

test('a display whose socket was deleted is shown by screencast', async () => {
  await openLane();
  fs.rmSync(path.join(pillion.env.PILLION_STATE, 'run', 'vnc.sock'));
  const viewer = await openViewer(person, (await lane.call('showBrowser')).url);
  await viewer.click(GREEN);
  await expect.poll(async () => (await lane.call('listTabs'))[0].title).toBe('clicked');
});

thorough('a display that has ended is replaced, and the next handoff has a live screen', async () => {
  await openLane();
  const { pids } = await pillion.status();
  await lane.call('showBrowser');
  const waiting = lane.call('showBrowser', { waitSeconds: 60 });
  await lane.call('showBrowser');
  process.kill(pids.display, 'SIGKILL');
  expect(await waiting).toMatchObject({ outcome: 'withdrawn' });
  await lane.open(site.url('/'));
  await (await openViewer(person, (await lane.call('showBrowser')).url)).find(GREEN);
  expect((await pillion.status()).pids.display).not.toBe(pids.display);
});

test('an adopted display that has ended is never passed off as a screen', async () => {
  await openLane();
  const { pids } = await pillion.status();
  process.kill(pids.supervisor, 'SIGKILL');
  await expect.poll(() => lane.call('showBrowser').catch(String)).toMatchObject({ state: 'shown' });
  // A stopped Chrome cannot give the news away by leaving too.
  process.kill(pids.chrome, 'SIGSTOP');
  process.kill(pids.display, 'SIGKILL');
  await expect.poll(() => isAlive(pids.display), { interval: 5 }).toBe(false);
  const reply = await lane.text('showBrowser').catch(String);
  if (isAlive(pids.chrome)) process.kill(pids.chrome, 'SIGCONT');
  // The supervisor's own round of checks may come first.
  expect(reply).toMatch(/DISPLAY_FAILED.*has ended|"withdrawn"/);
});
