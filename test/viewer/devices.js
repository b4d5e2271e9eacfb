import { expect } from 'vitest';
import { findProgram } from '../../src/actors/processes/find-program.ts';
import { BLUE, GREEN, PHONE, patch, RED, YELLOW } from '../support/handoffs.js';

const SCREEN = `innerWidth + 'x' + innerHeight + '@' + devicePixelRatio`;
/** The height depends on which of Chrome's bars were up when the tab opened. */
const USUAL = expect.stringMatching(/^1280x[6-8]\d\d@1$/);

export const pages = {
  '/size': `<button ${patch(YELLOW)} onclick="tell(innerWidth + '@' + devicePixelRatio)"></button>`,
  '/phone': `<meta name="viewport" content="width=device-width">
    <input type="email" ${patch(YELLOW)} oninput="tell(value)">
    <button ${patch(RED)} onpointerdown="window.by = event.pointerType" onclick="tell(by + ' ' + innerWidth)"></button>
    <select ${patch(BLUE)} onchange="tell(value)"><option>one<option>two</select>
    <div style="height: 3000px; margin-top: 300px; background: ${GREEN}"></div>`,
};

export function declare({ on, display, rig, callPerson, handOver, lastTold }) {
  const screenOf = (lane) => rig.value(lane, SCREEN);

  on('xvnc', 'headless')(
    "the screen takes the viewer's size and density and gives them back, and other lanes keep theirs",
    async () => {
      const [lane, ...others] = await Promise.all(
        [false, false, true].map((isolated) => rig.laneAt('/size', { isolated })),
      );
      const theirs = await Promise.all(others.map(screenOf));
      const density = display === 'xvnc' && !findProgram('xsettingsd') ? 1 : 2;
      const viewer = await callPerson(lane, { viewport: { width: 700, height: 520 }, deviceScaleFactor: density });
      const isSharp = async () => {
        const { width } = await viewer.screen.boundingBox();
        await expect.poll(async () => (await viewer.pixels())[0]).toBe(width * density);
        return width;
      };
      const fits = async () => {
        const width = await isSharp();
        await expect.poll(() => viewer.click(YELLOW).then(() => rig.told.at(-1))).toBe(`${width}@${density}`);
      };
      await viewer.screen.waitFor();
      await fits();
      // A screencast's frames race each resize, and no click may come to their aid.
      for (const width of display === 'headless' ? [820, 700, 820, 700, 820] : [820]) {
        await viewer.page.setViewportSize({ width, height: width === 700 ? 520 : 480 });
        await isSharp();
      }
      await fits();

      const late = await rig.laneAt('/size');
      expect(await Promise.all([late, ...others].map(screenOf))).toEqual([USUAL, ...theirs]);
      await viewer.finish();
      await expect.poll(() => Promise.all([lane, late, ...others].map(screenOf))).toEqual([USUAL, USUAL, ...theirs]);
    },
  );

  on('xvnc')('a phone gets a screencast that it can tap, type into and swipe', async () => {
    const { viewer } = await handOver('/phone', { device: PHONE });
    const { page } = viewer;
    const phone = await page.context().newCDPSession(page);
    const tap = async (colour) => page.touchscreen.tap(...(await viewer.find(colour)));
    const keyboardMode = () => expect.poll(() => page.evaluate(() => document.activeElement.inputMode));

    await tap(YELLOW);
    await keyboardMode().toBe('email');
    // An on-screen keyboard composes words and deletes characters. It presses no keys.
    await phone.send('Input.imeSetComposition', { text: 'zo', selectionStart: 2, selectionEnd: 2 });
    for (const text of ['zoë', '@', 'x']) await phone.send('Input.insertText', { text });
    await page.evaluate(() => document.execCommand('delete'));
    await lastTold().toBe('zoë@');

    await tap(RED);
    await lastTold().toBe(`touch ${(await viewer.screen.boundingBox()).width}`);
    await keyboardMode().toBe('none');
    await tap(BLUE);
    await viewer.question.getByRole('listbox').selectOption('two');
    await lastTold().toBe('two');

    expect(await viewer.shows(GREEN)).toBe(false);
    for (const [type, y] of [
      ['touchStart', 640],
      ['touchMove', 600],
      ['touchMove', 450],
      ['touchMove', 300],
      ['touchEnd'],
    ]) {
      await phone.send('Input.dispatchTouchEvent', { type, touchPoints: y ? [{ x: 350, y }] : [] });
    }
    await viewer.find(GREEN);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
    expect(viewer.problems).toEqual([]);
  });
}
