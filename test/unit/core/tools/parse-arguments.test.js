import { expect, test } from 'vitest';
import * as z from 'zod';
import { pageToolDeclarations } from '../../../../src/core/tools/declarations.ts';
import { argumentParser } from '../../../../src/core/tools/parse-arguments.ts';

function parse(tool, given) {
  const declaration = pageToolDeclarations[tool];
  const args = argumentParser(tool, z.strictObject(declaration.input), declaration)({ lane: 'a', ...given });
  return declaration.prepare?.(args, {}) ?? args;
}

const CLICK = { do: 'click', ref: 'e1' };

test.each([
  ['act', { steps: JSON.stringify([CLICK]) }, { steps: [CLICK] }],
  ['act', { steps: [JSON.stringify(CLICK)] }, { steps: [CLICK] }],
  ['act', { steps: CLICK }, { steps: [CLICK] }],
  ['act', { actions: [CLICK] }, { steps: [CLICK] }],
  ['act', { ...CLICK, tab: 3 }, { steps: [CLICK], tab: 't3' }],
  ['act', { steps: [CLICK], screenshot: 'True', tab: '', query: null }, { steps: [CLICK], screenshot: true }],
  ['observe', { offset: '300', include_hidden: 'false' }, { offset: 300, includeHidden: false }],
  ['observe', { mode: 'Viewport', ref: '', query: 17 }, { mode: 'viewport', query: '17' }],
  ['evaluate', { code: '1', ref: 4 }, { expression: '1', ref: 'e4' }],
  ['traffic', { request: 3 }, { request: 'r3' }],
  ['pageTools', { name: 'add', input: { id: 3 } }, { name: 'add', input: '{"id":3}' }],
  ['storage', { do: 'set_cookies', cookies: { value: '' } }, { do: 'setCookies', cookies: [{ value: '' }] }],
])('%s takes %j', (tool, given, clean) => expect(parse(tool, given)).toEqual(parse(tool, clean)));

test.each([
  [{ do: 'scroll', dy: '300' }, { dy: 300 }],
  [
    { do: 'fill', ref: 'e1', text: 3 },
    { ref: 'e1', text: '3' },
  ],
  [
    { do: 'fill', ref: 'e1', value: '' },
    { ref: 'e1', text: '' },
  ],
  [
    { do: 'fill', ref: 'e1', text: '', value: null, secret: '' },
    { ref: 'e1', text: '' },
  ],
  [
    { do: 'fill', ref: 'e1', values: ['Ann'] },
    { ref: 'e1', text: 'Ann' },
  ],
  [
    { do: 'select', ref: 'e1', values: 'Peru, Lima' },
    { ref: 'e1', values: ['Peru, Lima'] },
  ],
  [
    { do: 'select', ref: 'e1', values: '["A","B"]' },
    { ref: 'e1', values: ['A', 'B'] },
  ],
  [
    { do: 'select', ref: 'e1', values: '[1]' },
    { ref: 'e1', values: ['[1]'] },
  ],
  [
    { do: 'select', ref: 'e1', value: 2 },
    { ref: 'e1', values: ['2'] },
  ],
  [
    { do: 'press', key: 'a', modifiers: 'Control+Shift' },
    { text: 'a', modifiers: ['Control', 'Shift'] },
  ],
  [
    { action: 'double_click', target: 'e1' },
    { do: 'dblclick', ref: 'e1' },
  ],
  [{ do: 'click', ref: 'button "Save"' }, { target: 'button "Save"' }],
  [{ do: 'hover', ref: 'e1', selector: '', x: 0, y: 0, text: '', values: [], gone: false, times: 1 }, { ref: 'e1' }],
  [
    { do: 'click', ref: '', x: 0, y: 0 },
    { x: 0, y: 0 },
  ],
  [{ do: 'dialog', accept: 'false' }, { accept: false }],
])('the step %j is taken', (given, fields) =>
  expect(parse('act', { steps: [given] }).steps).toEqual([{ do: given.do, ...fields }]),
);

test.each([
  [{ do: 'scroll', dy: 'down' }, /step 2 \(scroll\): dy: must be a number, not "down" -- .* scroll takes ref, /],
  [{ do: 'wait', text: 'a', timeout: 500 }, /step 2 \(wait\): unknown argument "timeout" -- .*timeoutSeconds/],
  [{ do: 'fill', ref: 'e1', text: 'a', value: 'b' }, /step 2 \(fill\): unknown argument "value"/],
  [{ do: 'fill', ref: 'e1', text: 2 ** 60 }, /step 2 \(fill\): text: must be text/],
  [{ do: 'dialog', accept: 'maybe' }, /step 2 \(dialog\): accept: must be true or false/],
  [{ do: 'jump' }, /step 2: do: must be one of click, .*not "jump"/],
  [{ ref: 'e1' }, /step 2: do: is required/],
  ['click e1', /step 2: must be a JSON object/],
])('the step %j is refused by its number and its field', (step, message) =>
  expect(() => parse('act', { steps: [CLICK, step] })).toThrow(message),
);

test('an argument under two names is refused', () => {
  expect(() => parse('evaluate', { expression: '1', code: '2' })).toThrow('unknown argument "code"');
});
