import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { codeOf, failure } from '../../support/pillion.js';
import { sharePillion } from '../../support/shared.js';
import { thorough } from '../../support/thorough.js';

const shared = sharePillion({ '/': '<title>Home</title><p>First</p><input type="file">', '/other': '<p>Second</p>' });
const inFolder = (name) => path.join(shared.pillion.folder, name);
const savedBy = async (reply) => JSON.parse((await reply).match(/^saved (".*")$/m)[1]);

let storing;
beforeAll(async () => {
  storing = await shared.pillion.connect({ args: ['--allow', 'storage'] });
});

test.for([
  ['read', { saveTo: '.mcp.json' }],
  ['observe', { saveTo: '.mcp.json' }],
  ['screenshot', { saveTo: '.mcp.json' }],
  ['traffic', { saveTo: '.mcp.json' }],
  ['storage', { do: 'save', path: '.mcp.json' }],
])("%s does not replace the person's file", async ([tool, args]) => {
  fs.writeFileSync(inFolder('.mcp.json'), 'theirs');
  const lane = await shared.laneAt('/', {}, storing);
  expect(await codeOf(lane.text(tool, args))).toBe('FILE_EXISTS');
  expect(fs.readFileSync(inFolder('.mcp.json'), 'utf8')).toBe('theirs');
});

thorough('saveTo replaces a file that Pillion wrote, even before a restart', async () => {
  await (await shared.laneAt('/')).text('read', { saveTo: 'own.md' });
  await shared.pillion.stop();
  await (await shared.laneAt('/other')).text('read', { saveTo: 'own.md' });
  expect(fs.readFileSync(inFolder('own.md'), 'utf8')).toBe('Second\n');
});

test('saveTo keeps its own file once that has been edited, even to the same size', async () => {
  const lane = await shared.laneAt('/');
  await lane.text('read', { saveTo: 'edited.md' });
  fs.writeFileSync(inFolder('edited.md'), 'Fixed\n');
  expect(await codeOf(lane.text('read', { saveTo: 'edited.md' }))).toBe('FILE_EXISTS');
  expect(fs.readFileSync(inFolder('edited.md'), 'utf8')).toBe('Fixed\n');
});

test.for([
  ['the root', () => ({ cwd: '/' })],
  ['the home folder', () => ({ cwd: shared.pillion.env.HOME })],
  ['a folder that holds the home folder', () => ({ cwd: path.dirname(shared.pillion.env.HOME) })],
  ['a system folder', () => ({ cwd: '/etc' })],
  ['a client whose root is the home folder', () => ({ cwd: '/', roots: [shared.pillion.env.HOME] })],
])('%s gives an agent no files, and relative paths start in the downloads folder', async ([, client]) => {
  const key = path.join(shared.pillion.env.HOME, 'key');
  fs.writeFileSync(key, 'private');
  const lane = await shared.laneAt('/', {}, await shared.pillion.connect(client()));
  for (const file of [key, '/etc/pillion-test-file']) {
    const refusal = await failure(lane.act({ do: 'upload', selector: 'input', values: [file] }));
    expect(refusal).toMatchObject({ code: 'PATH_NOT_ALLOWED', line: expect.stringContaining('--files') });
  }
  expect(await savedBy(lane.text('read', { saveTo: 'page.md' }))).toBe(inFolder('state/downloads/page.md'));
});

test('--files allows the home folder, and relative paths then start there', async () => {
  const { HOME } = shared.pillion.env;
  const lane = await shared.laneAt('/', {}, await shared.pillion.connect({ cwd: HOME, args: ['--files', HOME] }));
  expect(await savedBy(lane.text('read', { saveTo: 'page.md' }))).toBe(path.join(HOME, 'page.md'));
});
