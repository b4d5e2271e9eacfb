import { describe, expect, test } from 'vitest';
import { chordsOf, commandOf, parseChord, parseModifiers } from '../src/core/page/keys.ts';
import { tookText } from '../src/workers/cdp/page/input/accepted-text.ts';

const spelled = ({ held, key }) => [...held, key.key].join(' ');

describe('chords', () => {
  test.each([
    ['Control+a', 'Control a', 'KeyA'],
    ['ctrl+A', 'Control a', 'KeyA'],
    ['Ctrl + Shift + t', 'Control Shift T', 'KeyT'],
    ['ctrl-c', 'Control c', 'KeyC'],
    ['Shift+ ', 'Shift  ', 'Space'],
    ['Ctrl++', 'Control +', 'Equal'],
    ['Ctrl+-', 'Control -', 'Minus'],
    ['Shift+1', 'Shift !', 'Digit1'],
    ['Mod+k', 'Control k', 'KeyK'],
    ['cmd+Return', 'Meta Enter', 'Enter'],
    ['+', 'Shift +', 'Equal'],
    ['A', 'Shift A', 'KeyA'],
    ['Esc', 'Escape', 'Escape'],
    ['Space', ' ', 'Space'],
    [' ', ' ', 'Space'],
    ['page down', 'PageDown', 'PageDown'],
    ['f5', 'F5', 'F5'],
    ['Shift', 'Shift', 'ShiftLeft'],
    ['é', 'é', ''],
  ])('%j is read', (text, keys, code) => {
    expect([spelled(parseChord(text)), parseChord(text).key.code]).toEqual([keys, code]);
  });

  test.each(['', 'hello', 'Control+', 'a+b', 'Hyper+a', 'Control+nothing', 'constructor'])('%j is refused', (text) => {
    expect(() => parseChord(text)).toThrow(/^\[BAD_ARGUMENT\] text: /);
  });

  test('modifiers have the same spellings, and nothing else is one', () => {
    expect(parseModifiers(['ctrl', 'Control', 'Mod'], 'Meta')).toEqual(['Control', 'Meta']);
    expect(() => parseModifiers(['Enter'], 'Control')).toThrow(/modifiers: "Enter"/);
  });

  test('editing chords name their command', () => {
    const commands = ['Meta+a', 'Ctrl+Shift+z', 'Ctrl+Alt+a', 'a'].map((text) => commandOf(parseChord(text)));
    expect(commands).toEqual(['selectAll', 'redo', undefined, undefined]);
  });

  test('a text is one stroke for each character that a person sees', () => {
    expect(chordsOf('aB\r\n👩‍🔬').map(spelled)).toEqual(['a', 'Shift B', 'Enter', '👩‍🔬']);
  });
});

test.each([
  ['5550102030', '+1 (555) 010-2030', '+1 (___) ___-____', true],
  ['ab12', 'AB-12', '', true],
  ['1234.5', '$1,234.50', '', true],
  ['1234', '1.234', '', true],
  ['007', '7', '', true],
  ['1/2/2030', '01/02/2030', '', true],
  ['', '0.00', '12.00', true],
  ['12.5', '125', '', false],
  ['-5', '5', '', false],
  ['10', '100', '100', false],
  ['abcdef', 'abc', '', false],
  ['new', 'old textnew', 'old text', false],
  ['hi 👍', 'hi', '', false],
  ['', 'old', 'old', false],
  ['ann@bü.example', 'ann@xn--b-eha.example', '', true],
  ['4111111111111111123', '4111111111111111124', '', false],
])('filling %j, and finding %j where %j was, counts: %s', (wanted, held, before, took) => {
  expect(tookText(wanted, held, before)).toBe(took);
});
