import { codedError } from '../fault.ts';
import { quote } from '../text.ts';

/** A key of a US keyboard, as its events describe it. */
export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** The text that the key types, if any. */
  text?: string;
}

export interface Chord {
  held: Modifier[];
  key: Key;
}

/** Each modifier's bit in the `modifiers` of CDP's input events. */
const BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
export type Modifier = keyof typeof BITS;

/** Each entry is a key's name, its `keyCode`, and its aliases. */
const NAMED_KEYS = `Backspace 8 bksp,Tab 9,Enter 13 return,Shift 16 ⇧,Control 17 ctrl ctl ⌃,Alt 18 option opt ⌥,Pause 19,
  CapsLock 20,Escape 27 esc,PageUp 33 pgup,PageDown 34 pgdn pgdown,End 35,Home 36,ArrowLeft 37 left ←,ArrowUp 38 up ↑,
  ArrowRight 39 right →,ArrowDown 40 down ↓,PrintScreen 44,Insert 45 ins,Delete 46 del,
  Meta 91 cmd command super win windows ⌘,ContextMenu 93 menu apps,NumLock 144,ScrollLock 145`;
/** `characters` is what the key types without Shift, and then with it. */
const CHARACTER_KEYS: [code: string, keyCode: number, characters: string][] = [
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((letter, index): [string, number, string] => [
    `Key${letter}`,
    65 + index,
    letter.toLowerCase() + letter,
  ]),
  ...[...')!@#$%^&*('].map((sign, digit): [string, number, string] => [`Digit${digit}`, 48 + digit, digit + sign]),
  ['Space', 32, '  '],
  ['Semicolon', 186, ';:'],
  ['Equal', 187, '=+'],
  ['Comma', 188, ',<'],
  ['Minus', 189, '-_'],
  ['Period', 190, '.>'],
  ['Slash', 191, '/?'],
  ['Backquote', 192, '`~'],
  ['BracketLeft', 219, '[{'],
  ['Backslash', 220, '\\|'],
  ['BracketRight', 221, ']}'],
  ['Quote', 222, `'"`],
];
const EDITS = new Map(Object.entries({ a: 'selectAll', c: 'copy', v: 'paste', x: 'cut', y: 'redo', z: 'undo' }));

const byName = new Map<string, Key>();
const byCharacter = new Map<string, Key>();
const shifted = new Map<string, string>();

for (const entry of NAMED_KEYS.split(',')) {
  const [key = '', keyCode, ...aliases] = entry.trim().split(' ');
  const code = key in BITS ? `${key}Left` : key;
  const named = { key, code, keyCode: Number(keyCode), text: key === 'Enter' ? '\r' : undefined };
  for (const name of [key, code, ...aliases]) byName.set(name.toLowerCase(), named);
  if (key === 'Enter') byName.set('numpadenter', { ...named, code: 'NumpadEnter' });
  if (key === 'Enter' || key === 'Tab') byCharacter.set(key === 'Tab' ? '\t' : '\n', named);
}
for (const [code, keyCode, [plain = '', upper = '']] of CHARACTER_KEYS) {
  const typing = (text: string) => ({ key: text, code, keyCode, text });
  byCharacter.set(upper, typing(upper)).set(plain, typing(plain));
  byName.set(code.toLowerCase(), typing(plain));
  if (plain !== upper) shifted.set(plain, upper);
  if (plain === ' ') byName.set('spacebar', typing(plain));
  if (upper === '+') byName.set('plus', typing(upper));
}
for (let n = 1; n <= 24; n++) byName.set(`f${n}`, { key: `F${n}`, code: `F${n}`, keyCode: 111 + n });
for (let n = 0; n <= 9; n++)
  byName.set(`numpad${n}`, { key: `${n}`, code: `Numpad${n}`, keyCode: 96 + n, text: `${n}` });

const needShift = new Set(shifted.values());

/** Reads a key or chord as people write it. `primary` is the platform's key for shortcuts, which `Mod` means. */
export function parseChord(text: string, primary: Modifier = 'Control'): Chord {
  const parts: string[] = [];
  // A trailing space means the space bar only in " " and in a chord such as "Control+ ".
  let rest = /^ $|\w\+ $/.test(text) ? text : text.trim() || text;
  for (let match = /^([^+-]+)[+-]\s*(.+)$/s.exec(rest); match; match = /^([^+-]+)[+-]\s*(.+)$/s.exec(rest)) {
    parts.push(match[1] ?? '');
    rest = match[2] ?? '';
  }
  const held = parts.map((part) => modifierOf(part, primary));
  const single = charactersOf(rest).length === 1;
  const named = byName.get(rest.toLowerCase().replace(/[\s_]/g, ''));
  const key = named ?? (single ? keyOf(rest) : undefined);
  if (!key || !held.every((modifier) => modifier !== undefined)) {
    const next = 'give one, such as Enter, ArrowDown or Control+a; the step type takes text';
    throw codedError('BAD_ARGUMENT', `text: ${quote(text, 60)} is not a key or a chord`, next);
  }
  if (held.includes('Shift')) return { held: [...new Set(held)], key: retyped(key, shifted.get(key.key)) };
  // "Ctrl+A" is written with a capital and means no Shift.
  if (held.length > 0) return { held: [...new Set(held)], key: single ? retyped(key, key.key.toLowerCase()) : key };
  return { held: needShift.has(key.key) ? ['Shift'] : [], key };
}

export function parseModifiers(names: string[], primary: Modifier): Modifier[] {
  const parse = (name: string) => {
    const modifier = modifierOf(name, primary);
    if (modifier) return modifier;
    const what = `modifiers: ${quote(name, 40)} is not a modifier`;
    throw codedError('BAD_ARGUMENT', what, 'use Shift, Control, Alt or Meta');
  };
  return [...new Set(names.map(parse))];
}

/** The key presses that type a text, one for each grapheme. */
export function chordsOf(text: string): Chord[] {
  return charactersOf(text.replace(/\r\n?/g, '\n')).map((character) => ({
    held: needShift.has(character) ? ['Shift'] : [],
    key: keyOf(character),
  }));
}

export function keyOfModifier(modifier: Modifier): Key {
  return parseChord(modifier).key;
}

export function bitsOf(held: Modifier[]): number {
  return held.reduce((bits, modifier) => bits | BITS[modifier], 0);
}

/** The editing command that a chord stands for. macOS runs these from the menu bar, which CDP's keys do not reach. */
export function commandOf({ held, key }: Chord): string | undefined {
  if (held.includes('Alt') || !(held.includes('Control') || held.includes('Meta'))) return undefined;
  const command = EDITS.get(key.key.toLowerCase());
  if (!held.includes('Shift')) return command;
  return command === 'undo' ? 'redo' : undefined;
}

function modifierOf(name: string, primary: Modifier): Modifier | undefined {
  const plain = name.trim().toLowerCase();
  if (['mod', 'controlormeta', 'cmdorctrl'].includes(plain)) return primary;
  const key = byName.get(plain)?.key;
  return key !== undefined && key in BITS ? (key as Modifier) : undefined;
}

function keyOf(character: string): Key {
  return byCharacter.get(character) ?? { key: character, code: '', keyCode: 0, text: character };
}

function retyped(key: Key, text: string | undefined): Key {
  return text && key.text === key.key ? { ...key, key: text, text } : key;
}

function charactersOf(text: string): string[] {
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}
