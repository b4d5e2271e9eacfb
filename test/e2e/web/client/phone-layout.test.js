import { expect, test } from 'vitest';
import { BLUE, PHONE, patch, shareHandoffs, YELLOW } from '../../../support/handoffs.js';
import { thorough } from '../../../support/thorough.js';

const LANDSCAPE = { ...PHONE, viewport: { width: 760, height: 340 } };
const REASON = `Please sign in to the bank, and ${'then choose the joint account, '.repeat(6)}but pay nothing.`;

const shared = shareHandoffs({
  '/': `<meta name="viewport" content="width=device-width"><title>Sign in</title>
    <input ${patch(YELLOW)} oninput="report('name ' + value)">
    <input type="password" ${patch(BLUE)} oninput="report('password ' + value)">`,
});

async function handOver(device) {
  const lane = await shared.laneAt('/', { label: 'Statements' });
  const viewer = await shared.open((await lane.call('showBrowser', { reason: REASON })).url, device);
  await viewer.find(YELLOW);
  return viewer;
}

thorough.for([
  ['upright', PHONE, 0.6],
  ['on its side', LANDSCAPE, 0.95],
])('a phone %s has room for the page, buttons for a finger, and all of the reason', async ([, device, share]) => {
  const viewer = await handOver(device);
  const { width, height } = device.viewport;
  expect((await viewer.screen.boundingBox()).height).toBeGreaterThan(height * share);
  for (const button of await viewer.page.getByRole('button').all()) {
    const box = await button.boundingBox();
    expect(Math.min(box.width, box.height)).toBeGreaterThanOrEqual(44);
    expect([box.x + box.width <= width, box.y + box.height <= height]).toEqual([true, true]);
  }
  const isCut = () => viewer.page.locator('h1').evaluate((reason) => reason.scrollHeight > reason.clientHeight + 1);
  expect(await isCut()).toBe(true);
  await viewer.button('More').tap();
  expect(await isCut()).toBe(false);
  await viewer.button('Less').tap();
  expect(await isCut()).toBe(true);
});

test("a password is typed in a password field, whose words a phone's keyboard does not learn", async () => {
  const viewer = await handOver(PHONE);
  const { page } = viewer;
  const fieldType = () => expect.poll(() => page.evaluate(() => document.activeElement.type));
  await page.touchscreen.tap(...(await viewer.find(BLUE)));
  await fieldType().toBe('password');
  await viewer.button('Keyboard').tap();
  await fieldType().toBe('password');
  for (const text of ['s', 'é', 'cret']) await page.keyboard.insertText(text);
  await page.evaluate(() => document.execCommand('delete'));
  await shared.lastReport().toBe('password sécre');

  await page.touchscreen.tap(...(await viewer.find(YELLOW)));
  await fieldType().toBe('textarea');
  await page.keyboard.insertText('ann');
  await shared.lastReport().toBe('name ann');
});
