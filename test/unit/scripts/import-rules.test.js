import fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';

const root = fileURLToPath(new URL('../../..', import.meta.url));
const LAYERS = ['connection', 'targets', 'services', 'page', 'steps', 'tools'];
const PAIRS = LAYERS.flatMap((from) => LAYERS.filter((to) => to !== from).map((to) => [from, to]));
const worker = (file) => `src/workers/cdp/${file}.ts`;
const importing = (from) => `import type { A } from '${from}';\n\nexport type B = A;\n`;

let problems;

// The project's own linter settings are run on a small tree that breaks each rule.
beforeAll(async () => {
  const folder = await fs.realpath(await fs.mkdtemp(path.join(os.tmpdir(), 'pillion-lint-')));
  const files = {
    'biome.json': await fs.readFile(path.join(root, 'biome.json'), 'utf8'),
    '.gitignore': 'dist',
    ...Object.fromEntries(LAYERS.map((layer) => [worker(`${layer}/a`), 'export type A = 1;\n'])),
    ...Object.fromEntries(PAIRS.map(([from, to]) => [worker(`${from}/uses-${to}`), importing(`../${to}/a.ts`)])),
    [worker('services/uses-socket')]: importing('../connection/connection.ts'),
    'src/actors/one.ts': `${importing('./two.ts')}export type C = 1;\n`,
    'src/actors/two.ts': "import type { C } from './one.ts';\n\nexport type A = C;\n",
  };
  for (const [file, text] of Object.entries(files)) {
    await fs.mkdir(path.dirname(path.join(folder, file)), { recursive: true });
    await fs.writeFile(path.join(folder, file), text);
  }
  const options = { cwd: folder, localDir: root, preferLocal: true, reject: false };
  const { stdout } = await execa('biome', ['lint', '--reporter=github', '--max-diagnostics=none'], options);
  problems = (file) =>
    stdout
      .split('\n')
      .filter((line) => line.includes(file))
      .map((line) => /title=[\w/]*\/(\w+)/.exec(line)[1]);
  return () => fs.rm(folder, { recursive: true });
});

test('a layer of the CDP worker may import only those below it', () => {
  const refused = PAIRS.filter(([from, to]) => problems(worker(`${from}/uses-${to}`)).includes('noRestrictedImports'));
  expect(refused).toEqual(PAIRS.filter(([from, to]) => LAYERS.indexOf(to) > LAYERS.indexOf(from)));
});

test('a service may not use the connection itself', () => {
  expect(problems(worker('services/uses-socket'))).toEqual(['noRestrictedImports']);
});

test('a cycle of type imports is refused', () => expect(problems('src/actors/one.ts')).toEqual(['noImportCycles']));
