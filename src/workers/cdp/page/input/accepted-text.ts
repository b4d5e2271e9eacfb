import { quote } from '../../../../core/text.ts';
import type { FieldState } from '../../../../injected/input/field.ts';
import { isNumberOf, isSameAmount } from './amounts.ts';

/** How long a page may take to show the text that it was given. */
export const UPDATE_MS = 400;
/** How long a full box of a code may take to move the focus to the next. */
export const NEXT_BOX_MS = 250;
export const TEXT_ADVICE = 'see what the page says about the field, and give text that it accepts';

const MARKS = /[\p{P}\p{S}]/gu;
const PAIRS = ['()', '[]', '{}', '""', "''", '``'];

/** Whether a field that held `before` has accepted `wanted`. Only formatting that suits its content may differ. */
export function holdsText(wanted: string, { format, value }: FieldState, before: string): boolean {
  if (value === wanted) return true;
  if (format === 'number') return wanted.trim() === '' ? value === '' : isNumberOf(wanted, value);
  if (!tookText(wanted, value, before)) return false;
  if (format === 'line') return true;
  // Rich text may turn marks such as a list's dashes into formatting, but a text area has nothing to turn them into.
  const lostMarks = format === 'plain' && countOf(MARKS, value) < countOf(MARKS, wanted);
  return !lostMarks && !addsToCode(wanted, value);
}

/** Whether a field that went from `before` to `held` accepted `wanted`. It may be reformatted, but not cut. */
export function tookText(wanted: string, held: string, before: string): boolean {
  if (held === wanted || held === withAsciiDomain(wanted)) return true;
  const [want, have, had] = [normalise(wanted), normalise(held), normalise(before)];
  // An empty input mask still shows its pattern, such as "+1 (___)" or "0.00".
  if (wanted.trim() === '') return /^0*$/.test(have) || (have.length <= 3 && have.length < had.length);
  if (want === '') return held.includes(wanted.trim());
  const sameAmount = isSameAmount(wanted, held);
  if (sameAmount !== undefined) return sameAmount;
  if (have === want || normalise(withoutZeros(held)) === normalise(withoutZeros(wanted))) return true;
  const keptTheOld =
    held === before || (had.length > 3 && have.includes(had) && have.length >= had.length + want.length);
  return have.includes(want) && !keptTheOld;
}

/** Whether `held` has what an editor adds as code is typed: more indentation, or the partner of a bracket or quote. */
export function addsToCode(wanted: string, held: string): boolean {
  const indentation = (text: string) =>
    text
      .match(/^[ \t\u00a0]+(?=\S)/gm)
      ?.join('')
      .replaceAll('\t', '    ').length ?? 0;
  const closes = ([open, close]: string) =>
    wanted.includes(open ?? '') && held.split(close ?? '').length > wanted.split(close ?? '').length;
  return indentation(held) > indentation(wanted) || PAIRS.some(closes);
}

/** Whether the end of the text shows, for a paragraph that was filled in a longer text. */
export function showsEndOf(wanted: string, shown: string): boolean {
  const last = wanted.split('\n').map(normalise).findLast(Boolean) ?? '';
  return normalise(shown).includes(last.slice(-40));
}

/** Removes case, accents, spacing and punctuation. */
export function normalise(text: string): string {
  return text
    .normalize('NFKD')
    .toUpperCase()
    .replace(/[^\p{L}\p{N}\p{So}]/gu, '');
}

export function describeValue({ value, secret }: FieldState): string {
  if (value === '') return 'it is empty';
  return secret ? 'it holds something else' : `it holds ${quote(value)}`;
}

/** An email field holds an accented domain in Punycode. */
function withAsciiDomain(text: string): string {
  return text.replace(/(?<=@)[\p{L}\p{N}.-]+$/u, (domain) => URL.parse(`http://${domain}`)?.hostname ?? domain);
}

function withoutZeros(text: string): string {
  return text.replace(/(?<![\d.,])0+(?=\d)/g, '');
}

function countOf(pattern: RegExp, text: string): number {
  return text.match(pattern)?.length ?? 0;
}
