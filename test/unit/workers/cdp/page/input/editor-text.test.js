import { expect, test } from 'vitest';
import { differenceOf, drawsText } from '../../../../../../src/workers/cdp/page/input/editor-text.ts';

test.each([
  ['a {\r\n  b\r\n}', undefined],
  ['a {\n    b\n}', 'its line 2 is "    b"'],
  ['a {\n  b\n}\n}', 'its line 4 is "}"'],
  ['a {', 'it ends after line 1 of 3'],
])('the first difference of an editor that holds %j is: %s', (held, difference) => {
  expect(differenceOf('a {\n  b\n}', held)).toBe(difference);
});

test.each([
  ['1\n2\n3\na {\n\u00a0\u00a0b\n\n}', true],
  ['a {\nb\n}', false],
  ['a {\n  b\n}\n}', false],
  ['}', false],
])('an editor that draws %j shows the text: %s', (drawn, shows) => {
  expect(drawsText('a {\n  b\n}', drawn, true)).toBe(shows);
});
