import { expect, test } from 'vitest';
import { BLUE, describeViewer, GREEN, PHONE, patch, RED, YELLOW } from '../../../../../support/handoffs.js';
import { thorough } from '../../../../../support/thorough.js';

const pages = {
  '/': `<meta name="viewport" content="width=device-width">
    <input type="email" ${patch(YELLOW)} oninput="report(value)">
    <button ${patch(RED)} onpointerdown="window.by = event.pointerType" onclick="report(by + ' ' + innerWidth)"></button>
    <select ${patch(BLUE)} onchange="report(value)"><option>one<option>two</select>
    <div style="height: 3000px; margin-top: 300px; background: ${GREEN}"></div>`,
};

// A phone gets a screencast even on a display that has VNC.
describeViewer(pages, ({ on, handOver, lastReport }) => {
  async function handOverToPhone() {
    const { viewer } = await handOver('/', { device: PHONE });
    const { page } = viewer;
    const tap = async (colour) => page.touchscreen.tap(...(await viewer.find(colour)));
    return { viewer, page, tap, phone: await page.context().newCDPSession(page) };
  }

  on({ xvnc: test })('a tap brings up the keyboard that suits a field, and a tap elsewhere puts it away', async () => {
    const { viewer, page, tap, phone } = await handOverToPhone();
    const keyboardMode = () => expect.poll(() => page.evaluate(() => document.activeElement.inputMode));
    await tap(YELLOW);
    await keyboardMode().toBe('email');
    // An on-screen keyboard composes words and deletes characters. It presses no keys.
    await phone.send('Input.imeSetComposition', { text: 'zo', selectionStart: 2, selectionEnd: 2 });
    for (const text of ['zoë', '@', 'x']) await phone.send('Input.insertText', { text });
    await page.evaluate(() => document.execCommand('delete'));
    await lastReport().toBe('zoë@');

    await tap(RED);
    await lastReport().toBe(`touch ${(await viewer.screen.boundingBox()).width}`);
    await keyboardMode().toBe('none');
    expect(viewer.problems).toEqual([]);
  });

  on({ xvnc: thorough })('a phone chooses from a list', async () => {
    const { viewer, tap } = await handOverToPhone();
    await tap(BLUE);
    await viewer.question.getByRole('listbox').selectOption('two');
    await lastReport().toBe('two');
  });

  on({ xvnc: thorough })("a swipe scrolls the page, and the viewer keeps the phone's width", async () => {
    const { viewer, page, phone } = await handOverToPhone();
    await viewer.find(YELLOW);
    expect(await viewer.shows(GREEN)).toBe(false);
    const touch = (type, y) => phone.send('Input.dispatchTouchEvent', { type, touchPoints: y ? [{ x: 350, y }] : [] });
    await touch('touchStart', 640);
    for (const y of [600, 450, 300]) await touch('touchMove', y);
    await touch('touchEnd');
    await viewer.find(GREEN);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
    expect(viewer.problems).toEqual([]);
  });
});
