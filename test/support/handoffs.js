import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, afterEach, describe, expect, onTestFinished, test } from 'vitest';
import { lackOf } from '../../src/actors/display/programs.ts';
import { launchPerson } from './chromium.js';
import { openViewer } from './person.js';
import { sharePillion } from './shared.js';
import { secondDisplay } from './thorough.js';

export const LAPTOP = { viewport: { width: 880, height: 760 } };
export const PHONE = { viewport: { width: 390, height: 760 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

// The person finds their way in the viewer's picture by patches of these colours.
export const [YELLOW, GREEN, RED, BLUE] = ['#ffe000', '#00c800', '#e00000', '#0000e0'];
export const patch = (colour) =>
  `style="display: block; width: 300px; height: 120px; border: 0; background: ${colour}"`;
export const field = (colour) => `<textarea ${patch(colour)} oninput="report(value)"></textarea>`;

/** No tool may look at a page while the person has control, so each page calls `report` with what happens to it. */
const REPORT_SCRIPT = `<script>
  var report = (what) => fetch('/report?' + new URLSearchParams({ at: performance.timeOrigin + performance.now(), n: ++report.n, what }));
  report.n = 0;
</script>`;

/** `sharePillion`, with a second browser for the person. It is started when a test first opens a viewer. */
export function shareHandoffs(pages = {}, settings = {}, options = {}) {
  let received = [];
  let person;
  const reporting = Object.entries(pages).map(([path, page]) => [
    path,
    typeof page === 'string' ? REPORT_SCRIPT + page : page,
  ]);
  const receive = (request, response) => {
    received.push(Object.fromEntries(new URL(request.url, 'http://site').searchParams));
    response.end();
  };
  const shared = sharePillion({ ...Object.fromEntries(reporting), '/report': receive }, settings, options);
  afterEach(async ({ task }) => {
    const contexts = (await person)?.contexts() ?? [];
    if (task.result.state === 'fail') await saveScreenshots(contexts, task).finally(() => printLogs(shared.pillion));
    await Promise.all(contexts.map((context) => context.close()));
    received = [];
  });
  afterAll(async () => (await person)?.close());

  /** What the pages have reported, in the order in which it happened. */
  const reports = () => received.sort((a, b) => a.at - b.at || a.n - b.n).map(({ what }) => what);
  const open = async (url, device = LAPTOP) => {
    person ??= launchPerson();
    return openViewer(await person, url, device);
  };
  /** Starts a handoff, and opens its viewer on `device`. */
  const callPerson = async (lane, device) => open((await lane.call('showBrowser')).url, device);
  return Object.assign(shared, {
    reports,
    lastReport: () => expect.poll(() => reports().at(-1)),
    value: async (lane, expression) => (await lane.call('evaluate', { expression })).returned,
    open,
    callPerson,
    async handOver(path, { device, ...options } = {}) {
      const lane = await shared.laneAt(path, options);
      return { lane, viewer: await callPerson(lane, device) };
    },
    /** Runs `pillion show`, and opens its viewer. The claim, and the tabs that the person opens, end with the test. */
    async show() {
      onTestFinished(async () => {
        if ((await shared.pillion.status()).claims > 0) await shared.pillion.cli('hide');
        await shared.agent.inLane('orphan').text('destroyLane');
      });
      return open((await shared.pillion.cli('show')).stdout);
    },
  });
}

/**
 * Declares the same tests for each display. A test names its tier on the displays that matter to it, as in
 * `on({ headless: test, xvnc: thorough })(title, body)`, and is a `secondDisplay` test on the others. `onVnc` and
 * `onScreencast` do the same for a test that makes sense with only that kind of screen.
 */
export function describeViewer(pages, declare, options) {
  for (const display of ['headless', 'xvnc', 'sway']) {
    describe.skipIf(display === 'sway' && lackOf('sway'))(`under ${display}`, () => {
      const shared = shareHandoffs(pages, { PILLION_DISPLAY: display }, options);
      const vnc = display !== 'headless';
      const on = (tiers) => tiers[display] ?? secondDisplay;
      const never = () => test.skip;
      declare({ ...shared, shared, display, vnc, on, onVnc: vnc ? on : never, onScreencast: vnc ? never : on });
    });
  }
}

function printLogs({ env }) {
  for (const name of ['supervisor', 'wayvnc', 'sway']) {
    const file = path.join(env.PILLION_STATE, 'logs', `${name}.log`);
    if (fs.existsSync(file)) console.error(`${name}: ${fs.readFileSync(file, 'utf8').slice(-1500)}`);
  }
}

/** Saves what the person saw when a test failed. */
async function saveScreenshots(contexts, { id }) {
  for (const [index, page] of contexts.flatMap((context) => context.pages()).entries()) {
    const file = path.join(os.tmpdir(), `pillion-failed-${id}-${index}.png`);
    await page.screenshot({ path: file, timeout: 5000 });
    console.error(`the person saw ${file}`);
  }
}
