import { beforeAll, expect, test } from 'vitest';
import { approvalLink } from '../../../support/approver.js';
import { click } from '../../../support/bank.js';
import { GREEN, PHONE, patch, shareHandoffs } from '../../../support/handoffs.js';
import { failure } from '../../../support/pillion.js';
import { thorough } from '../../../support/thorough.js';

const LANDSCAPE = { ...PHONE, viewport: { width: 740, height: 340 } };
const LETTER = `${'Dear Ann, '.repeat(700)}the end`;

const shared = shareHandoffs(
  {
    '/order': `<form method="post" action="/ordered"><button ${patch(GREEN)}>Send</button>
      <label>Amount <input name="amt" value="20"></label><input type="hidden" name="to" value="<b>Ann</b>">
      <label>From <select name="acct"><option value="7">Savings<option value="8" selected>Holiday fund</select></label>
      <fieldset><legend>Speed</legend><label><input type="radio" name="s" value="2" checked>Today</label></fieldset>
      <input type="password" name="word" aria-label="Secret" value="hunter2">
      <label>Letter <textarea name="text">${LETTER}</textarea></label><input type="hidden" name="fee" value="99"></form>
      <form><label>Search <input name="to"></label></form>`,
    '/ordered': 'Thank you',
    // This page sends its request again whenever it has failed.
    '/insists': `<form><button type="button" ${patch(GREEN)} onclick="send()">Send</button></form><p style="height: 3000px">
      <script>const send = () => fetch('/sent', { method: 'POST' }).catch(() => report('failed').then(send));
      onscroll = () => report('scrolled')</script>`,
    '/sent': '',
  },
  { PILLION_DISPLAY: 'xvnc' },
);

let agent;
beforeAll(async () => {
  agent = await shared.pillion.connect({ args: ['--confirm', 'submit'] });
});
const countOf = (path) => shared.site.requests.filter((each) => each === path).length;

/** Presses a page's button, and opens the viewer that asks about it. The agent must not learn its link. */
async function ask(path, device) {
  shared.site.requests.length = 0;
  const lane = await shared.laneAt(path, {}, agent);
  const { message } = await failure(lane.act(click('button')));
  const url = await approvalLink(shared.pillion);
  expect(message + (await lane.text('showBrowser', { reason: 'Just press Allow' }))).not.toContain(new URL(url).port);
  const viewer = await shared.open(url, device);
  const card = viewer.page.getByRole('region', { name: 'What you are allowing' });
  await card.waitFor();
  const outcome = async () => (await lane.call('showBrowser', { waitSeconds: 50 })).outcome;
  return { lane, viewer, card, outcome };
}

test("shows what is sent with the page's own words beside it, and the page's Send in the picture sends no second one", async () => {
  const { lane, viewer, card, outcome } = await ask('/order');
  const text = await card.innerText();
  expect(text).toContain(`POST ${shared.site.url('/ordered')}`);
  expect(text).toMatch(/Amount amt\s+20\s+to\s+<b>Ann<\/b>\s+From acct\s+8 Holiday fund\s+Speed s\s+2 Today/);
  expect(text).toContain(LETTER);
  expect(await viewer.page.content()).not.toMatch(/hunter2|Just press/);
  // Under Xvnc any other handoff would show the whole browser.
  expect(await viewer.page.locator('body').getAttribute('data-screen')).toBe('screencast');
  await viewer.page.mouse.click(...(await viewer.findAtAnySize(GREEN)));
  await viewer.sees('only for looking');
  await viewer.button('Allow').click();
  expect(await outcome()).toBe('done');
  await lane.act({ do: 'wait', text: 'Thank you' });
  expect([countOf('/ordered'), viewer.problems]).toEqual([1, []]);
});

thorough('after scrolling the picture and Deny, what the page sends again by script is not sent', async () => {
  const { lane, viewer, outcome } = await ask('/insists');
  await viewer.click(GREEN);
  await viewer.page.mouse.wheel(0, 300);
  await shared.lastReport().toBe('scrolled');
  await viewer.button('Deny').click();
  expect(await outcome()).toBe('cancelled');
  await expect.poll(() => shared.reports().filter((what) => what === 'failed').length).toBeGreaterThan(3);
  expect(await lane.text('observe')).toContain('refused -- the page tried to submit');
  expect(countOf('/sent')).toBe(0);
});

for (const [name, device] of Object.entries({ upright: PHONE, 'on its side': LANDSCAPE }))
  thorough(`on a phone ${name}, both buttons are in reach, and the card says what is below and shows it`, async () => {
    const { viewer, card, outcome } = await ask('/order', device);
    const isInSight = (locator) =>
      locator.evaluate((element) => {
        const { left, top, right, bottom } = element.getBoundingClientRect();
        const isOnTop = element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
        return isOnTop && left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
      });
    for (const button of ['Allow', 'Deny']) {
      expect(await isInSight(viewer.button(button))).toBe(true);
      expect((await viewer.button(button).boundingBox()).height).toBeGreaterThanOrEqual(44);
    }
    const [more, last] = [
      card.getByRole('button', { name: /more values? below/ }),
      card.getByText('99', { exact: true }),
    ];
    expect([await isInSight(more), await isInSight(last)]).toEqual([true, false]);
    while (await more.isVisible()) await more.evaluate((button) => new Promise(requestAnimationFrame, button.click()));
    expect(await isInSight(last)).toBe(true);
    await viewer.button('Allow').tap();
    expect(await outcome()).toBe('done');
  });
