import { expect, test } from 'vitest';
import { consoleLines, textOf } from '../../../../../../src/workers/cdp/services/console/console-text.ts';

const string = (value) => ({ type: 'string', value });
const number = (value) => ({ type: 'number', value, description: String(value) });
const object = (properties, fields) => ({ type: 'object', description: 'Object', preview: { properties }, ...fields });
const LIST = object([{ name: '0', type: 'string', value: 'b' }], { subtype: 'array' });

test.for([
  ['a format is applied', [string('%s has %d%%'), string('Ann'), number(5)], 'Ann has 5%'],
  ['a style is dropped', [string('%cBig'), string('font-size: 9em')], 'Big'],
  ['a lone string is no format', [string('100%%')], '100%%'],
  ['objects are printed one level deep', [object([{ name: 'a', type: 'number', value: '1' }]), LIST], "{a: 1} ['b']"],
  ['a value that is labelled as a secret is redacted', [string('my token'), string('abc')], 'my token [redacted]'],
])('%s', ([, args, text]) => expect(textOf(args)).toBe(text));

test('only consecutive repeats of a message are counted together', () => {
  const messages = ['a', 'a', 'b', 'a'].map((text) => ({ tab: 't1', level: 'info', text }));
  expect(consoleLines(messages, 't1', String)).toEqual([
    'console 4 messages',
    'info "a" times=2',
    'info "b"',
    'info "a"',
  ]);
});
