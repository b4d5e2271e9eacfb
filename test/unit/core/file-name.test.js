import { expect, test } from 'vitest';
import { safeFileName } from '../../../src/core/file-name.ts';

test('a long name that a file system takes stays whole', () => {
  const name = `${'report '.repeat(30)}final.pdf`;
  expect(safeFileName(name)).toBe(name);
});

test('a name that is too long is cut by its bytes, and keeps its extension', () => {
  expect(safeFileName(`${'報'.repeat(200)}.pdf`)).toBe(`${'報'.repeat(83)}.pdf`);
});
