import type { Line } from '../../../../core/page/line.ts';

/** Whether a report's lines hold the text, in their names or values, whatever its case and spacing. */
export function showsText(lines: Line[], text: string): boolean {
  const words = lines.map(({ name, states }) => {
    const value = /(?:^| )value=("(?:[^"\\]|\\.)*")/.exec(states)?.[1];
    return value ? `${name} ${JSON.parse(value)}` : name;
  });
  return plain(words.join(' ')).includes(plain(text));
}

/** A sentence is split into lines at each link, which loses whether a space stood next to its punctuation. */
function plain(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/ ?([\p{P}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]) ?/gu, '$1')
    .trim();
}
