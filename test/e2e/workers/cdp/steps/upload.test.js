import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { reuseNotingTab, upload } from '../../../../support/input.js';
import { sharePillion } from '../../../../support/shared.js';

const shared = sharePillion({});
const load = reuseNotingTab(shared);
const open = (html) => load(NOTE_FILES + html);

/** Defines `noteFiles(input)`, which notes the name and content of each file. */
const NOTE_FILES = `<script>
  const noteFiles = async ({ files }) => note(await Promise.all([...files].map(async (file) => file.name + ': ' + await file.text())));
</script>`;
const INPUT = '<input type="file" onchange="noteFiles(this)">';
const FOLDER_INPUT = `<input type="file" webkitdirectory
  onchange="note([...files].map((file) => file.webkitRelativePath).sort()); value = ''">`;
const inFolder = (name) => path.join(shared.pillion.folder, name);

beforeAll(() => {
  fs.writeFileSync(path.join(shared.pillion.folder, 'a.txt'), 'first');
  fs.writeFileSync(path.join(shared.pillion.folder, 'reçu final..txt'), 'second');
  for (const folder of ['album/2024', 'empty', 'linked', 'leaky/deep'])
    fs.mkdirSync(inFolder(folder), { recursive: true });
  for (const file of ['album/a.txt', 'album/2024/b.txt', 'linked/a.txt', 'leaky/a.txt'])
    fs.writeFileSync(inFolder(file), 'x');
  fs.symlinkSync(inFolder('a.txt'), inFolder('linked/link.txt'));
  fs.symlinkSync(shared.pillion.env.HOME, inFolder('leaky/deep/home'));
});

test.for([
  ['a file input', 'input', INPUT],
  [
    'a button that creates its input when clicked',
    'button',
    `<button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange: (e) => noteFiles(e.target) }).click()">Pick</button>`,
  ],
  [
    'a drop zone',
    'p',
    '<p ondragover="return false" ondrop="noteFiles(event.dataTransfer); return false">Drop here</p>',
  ],
])('gives a file to %s', async ([, selector, html]) => {
  const page = await open(html);
  await page.act(upload(selector, 'x/../a.txt'));
  expect(await page.notes(1)).toEqual(['a.txt: first']);
});

test('gives several files to a hidden input through its label', async () => {
  const page = await open('<label>Attach<input type="file" multiple hidden onchange="noteFiles(this)"></label>');
  await page.act(upload('label', 'a.txt', 'reçu final..txt'));
  expect(await page.notes(1)).toEqual(['a.txt: first,reçu final..txt: second']);
});

test.for([
  [['none.txt'], '"none.txt" does not exist'],
  [['album'], '"album" is a folder'],
  [['../outside.txt'], /^\[PATH_NOT_ALLOWED\]/],
  [['a.txt', 'reçu final..txt'], '"reçu final..txt" is too many'],
])('refuses %j, and gives the page no file', async ([paths, reason]) => {
  const page = await open(`<input type="file" onchange="note('change')">`);
  expect(await page.refusal(upload('input', ...paths))).toMatch(reason);
  expect(await page.notes()).toEqual([]);
});

test('gives a folder to an input that takes one', async () => {
  const page = await open(FOLDER_INPUT);
  await page.act(upload('input', 'album'));
  expect(await page.notes()).toEqual(['album/2024/b.txt,album/a.txt']);
});

test("says that a folder's links are left out", async () => {
  const page = await open(FOLDER_INPUT);
  expect(await page.act(upload('input', 'linked'))).toMatch(/^notice "the page got 1 file; .* links/m);
});

test.for([
  [['a.txt'], '"a.txt" is a file'],
  [['empty'], 'holds no plain file'],
  [['album', 'linked'], '"linked" is too many'],
  [['leaky'], /^\[PATH_NOT_ALLOWED\] ".*home" leads outside/],
  [['.'], /^\[PATH_NOT_ALLOWED\] ".*state" is one of Pillion's own files/],
])('refuses %j as a folder, and gives the page no file', async ([paths, reason]) => {
  const page = await open(FOLDER_INPUT);
  expect(await page.refusal(upload('input', ...paths))).toMatch(reason);
  expect(await page.notes()).toEqual([]);
});
