import { expect, test } from 'vitest';
import { openPage } from '../../../../support/pages.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({
  '/scheme':
    '<p id="out"></p><script>out.append("dark " + matchMedia("(prefers-color-scheme: dark)").matches)</script>',
});

const STATE = '[innerWidth, navigator.maxTouchPoints > 0, navigator.onLine, matchMedia("(hover)").matches]';
const FETCHES = `fetch('/scheme', { cache: 'no-store' }).then(() => true, () => false)`;
const EVERYTHING = [
  { do: 'emulate', width: 400, mobile: true },
  { do: 'emulate', colorScheme: 'dark' },
  { do: 'emulate', offline: true },
];

function open() {
  const frame = `<iframe src="${shared.site.url('/scheme', 'localhost')}"></iframe>`;
  return openPage(shared, `<meta name="viewport" content="width=device-width">${frame}`);
}

test('the settings of several steps add up, and last through a reload, also in a cross-site frame', async () => {
  const page = await open();
  await page.act(...EVERYTHING.slice(0, 2));
  expect(await page.open('reload')).toContain('"dark true"');
  await page.act(EVERYTHING[2]);
  expect(await page.evaluate(STATE)).toEqual([400, true, false, false]);
  expect(await page.evaluate(FETCHES)).toBe(false);
});

thorough("the lane's other tabs are not affected", async () => {
  const page = await open();
  const usual = await page.evaluate(STATE);
  await page.act(...EVERYTHING);
  expect(await page.text('navigate', { url: page.url, tab: 'new' })).toContain('"dark false"');
  expect(await page.evaluate(STATE)).toEqual(usual);
});

thorough('the settings can be undone', async () => {
  const page = await open();
  const usual = await page.evaluate(STATE);
  await page.act(...EVERYTHING);
  await page.act({ do: 'emulate', width: 0, mobile: false, offline: false });
  // Chrome restores the `hover` media feature only for the next document.
  expect((await page.evaluate(STATE)).slice(0, 3)).toEqual(usual.slice(0, 3));
  expect(await page.evaluate(FETCHES)).toBe(true);
  await page.open('reload');
  expect(await page.evaluate(STATE)).toEqual(usual);
});
