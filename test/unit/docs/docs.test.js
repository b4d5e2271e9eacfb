import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { tableOf } from '../../../bench/peers/table.mjs';
import { machineDiagrams } from '../../../scripts/machine-diagrams.mjs';
import { REFERENCE_FILES, toolReference } from '../../../scripts/tool-reference.mjs';
import { root } from '../../support/pillion.js';

const SKILL = 'skills/using-pillion';
const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
const found = (text, pattern) => [...text.matchAll(pattern)].map(([, group]) => group);
const pagesIn = (folder) =>
  fs
    .readdirSync(path.join(root, folder), { recursive: true })
    .flatMap((name) => (name.endsWith('.md') ? path.posix.join(folder, name) : []));
const withoutBlocks = (file) => read(file).replace(/^```.*?^```/gms, '');

/** The files and headings of this repository that a page links to. */
function linksOf(page) {
  return found(withoutBlocks(page).replace(/`[^`\n]*`/g, ''), /\]\(([^)\s]+)\)/g)
    .filter((link) => !URL.canParse(link))
    .map((link) => link.split('#'))
    .map(([file, anchor]) => ({ page, file: file ? path.posix.join(page, '..', file) : page, anchor }));
}

function isLive({ file, anchor }) {
  if (!fs.existsSync(path.join(root, file))) return false;
  const slug = (heading) => heading.replace(/[^\w -]/g, '').replaceAll(' ', '-');
  return !anchor || found(withoutBlocks(file).toLowerCase(), /^#+ (.+)/gm).some((heading) => slug(heading) === anchor);
}

const reference = await toolReference();

test.for(REFERENCE_FILES)('%s is up to date', (file) => {
  expect(read(file), 'run `npm run reference`').toBe(reference);
});

test('the diagrams of the machines are up to date, and all are shown', async () => {
  const diagrams = await machineDiagrams();
  const shown = linksOf('docs/architecture.md').map(({ file }) => file);
  expect(shown.filter((file) => file.includes('/machine-')).sort()).toEqual(Object.keys(diagrams).sort());
  const stale = Object.keys(diagrams).filter((file) => read(file) !== diagrams[file]);
  expect(stale, 'run `npm run reference`').toEqual([]);
});

test.for([
  ['tool', found(reference, /^## `(\w+)`/gm), 'navigate'],
  ['error code', found(read('src/core/fault.ts'), /^ {2}\| '(\w+)'/gm), 'STALE_REF'],
])('a table in docs/tools.md lists every %s', ([, names, sample]) => {
  const listed = found(found(read('docs/tools.md'), /^\|([^|]+)/gm).join(), /`(\w+)`/g);
  expect(names).toContain(sample);
  expect(names.filter((name) => !listed.includes(name))).toEqual([]);
});

test('the figures against the peers are those of the recorded run', () => {
  const { figures } = JSON.parse(read('docs/peers.json'));
  expect(read('docs/performance.md'), 'paste the table that the benchmark prints').toContain(tableOf(figures));
  const headlines = found(read('README.md'), /\| ([\d,]+)(?: ms| MB)? (?=\|)/g);
  expect(headlines).not.toEqual([]);
  expect(headlines.filter((figure) => !new RegExp(`[ *]${figure} (ms|MB|tokens)`).test(tableOf(figures)))).toEqual([]);
});

test('no link is dead', () => {
  const links = ['README.md', 'CONTRIBUTING.md', 'SECURITY.md', ...pagesIn('docs'), ...pagesIn(SKILL)].flatMap(linksOf);
  expect(links.filter((link) => !isLive(link))).toEqual([]);
});

test.for([
  ['README.md', 'docs'],
  [`${SKILL}/SKILL.md`, SKILL],
])('%s links to every page in %s', ([index, folder]) => {
  const reached = [index, ...linksOf(index).map(({ file }) => file)];
  expect(pagesIn(folder).filter((page) => !reached.includes(page))).toEqual([]);
});

test('the skill links to nothing outside its folder', () => {
  const links = pagesIn(SKILL).flatMap(linksOf);
  expect(links.filter(({ file }) => !file.startsWith(`${SKILL}/`))).toEqual([]);
});
