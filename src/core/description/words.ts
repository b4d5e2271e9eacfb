import { withoutMarks } from '../page/marks.ts';

// Compares the words that a caller typed with those of a page.

const DOUBLE_QUOTES = /[“”„‟«»]/g;
const SINGLE_QUOTES = /[‘’‚‛‹›`ʼ]/g;
const SHORTCUT = /( \(?(ctrl|alt|shift|cmd|meta)\+\S+)+$/;
const PLAIN = /^[a-z\d ]*$/;
const WORD_CHARACTER = /[\p{L}\p{N}\p{M}]/u;
/** These scripts put no spaces between words, so a word may start or end at any character. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;

export function withStraightQuotes(text: string): string {
  return text.replace(DOUBLE_QUOTES, '"').replace(SINGLE_QUOTES, "'");
}

/** Removes the differences that a person does not type: case, spacing, marks, and the kinds of quote, dash and ellipsis. */
export function comparable(text: string): string {
  const lower = text.toLowerCase();
  const plain = PLAIN.test(lower)
    ? lower
    : withStraightQuotes(withoutMarks(lower).normalize('NFKC'))
        .replaceAll('"', "'")
        .replace(/[\p{Pd}−]/gu, '-')
        .replace(/\p{Default_Ignorable_Code_Point}/gu, '');
  return plain.replace(/\s+/g, ' ').trim();
}

/** Removes what decorates a label, as in `Name *`, `Name:`, `Open…`, `+ Add` or `Find (Ctrl+F)`. */
export function undecorated(text: string): string {
  return text
    .replace(SHORTCUT, '')
    .replace(/^[^\p{L}\p{N}]+ |^\p{So}+/u, '')
    .replace(/( [^\p{L}\p{N}]+|[ :*.!?\p{So}]+)$/u, '');
}

/** Whether a text holds a phrase as whole words, so that `order 17` is not found in `order 170` or `order 17.5`. */
export function hasWords(text: string, phrase: string): boolean {
  if (!phrase) return false;
  for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1))
    if (isBoundary(text, at) && isBoundary(text, at + phrase.length)) return true;
  return false;
}

function isBoundary(text: string, at: number): boolean {
  const [before = '', after = ''] = [text[at - 1], text[at]];
  const isInNumber = (start: number) => start >= 0 && /^\d[.,]\d/.test(text.slice(start, start + 3));
  if (isInNumber(at - 1) || isInNumber(at - 2)) return false;
  return !WORD_CHARACTER.test(before) || !WORD_CHARACTER.test(after) || UNSPACED.test(before + after);
}

/** From 0 to 1, the share of pairs of adjacent characters that two texts have in common (the Dice coefficient). */
export function similarity(a: string, b: string): number {
  const pairsOf = (text: string) => new Set(Array.from(` ${text}`, (_, at) => ` ${text} `.slice(at, at + 2)));
  const [first, second] = [pairsOf(a), pairsOf(b)];
  return (2 * [...first].filter((pair) => second.has(pair)).length) / (first.size + second.size);
}
