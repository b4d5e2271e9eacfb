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

beforeAll(() => {
  fs.writeFileSync(path.join(shared.pillion.folder, 'a.txt'), 'first');
  fs.writeFileSync(path.join(shared.pillion.folder, 'reçu final..txt'), 'second');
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
  [['.'], '"." is a folder'],
  [['../outside.txt'], /^\[PATH_NOT_ALLOWED\]/],
  [['a.txt', 'reçu final..txt'], '"reçu final..txt" is too many'],
])('refuses %j, and gives the page no file', async ([paths, reason]) => {
  const page = await open(`<input type="file" onchange="note('change')">`);
  expect(await page.refusal(upload('input', ...paths))).toMatch(reason);
  expect(await page.notes()).toEqual([]);
});
