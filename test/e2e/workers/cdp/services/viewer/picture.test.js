import { expect, test } from 'vitest';
import { BLUE, describeViewer, GREEN, PHONE, patch, RED, YELLOW } from '../../../../../support/handoffs.js';
import { click } from '../../../../../support/input.js';
import { respond } from '../../../../../support/pages.js';
import { thorough } from '../../../../../support/thorough.js';

const FITS_PHONE = '<meta name="viewport" content="width=device-width">';
const picker = (id, colour) => `<button ${patch(colour)} onclick="setTimeout(() => ${id}.showPicker(), 300)"></button>`;

const pages = {
  '/leave': `<a ${patch(YELLOW)} onclick="location = '//localhost:' + location.port + '/late'"></a>
    <a ${patch(BLUE)} onclick="window.open('//localhost:' + location.port + '/late')"></a>`,
  '/late': `<link rel="stylesheet" href="/late.css"><p ${patch(GREEN)}>`,
  '/green': `<p ${patch(GREEN)}>`,
  '/pickers': `${picker('day', YELLOW)}${picker('size', BLUE)}${picker('tint', RED)}
    <input id="day" type="date" style="width: 0; opacity: 0" onchange="report(value)">
    <select id="size" onchange="report(value)"><option>small<option>large</select>
    <input id="tint" type="color" onchange="report(value)">`,
  '/download': `<a ${patch(YELLOW)} href="/statement"></a>`,
  '/statement': respond('paid', { headers: { 'content-disposition': 'attachment; filename=March.txt' } }),
  '/print': `<title>Invoice</title><button ${patch(YELLOW)} onclick="print()"></button>
    <button id="next" ${patch(RED)} onclick="report('next')"></button>`,
  '/popup': `<title>Shop</title><button ${patch(YELLOW)} onclick="window.open('//localhost:' + location.port + '/tall', '', 'width=400,height=2000,top=0,left=400')"></button>
    <p ${patch(RED)}>`,
  '/tall': `<p ${patch(GREEN)}><script>setInterval(() => report([screenY, screenY + outerHeight - screen.height]), 200)</script>`,
  '/taps': `${FITS_PHONE}<button ${patch(YELLOW)} onclick="report('tap')"></button>`,
  '/zoom': `${FITS_PHONE}<div style="height: 3000px"><p style="position: absolute; margin: 0; left: 230px; top: 280px; width: 40px; height: 40px; background: ${RED}" onclick="report(visualViewport.scale.toFixed(1))">`,
};

