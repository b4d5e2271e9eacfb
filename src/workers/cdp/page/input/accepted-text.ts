const PLAIN_NUMBER = /^-?\d+(\.\d+)?$/;
const THOUSANDS = /^-?\d{1,3}(\.\d{3})+$/;

/** Whether a field that held `before` and now holds `held` took `wanted`. A page may reformat it, and not lose any. */
export function tookText(wanted: string, held: string, before: string): boolean {
  if (held === wanted || held === withAsciiDomain(wanted)) return true;
  const [want, have, had] = [essenceOf(wanted), essenceOf(held), essenceOf(before)];
  // An emptied mask still shows its skeleton: "+1 (___)", "0.00".
  if (wanted.trim() === '') return /^0*$/.test(have) || (have.length <= 3 && have.length < had.length);
  if (want === '') return held.includes(wanted.trim());
  // A number field drops a decimal comma, which makes another number.
  const number = wanted.replace(/^(-?\d+),(\d\d?)$/, '$1.$2');
  if (PLAIN_NUMBER.test(number) && PLAIN_NUMBER.test(held) && !THOUSANDS.test(held))
    return withoutPadding(number) === withoutPadding(held);
  if (have === want || essenceOf(withoutZeros(held)) === essenceOf(withoutZeros(wanted))) return true;
  const keptTheOld =
    held === before || (had.length > 3 && have.includes(had) && have.length >= had.length + want.length);
  return have.includes(want) && !keptTheOld;
}

/** For an editor that draws only the lines near its caret, which is at the end of what was put in. */
export function showsEndOf(wanted: string, shown: string): boolean {
  const last = wanted.split('\n').map(essenceOf).findLast(Boolean) ?? '';
  return essenceOf(shown).includes(last.slice(-40));
}

/** What is left of a text when case, accents, spacing and punctuation are set aside. */
export function essenceOf(text: string): string {
  return text
    .normalize('NFKD')
    .toUpperCase()
    .replace(/[^\p{L}\p{N}\p{So}]/gu, '');
}

/** An email field holds an accented domain in Punycode. */
function withAsciiDomain(text: string): string {
  return text.replace(/(?<=@)[\p{L}\p{N}.-]+$/u, (domain) => URL.parse(`http://${domain}`)?.hostname ?? domain);
}

function withoutZeros(text: string): string {
  return text.replace(/(?<![\d.,])0+(?=\d)/g, '');
}

/** Compared as text, since a card's number has more digits than a float. */
function withoutPadding(number: string): string {
  return withoutZeros(number.includes('.') ? number.replace(/\.?0*$/, '') : number);
}
