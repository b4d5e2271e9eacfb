/** These keys have consecutive numbers, beginning with Home. */
const MOVES = ['Home', 'ArrowLeft', 'ArrowUp', 'ArrowRight', 'ArrowDown', 'PageUp', 'PageDown', 'End'];
const NAMED = new Map<string, number>([
  ['Backspace', 0xff08],
  ['Tab', 0xff09],
  ['\t', 0xff09],
  ['Enter', 0xff0d],
  ['\n', 0xff0d],
  ['Pause', 0xff13],
  ['Escape', 0xff1b],
  ['Insert', 0xff63],
  ['ContextMenu', 0xff67],
  ['Delete', 0xffff],
  ...MOVES.map((key, index) => [key, 0xff50 + index] as const),
  ...Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 0xffbe + index] as const),
]);

export const CONTROL = 0b0110;
export const CONTROL_KEY = 0xffe3;

/** X's modifier keys, by their bits in a key's `modifiers`. The display is Linux, so a Mac's Command is Control. */
export const MODIFIER_KEYS = [
  { bits: 0b0001, keysym: 0xffe9 },
  { bits: CONTROL, keysym: CONTROL_KEY },
  { bits: 0b1000, keysym: 0xffe1 },
];

/** X's number for a key's name or a character. */
export function keysymOf(key: string): number | undefined {
  const point = [...key].length === 1 ? key.codePointAt(0) : undefined;
  return NAMED.get(key) ?? (point !== undefined && point > 0xff ? 0x1000000 + point : point);
}
