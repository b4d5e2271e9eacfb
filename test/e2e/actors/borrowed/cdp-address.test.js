import { once } from 'node:events';
import { createServer } from 'node:net';
import path from 'node:path';
import getPort from 'get-port';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startBrowser, testGuardsInBorrowedBrowser } from '../../../support/borrowed.js';
import { launchPerson } from '../../../support/chromium.js';
import { kill } from '../../../support/faults.js';
import { openViewer } from '../../../support/person.js';
import { lineOf, makePillion, tabOf } from '../../../support/pillion.js';
import { isAlive } from '../../../support/processes.js';
import { cookiePages, ownPillion, ownSite } from '../../../support/shared.js';
import { startSite } from '../../../support/site.js';
import { describeThorough, thorough } from '../../../support/thorough.js';

const PAGES = {
  ...cookiePages,
  '/theirs': '',
  '/tap': '<body style="height:100vh;background:green" onclick="fetch(`/tapped`)">',
};

describe('a named browser that cannot be reached', () => {
  /** Its address is a server that hangs up on every client. */
  async function connect() {
    const server = createServer((socket) => socket.destroy());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    return ownPillion({ PILLION_BROWSERS: `gone=ws://127.0.0.1:${server.address().port}/?token=hush` }).connect();
  }

  test('is listed when a lane names a browser that there is not', async () => {
    expect(await lineOf((await connect()).lane({ browser: 'x' }))).toMatch(/BAD_ARGUMENT.*default, gone/);
  });

  thorough("fails its lanes' calls without revealing its address, and other browsers go on", async () => {
    const agent = await connect();
    const line = await lineOf((await agent.lane({ browser: 'gone' })).text('observe'));
    expect(line).toMatch(/BROWSER_FAILED.*cannot be reached/);
    expect(line).not.toContain('hush');
    await (await agent.lane()).text('observe');
    expect((await agent.json('browserStatus')).browsers).toEqual({ default: 'running', gone: 'stopped' });
  });
});

describeThorough('a named browser at a CDP address', () => {
  /** Starts a browser named `far`, with one tab that is not Pillion's, and opens a lane in it. */
  async function start() {
    const [port, site] = [await getPort(), await ownSite(PAGES)];
    const pillion = ownPillion({ PILLION_BROWSERS: `far=http://127.0.0.1:${port}` });
    async function startFar() {
      const flags = ['--headless', `--remote-debugging-port=${port}`, site.url('/theirs')];
      const far = await startBrowser(path.join(pillion.folder, 'far'), flags, { HOME: pillion.env.HOME });
      onTestFinished(far.end);
      return far;
    }
    const [far, agent] = await Promise.all([startFar(), pillion.connect()]);
    const go = (lane, page) => lane.open(site.url(page));
    return { pillion, site, agent, far, startFar, go, there: await agent.lane({ browser: 'Far' }) };
  }

  test("has its own cookies and tab ids, and shows a lane none of its owner's tabs", async () => {
    const { site, agent, go, there } = await start();
    const [here, isolated] = [await agent.lane(), await agent.lane({ browser: 'far', isolated: true })];
    const reports = await Promise.all([go(here, '/who'), go(there, '/set'), go(isolated, '/who')]);
    expect(new Set(reports.map(tabOf)).size).toBe(3);
    expect(await go(there, '/who')).toContain('user=ann');
    expect(await go(here, '/who')).toContain('nobody');
    expect(await there.run('return context.pages().map((page) => page.url())')).toEqual([site.url('/who')]);
    const status = await agent.json('browserStatus');
    expect(status).toMatchObject({ tabs: 3, browsers: { default: 'running', far: 'running' } });
  });

  test('can be handed to the person', async () => {
    const { site, go, there } = await start();
    await go(there, '/tap');
    const person = await launchPerson();
    onTestFinished(() => person.close());
    const viewer = await openViewer(person, (await there.call('showBrowser')).url);
    await viewer.find('#008000');
    await viewer.screen.click();
    await site.saw('/tapped');
    await there.call('hideBrowser');
  });

  test("keeps a lane's tab when the supervisor is killed", async () => {
    const { pillion, go, there } = await start();
    await go(there, '/tap');
    await kill((await pillion.status()).pids.supervisor);
    expect(await there.text('observe')).toContain('/tap"');
  });

  test('may go away and come back, and the default browser goes on', async () => {
    const { agent, far, startFar, go, there } = await start();
    const [here, isolated] = [await agent.lane(), await agent.lane({ browser: 'far', isolated: true })];
    await Promise.all([go(here, '/who'), go(there, '/set'), go(isolated, '/who')]);
    await far.end();
    expect(await here.text('observe')).toContain('nobody');
    await expect
      .poll(async () => (await agent.json('browserStatus')).browsers)
      .toMatchObject({ default: 'running', far: 'stopped' });
    await startFar();
    expect(await go(there, '/theirs')).toMatch(/went away/);
    expect(await go(isolated, '/who')).toContain('nobody');
  });

  test("outlasts Pillion, with only its owner's tabs", async () => {
    const { pillion, site, agent, far, go, there } = await start();
    await Promise.all([go(there, '/who'), go(await agent.lane({ browser: 'far', isolated: true }), '/who')]);
    await pillion.cli('stop', '--force');
    expect(isAlive(far.pid)).toBe(true);
    const left = await (await fetch(`http://127.0.0.1:${far.port}/json/list`)).json();
    expect(left.filter(({ type }) => type === 'page').map(({ url }) => url)).toEqual([site.url('/theirs')]);
  });
});

describeThorough('in the default browser at a CDP address', () => {
  let pillion, site, far;
  beforeAll(async () => {
    const port = await getPort();
    [pillion, site] = [makePillion({ PILLION_BROWSER: `http://127.0.0.1:${port}` }), await startSite(cookiePages)];
    const flags = ['--headless', `--remote-debugging-port=${port}`, site.url('/set')];
    far = await startBrowser(path.join(pillion.folder, 'far'), flags, { HOME: pillion.env.HOME });
    await site.saw('/set');
  });
  afterAll(async () => {
    await pillion.stop();
    await far.end();
    await pillion.end().finally(site.close);
  });
  testGuardsInBorrowedBrowser(() => pillion);
});
