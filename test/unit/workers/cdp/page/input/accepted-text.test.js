import { expect, test } from 'vitest';
import { holdsText, showsEndOf, tookText } from '../../../../../../src/workers/cdp/page/input/accepted-text.ts';

test.each([
  ['5550102030', '+1 (555) 010-2030', '+1 (___) ___-____', true],
  ['ab12', 'AB-12', '', true],
  ['1234.5', '$1,234.50', '', true],
  ['1234', '1.234', '', true],
  ['007', '7', '', true],
  ['1/2/2030', '01/02/2030', '', true],
  ['', '0.00', '12.00', true],
  ['12.5', '125', '', false],
  ['1,5', '15', '', false],
  ['1,5', '1.50', '', true],
  ['-5', '5', '', false],
  ['−5', '5', '', false],
  ['-5', '−$5.00', '', true],
  ['1.000,50', '1,000.50', '', true],
  ['1.000,50', '1.00050', '', false],
  ['1234', '$12.34', '', false],
  ['912345678', '+34 912 345 678', '', true],
  ['10', '100', '100', false],
  ['abcdef', 'abc', '', false],
  ['new', 'old textnew', 'old text', false],
  ['hi 👍', 'hi', '', false],
  ['', 'old', 'old', false],
  ['ann@bü.example', 'ann@xn--b-eha.example', '', true],
  ['4111111111111111123', '4111111111111111124', '', false],
])('a field that was given %j, holds %j and held %j before has accepted the text: %s', (wanted, held, before, took) => {
  expect(tookText(wanted, held, before)).toBe(took);
});

test.each([
  ['number', '1,000', '1000', true],
  ['number', '+5', '5', true],
  ['number', '1e3', '1000', true],
  ['number', '1234', '1.234', false],
  ['number', '1/2', '12', false],
  ['number', '–5', '5', false],
  ['plain', 'see you', 'SEE YOU', true],
  ['plain', 'a < b', 'a  b', false],
  ['plain', 'if (a) {\nb\n}', 'if (a) {\n  b\n}', false],
  ['rich', 'if (a) {\nb\n}', 'if (a) {\nb\n}}', false],
  ['rich', '- "one"\n- two', '“one”\n\ntwo', true],
])('a field for %s text that was given %j and holds %j has accepted it: %s', (format, wanted, value, took) => {
  expect(holdsText(wanted, { format, value }, '')).toBe(took);
});

test.each([
  ['  return sum;', true],
  ['let sum = 0;', false],
])('a paragraph that holds %j shows the last line that has words: %s', (shown, shows) => {
  expect(showsEndOf('let sum = 0;\nreturn sum;\n}', shown)).toBe(shows);
});