describeViewer(pages, ({ on, onVnc, onScreencast, shared, handOver, lastReport, reports }) => {
  for (const [way, colour] of Object.entries({ link: YELLOW, popup: BLUE })) {
    onScreencast({ headless: test })(`the old page is not shown under the name of a ${way}'s site`, async () => {
      const stylesheet = shared.site.hold('/late.css');
      const { viewer } = await handOver('/leave');
      await viewer.click(colour);
      await expect.poll(viewer.origin).toBe(shared.site.url('', 'localhost'));
      expect(await viewer.shows(YELLOW)).toBe(false);
      (await stylesheet).end();
      await viewer.find(GREEN);
    });
  }

  on({ headless: test, xvnc: thorough })('a picker that the page opens by showPicker() appears', async () => {
    const { viewer } = await handOver('/pickers', { device: { viewport: { width: 480, height: 760 } } });
    for (const [colour, value] of [
      [YELLOW, '2026-03-14'],
      [RED, '#112233'],
    ]) {
      await viewer.click(colour);
      await viewer.question.getByLabel('Choose a value').fill(value);
      await viewer.button('OK').click();
      await lastReport().toBe(value);
    }
    await viewer.click(BLUE);
    await viewer.question.getByRole('option', { name: 'large' }).click();
    await lastReport().toBe('large');
  });

  on({ headless: test })('a download is announced, and reaches the agent', async () => {
    const { lane, viewer } = await handOver('/download');
    await viewer.click(YELLOW);
    await viewer.sees('Downloaded “March.txt” for the agent');
    await viewer.finish();
    expect(await lane.text('observe')).toContain('March.txt');
  });

  onVnc({ xvnc: thorough })('a print preview that the person leaves open is closed for the agent', async () => {
    const { lane, viewer } = await handOver('/print');
    await viewer.click(YELLOW);
    await expect.poll(() => viewer.shows(RED)).toBe(false);
    await viewer.finish();
    await lane.act(click('#next'));
    await lastReport().toBe('next');
  });

  on({ headless: thorough, xvnc: thorough })(
    'a screencast says that it cannot print, and the page takes input',
    async () => {
      const { viewer } = await handOver('/print', { device: { viewport: { width: 480, height: 760 } } });
      await viewer.click(YELLOW);
      await viewer.sees('The page asked to print');
      await expect.poll(() => viewer.click(RED).then(reports)).toContain('next');
    },
  );

  onVnc({ xvnc: thorough })(
    'a popup and its title bar are in the picture, and the window in use is the one named',
    async () => {
      const { viewer } = await handOver('/popup');
      await viewer.find(YELLOW);
      expect(await viewer.page.getByRole('button', { name: 'Shop', disabled: false }).count()).toBe(0);
      await viewer.click(YELLOW);
      await viewer.find(GREEN);
      await expect.poll(viewer.origin).toBe(shared.site.url('', 'localhost'));
      // Its top is below the cropped row of tabs and a title bar, and its bottom is not past the screen's.
      await lastReport().toSatisfy((report = '') => {
        const [top, overhang] = report.split(',').map(Number);
        return top >= 60 && overhang <= 0;
      });
      await viewer.click(RED);
      await expect.poll(() => viewer.shows(GREEN)).toBe(false);
      await expect.poll(viewer.origin).toBe(shared.site.url(''));
    },
  );

  onVnc({ xvnc: thorough })(
    "under pillion show, an agent's tab that is chosen in Chrome is the one named",
    async () => {
      const lane = await shared.lane();
      await lane.open(shared.site.url('/green', 'localhost'));
      const viewer = await shared.show();
      await viewer.screen.waitFor();
      await viewer.page.locator('[data-showing=picture]').waitFor();
      await viewer.screen.click();
      await viewer.page.keyboard.press('Control+Shift+Tab');
      await viewer.find(GREEN);
      await expect.poll(viewer.origin).toBe(shared.site.url('', 'localhost'));
    },
  );

  onVnc({ xvnc: thorough })('after Ctrl+W, both are told that the tab was closed', async () => {
    const { lane, viewer } = await handOver('/popup');
    await viewer.click(RED);
    await viewer.page.keyboard.press('Control+w');
    await viewer.sees('The tab was closed');
    const hint = expect.stringContaining('last tab was closed');
    expect(await lane.call('showBrowser')).toMatchObject({ outcome: 'closed', cause: 'tabClosed', hint });
  });

  on({ headless: thorough, xvnc: thorough })('no tap is lost while the viewer changes its height', async () => {
    const { viewer } = await handOver('/taps', { device: PHONE });
    const { page } = viewer;
    await viewer.findAtAnySize(YELLOW);
    const phone = await page.context().newCDPSession(page);
    // The viewer asks for its new size after 100 ms, so these presses begin before, during and after the resize.
    const delays = [0, 60, 90, 110, 130, 160, 200, 300];
    for (const [index, delay] of delays.entries()) {
      await page.setViewportSize({ width: PHONE.viewport.width, height: index % 2 ? 760 : 700 });
      const [x, y] = await viewer.findAtAnySize(YELLOW);
      await page.evaluate((ms) => new Promise((resolve) => setTimeout(resolve, ms)), delay);
      await Promise.all(
        [[{ x, y }], []].map((touchPoints) =>
          phone.send('Input.dispatchTouchEvent', { type: touchPoints[0] ? 'touchStart' : 'touchEnd', touchPoints }),
        ),
      );
      await expect.poll(reports).toHaveLength(index + 1);
    }
  });

  on({ headless: thorough })('a tap works as soon as the picture is there, and after the phone is turned', async () => {
    const { viewer } = await handOver('/taps', { device: PHONE });
    await viewer.page.touchscreen.tap(...(await viewer.findAtAnySize(YELLOW)));
    await expect.poll(reports).toHaveLength(1);
    await viewer.page.setViewportSize({ width: 760, height: 390 });
    await viewer.page.touchscreen.tap(...(await viewer.find(YELLOW)));
    await expect.poll(reports).toHaveLength(2);
  });

  on({ headless: thorough, xvnc: thorough })('what is between the fingers stays there through a pinch', async () => {
    const { viewer } = await handOver('/zoom', { device: PHONE });
    const { page } = viewer;
    const phone = await page.context().newCDPSession(page);
    const [x, y] = await viewer.find(RED);
    const fingers = (type, apart) =>
      phone.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: apart ? [-1, 1].map((side) => ({ id: side + 1, x, y: y + side * apart })) : [],
      });
    for (const [apart, scale] of [
      [80, '2.0'],
      [60, '3.0'],
    ]) {
      await fingers('touchStart', 40);
      for (const step of [50, apart]) await fingers('touchMove', step);
      await fingers('touchEnd');
      await page.waitForFunction(() => !document.querySelector('canvas').style.scale);
      const [nowX, nowY] = await viewer.find(RED);
      expect(Math.hypot(nowX - x, nowY - y)).toBeLessThan(6);
      await page.touchscreen.tap(x, y);
      await lastReport().toBe(scale);
    }
  });
});
