import { expect, test } from 'vitest';
import { functionBody } from '../../../../../../src/workers/cdp/page/evaluate/function-body.ts';

const AsyncFunction = (async () => {}).constructor;
const run = (source) => new AsyncFunction('own', functionBody(source))(7);

test.for([
  ['own + 1 // a comment', 8],
  ['{a: 1}', { a: 1 }],
  ['const n = await Promise.resolve(2); n * 2', 4],
  ['const n = 3\nreturn n', 3],
  ['const n = 3; ({ n });;', { n: 3 }],
  ['if (own > 9) "big"; else { "small" }', 'small'],
  ['try { missing } catch (error) { error.name }', 'ReferenceError'],
  ['const n = 3', undefined],
])('%j gives %j', async ([source, value]) => expect(await run(source)).toEqual(value));

test.for([
  ['function () { return 2 }', 2],
  ['async () => own;', 7],
])('%j gives a function, which returns %j', async ([source, value]) => {
  expect(await (await run(source))()).toBe(value);
});

test('code that does not parse is refused', () => {
  expect(() => functionBody('runs++; )')).toThrow(/^\[EVALUATE_FAILED\] the expression does not parse/);
});
