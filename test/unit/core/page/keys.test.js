import { expect, test } from 'vitest';
import { chordsOf, commandOf, parseChord, parseModifiers } from '../../../../src/core/page/keys.ts';

const spelled = ({ held, key }) => [...held, key.key].join(' ');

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
])('%j is read as the keys %j, with the code %j', (text, keys, code) => {
  expect([spelled(parseChord(text)), parseChord(text).key.code]).toEqual([keys, code]);
});

test.each(['', 'hello', 'Control+', 'a+b', 'Hyper+a', 'Control+nothing', 'constructor'])('%j is refused', (text) => {
  expect(() => parseChord(text)).toThrow(/^\[BAD_ARGUMENT\] text: /);
});

test('a modifier may be spelled as in a chord, and any other key is refused', () => {
  expect(parseModifiers(['ctrl', 'Control', 'Mod'], 'Meta')).toEqual(['Control', 'Meta']);
  expect(() => parseModifiers(['Enter'], 'Control')).toThrow(/modifiers: "Enter"/);
});

test('a chord that edits text names its editing command', () => {
  const commands = ['Meta+a', 'Ctrl+Shift+z', 'Ctrl+Alt+a', 'a'].map((text) => commandOf(parseChord(text)));
  expect(commands).toEqual(['selectAll', 'redo', undefined, undefined]);
});

test('a text is typed with one key press for each character that a person sees', () => {
  expect(chordsOf('aB\r\n👩‍🔬').map(spelled)).toEqual(['a', 'Shift B', 'Enter', '👩‍🔬']);
});
