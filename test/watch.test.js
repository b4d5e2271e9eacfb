import fs from 'node:fs';
import { createRequire } from 'node:module';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchPerson } from './support/chromium.js';
import { openViewer } from './support/person.js';
import { sharePillion } from './support/shared.js';

const SECRET = 's3cret';
const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
// No call is made in the named browser, so it is never dialled.
const settings = { PILLION_BROWSERS: `work=ws://127.0.0.1:9/${SECRET}` };
const shared = sharePillion({ [`/${SECRET}`]: `<title>${SECRET}</title>` }, settings);
let person;

beforeAll(async () => {
  person = await launchPerson();
});
afterAll(() => person.close());

/** The page of `pillion watch`. `heard` is all that its socket has been told. */
async function openRoom(options) {
  const url = (await shared.pillion.cli('watch')).stdout;
  const room = await openViewer(person, 'about:blank', options);
  onTestFinished(() => room.page.context().close());
  const heard = [];
  room.page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => heard.push(payload)));
  await room.page.goto(url);
  const rows = async (id) =>
    (await room.page.locator(`#${id} > *`).allInnerTexts()).map((row) => row.replace(/\s+/g, ' ').trim());
  const lists = (id, ...patterns) =>
    expect.poll(() => rows(id)).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
  return { ...room, heard, rows, lists };
}

test('follows the browser, lanes, calls and handoffs, and is told no payload', async () => {
  // Neither the time zone nor the clock of the person's device is Pillion's.
  const room = await openRoom({ timezoneId: 'Asia/Tokyo' });
  await room.page.clock.setSystemTime(Date.now() + 3_600_000);
  await room.lists('browsers', /^default stopped 0 lanes, 0 tabs$/, /^work stopped/);
  await room.sees('No lane is open');

  const label = '<img src=x> & "co"';
  const lane = await shared.laneAt(`/${SECRET}`, { label });
  const other = await shared.lane({ isolated: true, browser: 'work' });
  await lane.text('navigate', { url: shared.site.url(`/${SECRET}`), tab: 'new' });
  await other.text('setTtl', { minutes: 120 });
  await room.lists('browsers', /running 1 lane, 2 tabs headless: PILLION_DISPLAY says so$/, /stopped 1 lane, 0 tabs$/);
  await room.lists(
    'lanes',
    /^<img src=x> & "co" default t2 t1 2\d:\d\d none$/,
    /^Lane 2 work, isolated none 1:5\d:\d\d none$/,
  );
  await room.button(label).click();
  await room.lit('browser.running');
  await room.button('Lane 2').click();
  await room.lit('browser.stopped');

  const held = {};
  shared.site.pages['/held'] = (_, response) => Object.assign(held, { response });
  const calls = [lane.text('evaluate', { expression: `fetch('/held').then(() => '${SECRET}')` }), lane.text('observe')];
  await room.lists('lanes', /held evaluate running, 0:\d\d, 1 queued$/, /none$/);
  await expect.poll(() => held.response).toBeDefined();
  held.response.end();
  await Promise.all(calls);

  const { url } = await lane.call('showBrowser', { reason: SECRET });
  await room.lists('handoffs', /"co" [34]:\d\d left Waiting for you in t2$/);
  const viewer = await openViewer(person, url);
  await room.lists('handoffs', /You have control/);
  await viewer.note.fill(SECRET);
  await viewer.button('Cancel').click();
  await room.lists('handoffs', /"co" You cancelled$/);
  await viewer.page.context().close();
  await lane.call('destroyLane');
  await room.lists('lanes', /^Lane 2/);
  await room.sees('No agent needs you');

  // A page that comes later is told what it missed, with the name of the lane that has ended.
  await room.page.reload();
  const told = ['ask.call evaluate → working', 'viewer.finished → rehidden', 'ask.destroy → closing'];
  await expect
    .poll(async () => (await room.rows('events')).map((row) => row.slice(9)))
    .toEqual(expect.arrayContaining(told.map((words) => expect.stringContaining(`${label} ${words}`))));
  const heard = room.heard.join();
  expect(heard).toContain('handoff.awaitingClose');
  for (const hidden of [SECRET, shared.site.url(''), lane.id, other.id, url.split('/').at(-2)])
    expect(heard).not.toContain(hidden);

  // A fenced lane has a jar too, but with the person's logins in it.
  const fenced = await (await shared.pillion.connect({ args: ['--public-only'] })).lane({ label: 'Fenced' });
  await room.lists('lanes', /^Lane \d work, isolated/, /^Fenced default none/);
  await fenced.call('destroyLane');
  expect(room.problems).toEqual([]);
});

test('works by keyboard, fits a phone, and has no serious axe finding in light or dark', async () => {
  const [quiet, needy] = [await shared.lane({ label: 'W'.repeat(80) }), await shared.lane({ label: 'Needs you' })];
  await needy.call('showBrowser');
  const room = await openRoom();
  const { page } = room;
  await room.lists('lanes', /^W/, /^Needs you/);
  await room.lit('handoff.shown');
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await room.lit('handoff.hidden');
  // The focus stays where it is while the rows change around it.
  await shared.lane({ label: 'Third' });
  await quiet.text('setTtl', { minutes: 5 });
  await room.lists('lanes', / [0-4]:\d\d /, /^Needs you/, /^Third/);
  expect(await page.locator(':focus').getAttribute('aria-pressed')).toBe('true');
  for (const key of ['Shift+Tab', 'Space']) await page.keyboard.press(key);
  await room.lit('handoff.shown');

  await page.evaluate(AXE);
  for (const [colorScheme, width] of [
    ['light', 1660],
    ['dark', 390],
  ]) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.setViewportSize({ width, height: 900 });
    const { violations } = await page.evaluate(async () => {
      await Promise.allSettled(document.getAnimations().map(({ finished }) => finished));
      return axe.run({ resultTypes: ['violations'] });
    });
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
  }
});
