import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseStored, storedNames } from '../../../../src/core/stored/formats.ts';

const samples = path.join(import.meta.dirname, '../../../formats');

test('every stored file has a sample of its first version', () => {
  expect(fs.readdirSync(path.join(samples, '1')).toSorted()).toEqual(storedNames.toSorted());
});

describe.for(fs.readdirSync(samples))('format %s', (version) => {
  test.for(fs.readdirSync(path.join(samples, version)))(
    '%s is read whole, even with a byte order mark and Windows line ends',
    (name) => {
      const text = fs.readFileSync(path.join(samples, version, name), 'utf8');
      expect(parseStored(name, text)).toEqual(JSON.parse(text));
      expect(parseStored(name, `\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(JSON.parse(text));
    },
  );
});
