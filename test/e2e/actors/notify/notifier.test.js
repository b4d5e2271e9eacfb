import path from 'node:path';
import { json } from 'node:stream/consumers';
import { execa } from 'execa';
import getPort from 'get-port';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { lacks, startDesktop, startUntilOutput } from '../../../support/desktop.js';
import { failure, makePillion, root } from '../../../support/pillion.js';
import { startSite } from '../../../support/site.js';
import { thorough } from '../../../support/thorough.js';

const PUBLIC_URL = 'http://home.test/my/pillion/';
const BUS_CONFIG = path.join(root, 'test', 'support', 'bus.conf');
const canNotify = !lacks('notify-send', 'dunst', 'dbus-daemon');
let pillion, agent, site, desktop, bus, lane;

beforeAll(async () => {
  [site, desktop] = await Promise.all([startSite({ '/': 'Sign in' }), startDesktop()]);
  if (canNotify) bus = await startUntilOutput('dbus-daemon', ['--config-file', BUS_CONFIG, '--print-address']);
  pillion = makePillion({
    ...desktop.env,
    DBUS_SESSION_BUS_ADDRESS: bus ? bus.said : 'disabled:',
    PILLION_VIEWER_PORT: String(await getPort({ host: '127.0.0.1' })),
    PILLION_PUBLIC_URL: PUBLIC_URL.slice(0, -1),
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
  await Promise.all([site.close(), desktop.end(), bus?.end()]);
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
  expect(url.startsWith(PUBLIC_URL)).toBe(true);
  expect(calls.map(({ body }) => body)).toEqual([
    { version: 1, event: 'handoff', label: 'Tax', reason, site: site.url(''), url, text, content: text },
  ]);
  expect(calls[0].headers.authorization).toBe(`Basic ${btoa('ann:pw')}`);
});

thorough('a webhook that hangs delays neither the reply nor the handoff, and its failure is reported', async () => {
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

test("a client with another webhook is not told the running one's address", async () => {
  const other = await pillion.connect({ env: { PILLION_WEBHOOK: site.url('/other') } });
  const { code, line } = await failure(other.lane());
  expect([code, line]).toEqual(['CONFIG_MISMATCH', expect.not.stringContaining('s3cret')]);
});

test.runIf(canNotify)("the desktop shows a notification, in which the agent's markup stays text", async () => {
  hook();
  const env = { ...desktop.env, DBUS_SESSION_BUS_ADDRESS: bus.said, HOME: pillion.folder };
  const dunst = execa('dunst', ['-print'], { env, reject: false });
  onTestFinished(() => dunst.kill() && dunst);
  let printed = '';
  dunst.stdout.on('data', (text) => {
    printed += text;
  });
  // dunst prints nothing when it is ready, so a notification of the test's own finds out.
  await expect.poll(async () => (await execa('notify-send', ['ready'], { env, reject: false })).failed).toBe(false);
  await openLane({ label: '--icon=x' });
  await lane.call('showBrowser', { notifyHuman: true, reason: '<b>Größe</b>\0 C:\\new $(id)' });
  await expect.poll(notified).toEqual({ desktop: 'sent', webhook: 'sent' });
  await expect.poll(() => printed).toContain(`--icon=x · ${site.url('')}\n&lt;b&gt;Größe&lt;/b&gt; C:\\new $(id)`);
  expect(printed).toContain('Pillion needs you');
});
