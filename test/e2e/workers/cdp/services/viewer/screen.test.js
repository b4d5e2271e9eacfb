import { expect, test } from 'vitest';
import { findProgram } from '../../../../../../src/actors/processes/find-program.ts';
import { describeViewer, field, patch, RED, YELLOW } from '../../../../../support/handoffs.js';
import { thorough } from '../../../../../support/thorough.js';

const SCREEN = `innerWidth + 'x' + innerHeight + '@' + devicePixelRatio`;
/** The height depends on which of Chrome's bars were up when the tab opened. */
const USUAL = expect.stringMatching(/^1280x[6-8]\d\d@1$/);
/** How far the middle of a page's first patch is from its left edge, in CSS pixels. */
const PATCH_MIDDLE = 158;

const pages = {
  '/size': `<button ${patch(YELLOW)} onclick="report(innerWidth + '@' + devicePixelRatio)"></button>`,
  '/busy': `<button ${patch(YELLOW)} onclick="report('yellow')"></button><button ${patch(RED)} onclick="report('red')"></button>
    <script>
      function block() {
        const request = new XMLHttpRequest();
        request.open('GET', '/held', false);
        request.send();
      }
    </script>`,
  '/field': field(YELLOW),
  '/film': `<button ${patch(YELLOW)} onclick="requestFullscreen()"></button>
    <script>document.onfullscreenchange = () => report(document.fullscreenElement ? 'full' : 'window')</script>`,
};

describeViewer(pages, ({ on, onVnc, onScreencast, display, shared, callPerson, handOver, value, lastReport }) => {
  const screenOf = (lane) => value(lane, SCREEN);

  on({ headless: thorough, xvnc: thorough })(
    "the screen takes the viewer's size and density and gives them back, and other lanes keep theirs",
    async () => {
      const [lane, ...others] = await Promise.all(
        // A read-only lane's `evaluate` is no gesture, so the viewer still starts with VNC.
        [{}, { readOnly: true }, { readOnly: true, isolated: true }].map((args) => shared.laneAt('/size', args)),
      );
      const theirs = await Promise.all(others.map(screenOf));
      const density = display === 'xvnc' && !findProgram('xsettingsd') ? 1 : 2;
      const viewer = await callPerson(lane, { viewport: { width: 700, height: 520 }, deviceScaleFactor: density });
      const expectSharpPicture = async () => {
        const { x, width } = await viewer.screen.boundingBox();
        await expect.poll(async () => (await viewer.pixels())[0]).toBe(width * density);
        await expect.poll(async () => Math.abs((await viewer.find(YELLOW))[0] - x - PATCH_MIDDLE)).toBeLessThan(4);
        return width;
      };
      const expectFittedPage = async () => {
        const width = await expectSharpPicture();
        await viewer.click(YELLOW);
        await lastReport().toBe(`${width}@${density}`);
      };
      await viewer.screen.waitFor();
      await expectFittedPage();
      expect(await viewer.page.getAttribute('body', 'data-screen')).toBe(display === 'headless' ? 'screencast' : 'vnc');
      // A screencast's frames race each resize. A click would cause a fresh frame, so these resizes get none.
      for (const width of display === 'headless' ? [820, 700, 820, 700, 820] : [820]) {
        await viewer.page.setViewportSize({ width, height: width === 700 ? 520 : 480 });
        await expectSharpPicture();
      }
      await expectFittedPage();

      const late = await shared.laneAt('/size');
      expect(await Promise.all([late, ...others].map(screenOf))).toEqual([USUAL, ...theirs]);
      await viewer.finish();
      await expect.poll(() => Promise.all([lane, late, ...others].map(screenOf))).toEqual([USUAL, USUAL, ...theirs]);
    },
  );

  onScreencast({ headless: test })('a click on the picture of a page that is too busy to resize hits', async () => {
    const lane = await shared.laneAt('/busy');
    const held = shared.site.hold('/held');
    await value(lane, 'void setTimeout(block, 200)');
    const response = await held;
    const viewer = await callPerson(lane);
    await viewer.findAtAnySize(RED);
    // This wait gives Chrome time to send a frame at the viewer's size, which no event rules out.
    await lane.call('showBrowser', { waitSeconds: 1 });
    await viewer.page.mouse.click(...(await viewer.findAtAnySize(RED)));
    response.end();
    await lastReport().toBeDefined();
    expect(shared.reports()).toEqual(['red']);
  });

  onVnc({ sway: thorough })('a display that gives no picture gives way to a screencast', async () => {
    const { viewer } = await handOver('/field');
    await viewer.page.routeWebSocket(/vnc$/, () => {});
    await viewer.page.clock.install();
    await viewer.page.reload();
    await viewer.sees('Opening the browser');
    await viewer.page.clock.runFor(15_000);
    await viewer.page.locator('[data-screen=screencast]').waitFor();
    await viewer.find(YELLOW);
  });

  on({ xvnc: thorough })('a page that fills the screen is put back in its window', async () => {
    const lane = await shared.laneAt('/film');
    // Only the tab in front may fill the screen.
    await lane.call('showBrowser');
    await lane.text('act', { steps: [{ do: 'click', selector: 'button' }] });
    await lastReport().toBe('full');
    const viewer = await callPerson(lane);
    await lastReport().toBe('window');
    await viewer.find(YELLOW);
  });
});
