import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';

const dist = path.join(import.meta.dirname, '../../../dist');
const read = (name) => fs.readFileSync(path.join(dist, name), 'utf8');
const chunkOf = (verb) => fs.readdirSync(dist).find((name) => new RegExp(`^${verb}-[A-Z\\d]+\\.js$`).test(name));

/** The source files of a built file, and of all that it imports statically. */
function sourcesLoadedBy(entry) {
  const loaded = new Set([entry]);
  for (const file of loaded)
    for (const [, imported] of read(file).matchAll(/(?:from|import)"\.\/([\w-]+\.js)"/g)) loaded.add(imported);
  return [...loaded].flatMap((file) => JSON.parse(read(`${file}.map`)).sources).join();
}

test('neither the relay nor an ordinary supervisor loads hosted mode', () => {
  const hosted = /src\/hosted\/|prom-client|streamableHttp|rate-limiter/;
  expect(sourcesLoadedBy(chunkOf('hosted'))).toMatch(hosted);
  for (const name of ['pillion.js', chunkOf('serve'), 'supervisor.js', 'cdp-worker.js'])
    expect(sourcesLoadedBy(name).match(hosted), name).toBeNull();
});
