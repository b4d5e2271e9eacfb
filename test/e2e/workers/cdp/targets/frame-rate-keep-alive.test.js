import { expect, test } from 'vitest';
import { openPage } from '../../../../support/pages.js';
import { ownPillion, sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({ '/blank': '<p>0</p>' });

// Chrome gives a background tab one frame a second, at which rate 40 frames would not fit in 20 s.
const draws = `new Promise((resolve) => {
  let frames = 0;
  const draw = () => ((document.body.textContent = ++frames) < 40 ? requestAnimationFrame(draw) : resolve(true));
  setTimeout(resolve, 20000, false);
  draw();
})`;

test('a background tab draws at full speed, also after a navigation to another site', async () => {
  const page = await openPage(shared, '<p>0</p>');
  expect(await page.evaluate(draws)).toBe(true);
  await page.text('navigate', { url: page.url.replace('127.0.0.1', 'localhost') });
  expect(await page.evaluate(draws)).toBe(true);
});

// The tab must be the only one in its browser, so this test has a Pillion of its own.
thorough.for([
  ["the profile's", false],
  ['an isolated', true],
])(
  'a headless tab in %s context draws at full speed alone, behind a popup and after that closes',
  async ([, isolated]) => {
    const lane = await (await ownPillion({ PILLION_DISPLAY: 'headless' }).connect()).lane({ isolated });
    const [, tab] = (await lane.open(shared.site.url('/blank'))).split(' ');
    const evaluate = async (expression) => (await lane.call('evaluate', { tab, expression })).returned;
    for (const before of ['0', 'void (popup = open("/blank"))', 'popup.close()']) {
      await evaluate(before);
      expect(await evaluate(draws), before).toBe(true);
    }
  },
);
