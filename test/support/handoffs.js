import os from 'node:os';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished } from 'vitest';
import { launchPerson } from './chromium.js';
import { openViewer } from './person.js';
import { makePillion } from './pillion.js';
import { startSite } from './site.js';

const DISPLAYS = ['xvnc', 'headless'];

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

/** Declares the same tests for each display. They share a site, the person's browser, and a Pillion for each display. */
export function onEachDisplay(pages, declare) {
  const rig = { told: [] };
  let reports = [];
  const hear = (request, response) => {
    reports.push(Object.fromEntries(new URL(request.url, 'http://site').searchParams));
    rig.told = reports.sort((a, b) => a.at - b.at || a.n - b.n).map(({ what }) => what);
    response.end();
  };
  beforeAll(async () => {
    const telling = Object.entries(pages).map(([path, page]) => [path, typeof page === 'string' ? TELL + page : page]);
    [rig.person, rig.site] = await Promise.all([
      launchPerson(),
      startSite({ ...Object.fromEntries(telling), '/told': hear }),
    ]);
  });
  afterEach(async ({ task }) => {
    if (task.result.state === 'fail') await photograph(rig.person, task);
    await Promise.all(rig.person.contexts().map((context) => context.close()));
    [reports, rig.told] = [[], []];
  });
  afterAll(() => rig.person.close().finally(rig.site.close));

  rig.lane = async (options) => {
    const lane = await rig.agent.lane(options);
    onTestFinished(() => Promise.allSettled([lane.call('destroyLane')]));
    return lane;
  };
  /** Calls for the person, who opens the viewer on `device`. */
  const callPerson = async (lane, device) => openViewer(rig.person, (await lane.call('showBrowser')).url, device);
  const handOver = async (path, { device, ...options } = {}) => {
    const lane = await rig.lane(options);
    await lane.text('navigate', { url: rig.site.url(path) });
    return { lane, viewer: await callPerson(lane, device) };
  };

  describe.for(DISPLAYS)('on %s', (display) => {
    const pillion = makePillion({ PILLION_DISPLAY: display });
    beforeAll(async () => {
      rig.agent = await pillion.connect();
    });
    afterAll(() => pillion.end());
    declare({
      display,
      vnc: display !== 'headless',
      pillion,
      rig,
      callPerson,
      handOver,
      show: async () => openViewer(rig.person, (await pillion.cli('show')).stdout),
      lastTold: () => expect.poll(() => rig.told.at(-1)),
    });
  });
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
