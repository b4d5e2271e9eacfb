import { expect, test } from 'vitest';
import { paragraphsOf } from '../../../../src/workers/pdf/paragraphs.ts';

/** Each character is half as wide as the font is tall, and `y` counts down from the top. */
const run = (str, x, y, { size = 10, monospace = false } = {}) => ({
  str,
  dir: 'ltr',
  transform: [size, 0, 0, size, x, 800 - y],
  width: (str.length * size) / 2,
  hasEOL: false,
  monospace,
});

test('lines that lie close together are one paragraph', () => {
  expect(paragraphsOf([run('a', 0, 0), run('b', 0, 12), run('c', 0, 40)])).toEqual(['a\nb', 'c']);
});

test('a gap is a space, and a wide one is a tab', () => {
  expect(paragraphsOf([run('Te', 0, 0), run('a', 10, 0), run('pot', 18, 0), run('9', 100, 0)])).toEqual(['Tea pot\t9']);
});

test('a table that is drawn column by column is read row by row', () => {
  const runs = [run('40', 100, 0), run('8', 100, 12), run('Net', 0, 0), run('Tax', 0, 12)];
  expect(paragraphsOf(runs)).toEqual(['Net\t40\nTax\t8']);
});

test('columns of running text are read one after the other', () => {
  const [left, right] = ['left '.repeat(7).trim(), 'right '.repeat(7).trim()];
  const runs = [run(left, 0, 0), run(left, 0, 12), run(right, 300, 0), run(right, 300, 12)];
  expect(paragraphsOf(runs)).toEqual([`${left}\n${left}`, `${right}\n${right}`]);
});

test('raised and lowered text is marked', () => {
  const small = { size: 7 };
  const runs = [run('$19', 0, 0), run('99', 15, -4, small), run('H', 26, 0), run('2', 31, 2, small), run('O', 35, 0)];
  expect(paragraphsOf(runs)).toEqual(['$19^99 H_2O']);
});

test('code keeps its indentation', () => {
  const code = { monospace: true };
  expect(paragraphsOf([run('if a:', 50, 0, code), run('b()', 70, 12, code)])).toEqual(['if a:\n    b()']);
});

test('glyphs that stand for no characters count as no text', () => {
  expect(paragraphsOf([run('\x01\x02\ue001a', 0, 0)])).toEqual([]);
});
