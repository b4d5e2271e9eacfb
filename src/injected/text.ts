/** Trims text, and makes each run of white space one space. */
export function tidy(text: string): string {
  const words = withoutTags(text).trim();
  return /[^\S ]| {2}/.test(words) ? words.replace(/\s+/g, ' ') : words;
}

/** Removes Unicode tag characters, which can spell out invisible text. Those in a flag emoji are kept. */
export function withoutTags(text: string): string {
  if (!text.includes('\udb40')) return text;
  return text.replace(/(\u{1f3f4}[\u{e0061}-\u{e007a}]{5}\u{e007f})|[\u{e0000}-\u{e007f}]/gu, '$1');
}

/** Removes characters that have no width, and the private-use ones that icon fonts draw, which mean nothing as text. */
export function withoutGlyphs(text: string): string {
  return text.replace(/[\p{Co}\u200b\ufeff]/gu, '');
}

/** Whether text has a word in it. A number, a symbol or a single letter says little without its tooltip. */
export function hasWords(text: string): boolean {
  return /\p{L}[\p{L}\p{M}]/u.test(text);
}
