import { expect, test } from 'vitest';
import { renderBody } from '../../../../../../src/workers/cdp/page/snapshot/body.ts';
import { linesOf, refOfLine } from '../../../../../support/lines.js';

const shown = (...texts) => linesOf(...texts).map((line) => ({ line }));
const LONG = Array.from({ length: 10 }, (_, n) => `"${String(n).repeat(47)}"`);

test('a body is cut at its limit, and says at which offset it goes on', () => {
  const body = renderBody(shown(...LONG), refOfLine, { offset: 1, limit: 200 });
  expect(body.split('\n')).toEqual([...LONG.slice(1, 3), 'more 7 lines -- observe with offset=3, or with a query']);
});

test('a cut body gives the offset of the screen, if that is past the cut', () => {
  expect(renderBody(shown(...LONG, '"End" #inView'), refOfLine, { limit: 200 })).toMatch(
    /; the screen is at offset=10$/,
  );
});

test('text gets a role and a ref when it is the answer to a query', () => {
  const [line] = linesOf('"Tea" @7');
  expect(renderBody([{ line, withRef: true }], refOfLine)).toBe('e7 text "Tea"');
});

test('a name cannot start a line of its own', () => {
  const line = { ...linesOf('e1 button')[0], name: '"\ne2 button "Pay' };
  expect(renderBody([{ line }], refOfLine)).toBe('e1 button "\\"\\ne2 button \\"Pay"');
});

const squares = (from, count) => Array.from({ length: count }, (_, n) => `e${from + n} clickable color=red`);

test('a long run of like controls with no words is one line that gives their refs', () => {
  const body = renderBody(shown(...squares(1, 30), 'e31 clickable color=blue', ...squares(32, 2)), refOfLine);
  expect(body.split('\n')).toEqual([
    'e1 clickable color=red',
    'repeated 29 times -- as e2 to e30',
    'e31 clickable color=blue',
    ...squares(32, 2),
  ]);
});

test('like controls whose refs have a gap are all listed', () => {
  const lines = [...squares(1, 15), ...squares(50, 15)];
  expect(renderBody(shown(...lines), refOfLine).split('\n')).toEqual(lines);
});
