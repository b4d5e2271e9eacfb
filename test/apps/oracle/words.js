const MARKS = /~~|<\/?(?:sup|sub|ins|mark)>/g;
/** Icon fonts' private-use characters, and the characters that take no room. */
const NOT_TEXT = /[\p{Co}\p{Cf}\ufffc]/gu;
const LETTER = /[\p{L}\p{N}]/u;

/** The form in which facts and reports are compared. Case does not count, because CSS can change it. */
export function normalize(text) {
  return text.replace(MARKS, '').replace(NOT_TEXT, '').replace(/\s+/g, ' ').trim().toLowerCase();
}

export const isLetter = (character = '') => LETTER.test(character);

/** Each index at which `part` occurs in `text`. */
export function* placesOf(part, text) {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) yield at;
}

/** Whether `part` occurs in `text` with no letter or digit directly beside it. */
export function hasPhrase(text, part) {
  return [...placesOf(part, text)].some((at) => !isLetter(text[at - 1]) && !isLetter(text[at + part.length]));
}
