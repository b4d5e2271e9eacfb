import { describe, expect, test } from 'vitest';
import { axeViolations } from '../../../support/axe.js';
import { shareHandoffs } from '../../../support/handoffs.js';
import { describeThorough, thorough } from '../../../support/thorough.js';

const SECRET = 's3cret';
const LABEL = '<img src=x> & "co"';
const pages = { [`/${SECRET}`]: `<title>${SECRET}</title>` };

/** Opens the page of `pillion watch`. `received` is every message that its socket has had. */
async function openControlRoom(shared, options = {}) {
  const url = (await shared.pillion.cli('watch')).stdout;
  const room = await shared.open('about:blank', options);
  const received = [];
  room.page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => received.push(payload)));
  await room.page.goto(url);
  const rows = async (id) =>
    (await room.page.locator(`#${id} > *`).allInnerTexts()).map((row) => row.replace(/\s+/g, ' ').trim());
  const lists = (id, ...patterns) =>
    expect.poll(() => rows(id)).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
  return { ...room, received, rows, lists };
}

describe('with one browser', () => {
  const shared = shareHandoffs(pages);

  test('the control room claims nothing, follows the active lane, and can stay on another', async () => {
    await shared.lane({ label: 'Quiet one' });
    const watcher = await openControlRoom(shared);
    await watcher.lit('handoff.hidden');
    await watcher.sees('The agent’s turn');
    expect(await shared.agent.json('browserStatus')).toMatchObject({ onScreen: false, claims: 0 });
    expect(await watcher.page.locator('[role=application], textarea, #done').count()).toBe(0);

    await (await shared.lane({ label: 'Needs you' })).call('showBrowser');
    await watcher.lit('handoff.shown');
    await watcher.sees('You are called');
    await watcher.button('Quiet one').click();
    await watcher.lit('handoff.hidden');
    await watcher.button('Follow the action').click();
    await watcher.lit('handoff.shown');
    expect(watcher.problems).toEqual([]);
  });

  thorough("it follows a lane's calls and handoff, and is sent nothing that they contain", async () => {
    const room = await openControlRoom(shared);
    const lane = await shared.laneAt(`/${SECRET}`, { label: LABEL });
    const held = shared.site.hold('/held');
    const calls = [
      lane.text('evaluate', { expression: `fetch('/held').then(() => '${SECRET}')` }),
      lane.text('observe'),
    ];
    await room.lists('lanes', /held evaluate running, 0:\d\d, 1 queued$/);
    (await held).end();
    await Promise.all(calls);

    const [{ tab }] = await lane.call('listTabs');
    const { url } = await lane.call('showBrowser', { reason: SECRET });
    await room.lists('handoffs', new RegExp(`"co" [34]:\\d\\d left Waiting for you in ${tab}$`));
    const viewer = await shared.open(url);
    await room.lists('handoffs', /You have control/);
    await viewer.note.fill(SECRET);
    await viewer.button('Cancel').click();
    await room.lists('handoffs', /"co" You cancelled$/);
    await lane.call('destroyLane');
    await room.lists('lanes');
    await room.sees('No agent needs you');

    // A page that opens later is sent the events that it missed, with the label of the lane that has ended.
    await room.page.reload();
    const events = ['ask.call evaluate → working', 'viewer.finished → rehidden', 'ask.destroy → closing'];
    await expect
      .poll(async () => (await room.rows('events')).map((row) => row.slice(9)))
      .toEqual(expect.arrayContaining(events.map((event) => expect.stringContaining(`${LABEL} ${event}`))));
    const received = room.received.join();
    expect(received).toContain('handoff.awaitingClose');
    for (const hidden of [SECRET, shared.site.url(''), lane.id, url.split('/').at(-2)])
      expect(received).not.toContain(hidden);
    expect(room.problems).toEqual([]);
  });

  thorough('it works by keyboard, and keeps the focus while its rows change', async () => {
    const [quiet, needy] = [await shared.lane({ label: 'Quiet' }), await shared.lane({ label: 'Needs you' })];
    await needy.call('showBrowser');
    const room = await openControlRoom(shared);
    const { page } = room;
    await room.lists('lanes', /^Quiet/, /^Needs you/);
    await room.lit('handoff.shown');
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await room.lit('handoff.hidden');
    await shared.lane({ label: 'Third' });
    await quiet.text('setTtl', { minutes: 5 });
    await room.lists('lanes', / [0-4]:\d\d /, /^Needs you/, /^Third/);
    expect(await page.locator(':focus').getAttribute('aria-pressed')).toBe('true');
    for (const key of ['Shift+Tab', 'Space']) await page.keyboard.press(key);
    await room.lit('handoff.shown');
  });

  thorough('it fits a desktop and a phone, and axe finds no fault in light or dark', async () => {
    await shared.lane({ label: 'W'.repeat(80) });
    await (await shared.lane({ label: 'Needs you' })).call('showBrowser');
    const { page, lists } = await openControlRoom(shared);
    await lists('lanes', /^W/, /^Needs you/);
    for (const [colorScheme, width] of [
      ['light', 1660],
      ['dark', 390],
    ]) {
      await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
      await page.setViewportSize({ width, height: 900 });
      expect(await axeViolations(page)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    }
  });
});

describeThorough('with a named browser too', () => {
  // No call is made in the named browser, so Pillion never connects to this address.
  const shared = shareHandoffs(pages, { PILLION_BROWSERS: `work=ws://127.0.0.1:9/${SECRET}` });

  test("it lists each browser and its lanes, and charts the chosen lane's browser", async () => {
    // The person's device has another time zone and another clock than Pillion.
    const room = await openControlRoom(shared, { timezoneId: 'Asia/Tokyo' });
    await room.page.clock.setSystemTime(Date.now() + 3_600_000);
    await room.lists('browsers', /^default stopped 0 lanes, 0 tabs$/, /^work stopped/);
    await room.sees('No lane is open');

    const lane = await shared.laneAt(`/${SECRET}`, { label: LABEL });
    const other = await shared.lane({ isolated: true, browser: 'work' });
    await lane.text('navigate', { url: shared.site.url(`/${SECRET}`), tab: 'new' });
    await other.text('setTtl', { minutes: 120 });
    await room.lists(
      'browsers',
      /running 1 lane, 2 tabs headless: PILLION_DISPLAY says so$/,
      /stopped 1 lane, 0 tabs$/,
    );
    await room.lists(
      'lanes',
      /^<img src=x> & "co" default t2 t1 2\d:\d\d none$/,
      /^Lane 2 work, isolated none 1:5\d:\d\d none$/,
    );
    await room.button(LABEL).click();
    await room.lit('browser.running');
    await room.button('Lane 2').click();
    await room.lit('browser.stopped');

    // A lane with a network policy has a browser context of its own too, but that one holds the person's logins.
    await shared.lane({ label: 'Limited' }, await shared.pillion.connect({ args: ['--public-only'] }));
    await room.lists('lanes', /^<img/, /^Lane 2 work, isolated/, /^Limited default none/);
    for (const hidden of [SECRET, lane.id, other.id]) expect(room.received.join()).not.toContain(hidden);
    expect(room.problems).toEqual([]);
  });
});
