import { expect, test } from 'vitest';
import { clip, quote, quoteVisibly } from '../../../src/core/text.ts';

test('clip says how much it has cut, and never cuts inside a character', () => {
  expect(clip('😀'.repeat(20), 16)).toBe('😀😀… (36 more)');
});

test('quote escapes whatever could start a line or control a terminal', () => {
  expect(quote('a"\n\u0085\u2028\u202e\u001b')).toBe('"a\\"\\n\\u0085\\u2028\\u202e\\u001b"');
});

test('quoteVisibly also escapes the characters that are not drawn', () => {
  const text = 'a\u200b\u{e0041}\u00ad\ufe0f\u3164é';
  expect(quoteVisibly(text)).toBe('"a\\u200b\\udb40\\udc41\\u00ad\\ufe0f\\u3164é"');
});
