import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { lackOf } from '../../../../src/actors/display/programs.ts';
import { launchPerson } from '../../../support/chromium.js';
import { openViewer } from '../../../support/person.js';
import { failure, makePillion } from '../../../support/pillion.js';
import { isAlive, processesOf } from '../../../support/processes.js';
import { startSite } from '../../../support/site.js';
import { thorough, tiered } from '../../../support/thorough.js';

const [GREEN, BLUE, RED] = ['#00aa00', '#0000cc', '#cc0000'];
const pages = {
  '/': `<body style="margin:0;height:100vh;background:${GREEN}" onclick="document.title='clicked'">
    <script>if (location.hash) new EventSource('/recolour').onmessage = () => { document.body.style.background = '${RED}' }</script>`,
  '/other': `<body style="background:${BLUE}">`,
};

describe.skipIf(lackOf('sway'))('sway', () => {
  let pillion, agent, site;
  const running = (name) =>
    processesOf(pillion.folder).find(({ command }) => command.split(' ')[0].endsWith(`/${name}`));

  beforeAll(async () => {
    pillion = makePillion({ PILLION_DISPLAY: 'auto', PILLION_SCREEN: '1100x700' }, { ordinary: true });
    [agent, site] = await Promise.all([pillion.connect(), startSite(pages)]);
  });
  afterAll(() => Promise.all([pillion.end(), site.close()]));

  async function laneAt(page, args) {
    const lane = await agent.lane(args);
    await lane.open(site.url(page));
    return lane;
  }

  async function view(url) {
    const person = await launchPerson();
    onTestFinished(() => person.close());
    return openViewer(person, url);
  }

  test('is what auto picks for an ordinary user', async () => {
    await laneAt('/');
    expect(await agent.json('browserStatus')).toMatchObject({
      display: 'sway',
      displayWhy: 'sway, wayvnc and wl-clipboard are installed',
    });
  });

  tiered([false], [true])('windows fill the screen, and popups keep their size (isolated: %s)', async (isolated) => {
    const lane = await laneAt('/', { isolated });
    const seen = await lane.run(`
      const [popup] = await Promise.all([page.waitForEvent('popup'), page.evaluate(() => void open('/other', '', 'width=400,height=300'))]);
      await popup.waitForFunction(() => innerWidth === 400);
      return page.evaluate(() => [innerWidth, screen.width, screen.height, navigator.webdriver, matchMedia('(hover)').matches, navigator.userAgent.includes('Headless')])`);
    expect(seen).toEqual([1100, 1100, 700, false, true, false]);
    await lane.call('destroyLane');
  });

  thorough('wayvnc runs only for a viewer, is started again if it dies, and no tab is lost', async () => {
    const recolour = site.hold('/recolour');
    const lane = await laneAt('/#listening');
    await laneAt('/other', { isolated: true });
    const { pids } = await pillion.status();
    const { url } = await lane.call('showBrowser');
    expect(running('wayvnc')).toBeUndefined();
    const viewer = await view(url);
    await viewer.find(GREEN);
    const { pid } = running('wayvnc');
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => running('wayvnc')?.pid ?? pid).not.toBe(pid);
    // The viewer keeps its last frame while it reconnects, so only a new colour shows that it is connected again.
    (await recolour).writeHead(200, { 'content-type': 'text/event-stream' }).write('data: now\n\n');
    await viewer.click(RED);
    await expect.poll(async () => (await lane.call('listTabs'))[0].title).toBe('clicked');
    expect((await pillion.status()).pids).toEqual(pids);
    await lane.call('destroyLane');
    await expect.poll(() => running('wayvnc')).toBeUndefined();
  });

  thorough('stop leaves none of its programs', async () => {
    await (await view((await (await laneAt('/')).call('showBrowser')).url)).find(GREEN);
    const pids = ['sway', 'wayvnc'].map((name) => running(name).pid);
    await pillion.cli('stop', '--force');
    expect(pids.filter(isAlive)).toEqual([]);
    await expect.poll(() => processesOf(pillion.folder)).toEqual([]);
  });

  thorough('if it cannot start, Xvnc is used, and the doctor says why', async () => {
    fs.writeFileSync(path.join(pillion.folder, 'sway'), '#!/bin/sh\necho no renderer; exit 1\n', { mode: 0o755 });
    pillion.env.PATH = `${pillion.folder}:${process.env.PATH}`;
    const { stdout, exitCode } = await pillion.cli('doctor');
    expect(stdout).toMatch(
      /warn +display +xvnc, because sway exited with code 1.*no renderer.*\n +fix: reinstall sway/,
    );
    expect(exitCode).toBe(0);
  });
});

test.runIf(process.getuid() === 0)('root is told that sway refuses to run', async () => {
  const pillion = makePillion({ PILLION_DISPLAY: 'sway' }, { ordinary: false });
  onTestFinished(pillion.end);
  const { line } = await failure((await (await pillion.connect()).lane()).text('observe'));
  expect(line).toMatch(/^\[DISPLAY_FAILED\] sway refuses to run as root.* -- .*PILLION_DISPLAY=xvnc/);
});
