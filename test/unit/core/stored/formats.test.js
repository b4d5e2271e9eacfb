import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseStored, storedNames } from '../../../../src/core/stored/formats.ts';

const samples = path.join(import.meta.dirname, '../../../formats');

describe.for(fs.readdirSync(samples))('format %s', (version) => {
  test('has a sample of every stored file', () => {
    expect(fs.readdirSync(path.join(samples, version)).toSorted()).toEqual(storedNames.toSorted());
  });

  test.for(storedNames)('%s is read whole, even with a byte order mark and Windows line ends', (name) => {
    const text = fs.readFileSync(path.join(samples, version, name), 'utf8');
    expect(parseStored(name, text)).toEqual(JSON.parse(text));
    expect(parseStored(name, `\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(JSON.parse(text));
  });
});
