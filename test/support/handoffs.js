import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchPerson } from './chromium.js';
import { openViewer } from './person.js';
import { makePillion } from './pillion.js';
import { startSite } from './site.js';
import { THOROUGH } from './thorough.js';

const LAPTOP = { viewport: { width: 880, height: 760 } };

export const [YELLOW, GREEN, RED, BLUE] = ['#ffe000', '#00c800', '#e00000', '#0000e0'];
export const patch = (colour) =>
  `style="display: block; width: 300px; height: 120px; border: 0; background: ${colour}"`;
export const field = (colour) => `<textarea ${patch(colour)} oninput="tell(value)"></textarea>`;
export const PHONE = { viewport: { width: 390, height: 760 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

/** No script may look while the person has control, so each page can `tell` what happens to it. */
const TELL = `<script>
  var tell = (what) => fetch('/told?' + new URLSearchParams({ at: performance.timeOrigin + performance.now(), n: ++tell.n, what }));
  tell.n = 0;
</script>`;

/** Declares each suite's tests on one display. They share a site, the person's browser and a Pillion. */
export function onDisplay(display, suites) {
  const rig = { told: [] };
  const pillion = makePillion({ PILLION_DISPLAY: display });
  let reports = [];
  const hear = (request, response) => {
    reports.push(Object.fromEntries(new URL(request.url, 'http://site').searchParams));
    rig.told = reports.sort((a, b) => a.at - b.at || a.n - b.n).map(({ what }) => what);
    response.end();
  };
  beforeAll(async () => {
    const pages = suites.flatMap(({ pages }) => Object.entries(pages));
    const telling = pages.map(([path, page]) => [path, typeof page === 'string' ? TELL + page : page]);
    [rig.person, rig.site, rig.agent] = await Promise.all([
      launchPerson(),
      startSite({ ...Object.fromEntries(telling), '/told': hear }),
      pillion.connect(),
    ]);
  });
  afterEach(async ({ task }) => {
    if (task.result.state === 'fail') await photograph(rig.person, task).finally(() => printLogs(pillion));
    await Promise.all(rig.person.contexts().map((context) => context.close()));
    [reports, rig.told] = [[], []];
  });
  afterAll(() => Promise.all([pillion.end(), rig.person.close()]).finally(rig.site.close));

  rig.lane = async (options) => {
    const lane = await rig.agent.lane(options);
    onTestFinished(() => Promise.allSettled([lane.call('destroyLane')]));
    return lane;
  };
  rig.laneAt = async (path, options) => {
    const lane = await rig.lane(options);
    await lane.open(rig.site.url(path));
    return lane;
  };
  rig.value = async (lane, expression) => (await lane.call('evaluate', { expression })).returned;
  const open = (url, device = LAPTOP) => openViewer(rig.person, url, device);
  /** Calls for the person, who opens the viewer on `device`. */
  const callPerson = async (lane, device) => open((await lane.call('showBrowser')).url, device);
  const handOver = async (path, { device, ...options } = {}) => {
    const lane = await rig.laneAt(path, options);
    return { lane, viewer: await callPerson(lane, device) };
  };
  const show = async () => open((await pillion.cli('show')).stdout);
  const lastTold = () => expect.poll(() => rig.told.at(-1));
  /** To save time, some tests run only where the display matters to them, unless the run is thorough. */
  const on = (...displays) => (displays.includes(display) || THOROUGH ? test : () => {});
  for (const { declare } of suites) {
    declare({ on, display, vnc: display !== 'headless', pillion, rig, callPerson, handOver, show, lastTold });
  }
}

function printLogs({ env }) {
  for (const name of ['supervisor', 'wayvnc', 'sway']) {
    const file = path.join(env.PILLION_STATE, 'logs', `${name}.log`);
    if (fs.existsSync(file)) console.error(`${name}: ${fs.readFileSync(file, 'utf8').slice(-1500)}`);
  }
}

/** Keeps what the person saw when a test failed. */
async function photograph(person, { id }) {
  for (const [index, page] of person
    .contexts()
    .flatMap((context) => context.pages())
    .entries()) {
    const file = path.join(os.tmpdir(), `pillion-failed-${id}-${index}.png`);
    await page.screenshot({ path: file, timeout: 5000 });
    console.error(`the person saw ${file}`);
  }
}
