import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import getPort from 'get-port';
import { expect, onTestFinished, test } from 'vitest';
import { parseSettings } from '../src/core/settings.ts';
import { checkGuards, startBrowser } from './support/borrowed.js';
import { launchPerson } from './support/chromium.js';
import { kill } from './support/faults.js';
import { openViewer } from './support/person.js';
import { failure } from './support/pillion.js';
import { isAlive } from './support/processes.js';
import { cookiePages, ownPillion, ownSite } from './support/shared.js';
import { thorough } from './support/thorough.js';

test('backends are read as people type them', () => {
  const read = (PILLION_BROWSERS) => parseSettings({ PILLION_BROWSERS }).PILLION_BROWSERS;
  expect(read(' Work = HTTP://Host:9222 , cloud=wss://b.example/?a=1,2&key=k,me=Attach,')).toEqual([
    ['work', 'http://host:9222/'],
    ['cloud', 'wss://b.example/?a=1,2&key=k'],
    ['me', 'attach'],
  ]);
  for (const bad of ['http://host:9222', 'a=host:9222', 'a=attach,a=attach', 'default=attach'])
    expect(() => read(bad)).toThrow(/BAD_SETTING.*NAME=ADDRESS/);
  expect(() => parseSettings({ PILLION_BROWSER: '9222' })).toThrow(/use own, attach or a CDP address/);
});

test("attach finds a data folder named from the client's own, and calls only a 403 the person's no", async () => {
  const pillion = ownPillion({ PILLION_BROWSER: 'attach', PILLION_ATTACH_PROFILE: 'my data' });
  let status = 403;
  const chrome = createServer((_, response) => response.writeHead(status).end()).listen(0, '127.0.0.1');
  onTestFinished(() => void chrome.close());
  await once(chrome, 'listening');
  const data = path.join(pillion.folder, 'my data');
  fs.mkdirSync(data);
  fs.writeFileSync(path.join(data, 'DevToolsActivePort'), `${chrome.address().port}\n/devtools/browser/403`);
  const lane = await (await pillion.connect()).lane();
  expect((await failure(lane.text('observe'))).line).toMatch(/REFUSED.*did not allow/);
  status = 404;
  expect((await failure(lane.text('observe'))).line).toMatch(/BROWSER_FAILED.*404/);
});

test('each named browser lives and fails apart, and outlasts Pillion', async () => {
  const [port, dead] = [await getPort(), await getPort()];
  const PILLION_BROWSERS = `far=http://127.0.0.1:${port}, gone=ws://127.0.0.1:${dead}/?token=hush`;
  const [pillion, site] = [
    ownPillion({ PILLION_BROWSERS }),
    await ownSite({
      ...cookiePages,
      '/theirs': '',
      '/tap': '<body style="height:100vh;background:green" onclick="fetch(`/tapped`)">',
    }),
  ];
  const flags = ['--headless', `--remote-debugging-port=${port}`, site.url('/theirs')];
  const startFar = () => startBrowser(path.join(pillion.folder, 'far'), flags);
  let far = await startFar();
  onTestFinished(() => far.end());
  const agent = await pillion.connect();
  const go = (lane, page) => lane.text('navigate', { url: site.url(page) });
  const [here, there, apart] = [
    await agent.lane(),
    await agent.lane({ browser: 'Far' }),
    await agent.lane({ browser: 'far', isolated: true }),
  ];

  expect((await failure(agent.lane({ browser: 'x' }))).line).toMatch(/BAD_ARGUMENT.*default, far, gone/);
  const { line } = await failure(go(await agent.lane({ browser: 'gone' }), '/who'));
  expect(line).toMatch(/BROWSER_FAILED.*cannot be reached/);
  expect(line).not.toContain('hush');

  const tabs = await Promise.all([go(here, '/who'), go(there, '/set'), go(apart, '/who')]);
  expect(new Set(tabs.map((report) => report.split(' ')[1])).size).toBe(3);
  expect(await go(there, '/who')).toContain('user=ann');
  expect(await go(here, '/who')).toContain('nobody');
  expect(await there.run('return context.pages().map((page) => page.url())')).toEqual([site.url('/who')]);
  expect(await agent.json('browserStatus')).toMatchObject({
    tabs: 3,
    browsers: { default: 'running', far: 'running', gone: 'stopped' },
  });

  await go(there, '/tap');
  const person = await launchPerson();
  onTestFinished(() => person.close());
  const viewer = await openViewer(person, (await there.call('showBrowser')).url);
  await viewer.find('#008000');
  await viewer.screen.click();
  await site.saw('/tapped');
  await there.call('hideBrowser');

  await kill((await pillion.status()).pids.supervisor);
  expect(await there.text('observe')).toContain('/tap"');

  await far.end();
  expect(await here.text('observe')).toContain('nobody');
  await expect
    .poll(async () => (await agent.json('browserStatus')).browsers)
    .toMatchObject({ default: 'running', far: 'stopped' });
  far = await startFar();
  expect(await go(there, '/theirs')).toMatch(/went away/);
  expect(await go(apart, '/who')).toContain('nobody');

  await pillion.cli('stop', '--force');
  expect(isAlive(far.pid)).toBe(true);
  const left = await (await fetch(`http://127.0.0.1:${port}/json/list`)).json();
  expect(left.filter(({ type }) => type === 'page').map(({ url }) => url)).toEqual([site.url('/theirs')]);
});

thorough('guards hold in a browser at a CDP address', async () => {
  const [port, site] = [await getPort(), await ownSite(cookiePages)];
  const pillion = ownPillion({ PILLION_BROWSER: `http://127.0.0.1:${port}` });
  const flags = ['--headless', `--remote-debugging-port=${port}`, site.url('/set')];
  const far = await startBrowser(path.join(pillion.folder, 'far'), flags, { HOME: pillion.folder });
  onTestFinished(far.end);
  await site.saw('/set');
  await checkGuards(pillion);
});
