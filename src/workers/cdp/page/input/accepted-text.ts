import { quote } from '../../../../core/text.ts';
import type { FieldState } from '../../../../injected/input/field.ts';

/** How long a page may take to show the text that it was given. */
export const UPDATE_MS = 400;
/** How long a full box of a code may take to move the focus to the next. */
export const NEXT_BOX_MS = 250;
export const TEXT_ADVICE = 'see what the page says about the field, and give text that it accepts';

const PLAIN_NUMBER = /^-?\d+(\.\d+)?$/;
const THOUSANDS = /^-?\d{1,3}(\.\d{3})+$/;

/** Whether a field that went from `before` to `held` accepted `wanted`. It may be reformatted, but not cut. */
export function tookText(wanted: string, held: string, before: string): boolean {
  if (held === wanted || held === withAsciiDomain(wanted)) return true;
  const [want, have, had] = [normalise(wanted), normalise(held), normalise(before)];
  // An empty input mask still shows its pattern, such as "+1 (___)" or "0.00".
  if (wanted.trim() === '') return /^0*$/.test(have) || (have.length <= 3 && have.length < had.length);
  if (want === '') return held.includes(wanted.trim());
  // A number field drops a decimal comma, which makes another number.
  const number = wanted.replace(/^(-?\d+),(\d\d?)$/, '$1.$2');
  if (PLAIN_NUMBER.test(number) && PLAIN_NUMBER.test(held) && !THOUSANDS.test(held))
    return withoutPadding(number) === withoutPadding(held);
  if (have === want || normalise(withoutZeros(held)) === normalise(withoutZeros(wanted))) return true;
  const keptTheOld =
    held === before || (had.length > 3 && have.includes(had) && have.length >= had.length + want.length);
  return have.includes(want) && !keptTheOld;
}

/** Whether the end of the text shows, for an editor that draws only the lines near its caret. */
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

/** Works on text, because a card number has more digits than a float. */
function withoutPadding(number: string): string {
  return withoutZeros(number.includes('.') ? number.replace(/\.?0*$/, '') : number);
}
