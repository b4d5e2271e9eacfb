const LATIN = 'abcdefghijklmnopqrstuvwxyz';
const GREEK = 'αβγδεζηθικλμνξοπρστυφχψω';
const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };
const BULLETS = /^(none|disc|circle|square|disclosure-.*)$/;

/** Writes a counter's value in a CSS counter style. A bullet gives '', and any style not known here gives digits. */
export function formatCounter(value: number, style = 'decimal'): string {
  if (BULLETS.test(style)) return '';
  if (style === 'decimal-leading-zero') return String(value).padStart(2, '0');
  const [, letterCase, system] = /^(lower|upper)-(alpha|latin|greek|roman)$/.exec(style) ?? [];
  if (!system || value < 1 || (system === 'roman' && value > 3999)) return String(value);
  const text = system === 'roman' ? roman(value) : alphabetic(value, system === 'greek' ? GREEK : LATIN);
  return letterCase === 'upper' ? text.toUpperCase() : text;
}

function alphabetic(value: number, letters: string): string {
  if (value === 0) return '';
  return alphabetic(Math.floor((value - 1) / letters.length), letters) + letters[(value - 1) % letters.length];
}

function roman(value: number): string {
  const [numeral, worth] = Object.entries(ROMAN).find(([, each]) => each <= value) ?? [];
  return worth ? numeral + roman(value - worth) : '';
}
