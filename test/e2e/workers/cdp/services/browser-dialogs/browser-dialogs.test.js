import fs from 'node:fs';
import { expect, test } from 'vitest';
import { REDACTED } from '../../../../../../src/workers/cdp/services/redaction/redact.ts';
import { click, NOTING, openNoting, press, reuseNotingTab } from '../../../../../support/input.js';
import { fileOf } from '../../../../../support/pages.js';
import { sharePillion } from '../../../../../support/shared.js';
import { thorough } from '../../../../../support/thorough.js';

const LOCATE = 'navigator.geolocation.getCurrentPosition(() => note("found"), ({ code }) => note(code))';
const shared = sharePillion({ '/locate': `${NOTING}<script>${LOCATE}</script>`, '/print': '<script>print()</script>' });
const open = reuseNotingTab(shared);
const button = (code) =>
  `<button>Go</button><script>document.querySelector('button').onclick = async () => { ${code} }</script>`;
const noting = (call) => button(`await ${call}.then((value) => note(JSON.stringify(value)), ({ name }) => note(name))`);
const linesOf = (reply, word) => reply.split('\n').filter((line) => line.startsWith(`${word} `));

test('a permission that a page asks for as it loads is refused and named', async () => {
  const page = await open(`<script>${LOCATE}</script>`);
  expect(linesOf(page.report, 'permission')).toEqual(['permission geolocation denied']);
  expect(await page.notes()).toEqual(['1']);
});

test.for([
  ['notifications', 'Notification.requestPermission()', '"denied"'],
  ['microphone', 'navigator.mediaDevices.getUserMedia({ audio: true })', 'NotAllowedError'],
  ['clipboard-read', 'navigator.clipboard.readText()', 'NotAllowedError'],
])('the permission %s is refused, and not remembered', async ([name, call, answer]) => {
  const page = await open(noting(call));
  expect(linesOf(await page.act(click()), 'permission')).toEqual([`permission ${name} denied`]);
  expect(await page.notes()).toEqual([answer]);
  expect(await page.evaluate(`(await navigator.permissions.query({ name: '${name}' })).state`)).toBe('prompt');
});

test('a permission is refused in a cross-site frame', async () => {
  const page = await open(`<iframe allow="geolocation" src="${shared.site.url('/locate', 'localhost')}"></iframe>`);
  expect(await page.notes(1)).toEqual(['1']);
  expect(page.report + (await page.observe())).toContain('permission geolocation denied');
});

thorough('a permission that has been granted is used', async () => {
  const lane = await shared.lane({ isolated: true });
  await lane.go(shared.site.url('/locate'));
  const latitude = await lane.run(`await context.grantPermissions(['geolocation']);
    await context.setGeolocation({ latitude: 48, longitude: 11 });
    return page.evaluate(() => new Promise((resolve, reject) =>
      navigator.geolocation.watchPosition(({ coords }) => resolve(coords.latitude), reject)))`);
  expect(latitude).toBe(48);
});

test.for([
  ['USB', 'navigator.usb.requestDevice({ filters: [] })', 'NotFoundError'],
  ['HID', 'navigator.hid.requestDevice({ filters: [] })', '[]'],
  ['screen sharing', 'navigator.mediaDevices.getDisplayMedia()', 'NotAllowedError'],
  ['passkey', 'navigator.credentials.get({ publicKey: { challenge: new Uint8Array(16) } })', 'NotAllowedError'],
])('the %s dialog is cancelled, and said to need the person', async ([name, call, answer]) => {
  const page = await open(noting(call));
  expect(await page.act(click())).toMatch(new RegExp(`^notice ".*${name}.*showBrowser`, 'm'));
  expect(await page.notes()).toEqual([answer]);
});

test.for(['print()', 'document.execCommand("print")'])('%s points to a PDF, and the page goes on', async (call) => {
  const page = await open(button(`onafterprint = () => note('after'); ${call}; note('returned')`));
  expect(await page.act(click())).toMatch(/^notice ".*screenshot with format: \\"pdf\\""$/m);
  expect(await page.notes()).toEqual(['after', 'returned']);
});

test('printing is skipped in a popup that its opener writes', async () => {
  const page = await openNoting(
    shared,
    button(`const w = open(''); w.document.write('Bill'); w.document.close(); w.print()`),
  );
  expect(await page.act(click())).toMatch(/^notice ".* asked to print/m);
});

test('what a page writes to a save file picker is downloaded', async () => {
  const page = await open(
    button(`const file = await (await showSaveFilePicker({ suggestedName: 'ledger.csv' })).createWritable();
      await file.write('a,b,c');
      await file.write({ type: 'write', position: 2, data: new Blob(['B']) });
      await file.truncate(3);
      await file.close()`),
  );
  const file = fileOf(await page.act(click()));
  expect(file).toMatch(/ledger\.csv$/);
  expect(fs.readFileSync(file, 'utf8')).toBe('a,B');
});

test('a picker that upload cannot answer is said to need the person', async () => {
  const page = await open(noting('showOpenFilePicker()'));
  expect(await page.refusal(click())).toMatch(/^\[NO_EFFECT\] .*File System Access.*showBrowser/);
});

test.for([
  ['writeText', `await navigator.clipboard.writeText('wren')`],
  [
    'write',
    `await navigator.clipboard.write([new ClipboardItem({ 'text/plain': Promise.resolve(new Blob(['wren'], { type: 'text/plain' })) })])`,
  ],
  [
    'a field that is selected for a moment',
    `const field = document.body.appendChild(document.createElement('textarea'));
     field.value = 'wren'; field.select(); document.execCommand('copy'); field.remove()`,
  ],
  [
    'a listener that stops the event',
    `document.oncopy = (event) => { event.clipboardData.setData('text/plain', 'wren'); event.preventDefault(); event.stopPropagation() };
     document.execCommand('copy')`,
  ],
])('tells what a page copies with %s', async ([, code]) => {
  const page = await open(button(code));
  expect(linesOf(await page.act(click()), 'copied')).toEqual(['copied "wren"']);
});

test('tells what Control+c copies, once, and only to its own lane', async () => {
  const [page, other] = [await open('<input value="wren">'), await openNoting(shared, button(''))];
  const copied = await page.act(press('Control+a', 'input'), press('Control+c'));
  expect(linesOf(copied, 'copied')).toEqual(['copied "wren"']);
  expect(linesOf(`${await other.act(click())}\n${await page.observe()}`, 'copied')).toEqual([]);
});

test('a copy event that the page makes up is not told', async () => {
  const page = await open(
    button(`getSelection().selectAllChildren(document.body); dispatchEvent(new ClipboardEvent('copy'))`),
  );
  expect(linesOf(await page.act(click()), 'copied')).toEqual([]);
});

test("the script's messages stay out of the lane's console", async () => {
  const page = await openNoting(
    shared,
    `<iframe src="${shared.site.url('/print', 'localhost')}"></iframe><script>print()</script>`,
  );
  expect(await page.text('console')).not.toMatch(/ print /);
});

test('what a password field holds is masked when it is copied', async () => {
  const field = '<input type="password" id="word" value="correct-horse">';
  const page = await openNoting(shared, field + button('await navigator.clipboard.writeText(word.value)'));
  expect(linesOf(await page.act(click()), 'copied')).toEqual([`copied "${REDACTED}"`]);
});
