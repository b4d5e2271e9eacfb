/** The page's content between two lines that hold a word which it does not, and could not have foreseen. */
export function fence(content: string, randomWord: () => string): string {
  let name: string;
  do name = `page-${randomWord()}`;
  while (content.includes(name));
  return `<${name}>\n${content}${content && '\n'}</${name}>`;
}

/** Text in which nothing can steer a terminal or turn a line around, and only `\n` ends a line. */
export function harmless(text: string): string {
  return text
    .replace(/\r\n?|[\u0085\u2028\u2029]/g, '\n')
    .replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '')
    .toWellFormed();
}

/** Where a piece that starts at `from` should end: at a line's end if one is near, and never inside a character. */
export function cutAfter(text: string, from: number, limit: number): number {
  if (text.length - from <= limit) return text.length;
  const piece = text.slice(from, from + limit);
  const near = ['\n\n', '\n', ' ', '>']
    .map((mark) => piece.lastIndexOf(mark) + mark.length)
    .find((end) => end > limit * 0.8);
  return from + (near ?? (/[\ud800-\udbff]$/.test(piece) ? limit - 1 : limit));
}
