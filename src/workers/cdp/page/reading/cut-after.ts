/** Where a piece that starts at `from` should end: at a line's end if one is near, and never inside a character. */
export function cutAfter(text: string, from: number, limit: number): number {
  if (text.length - from <= limit) return text.length;
  const piece = text.slice(from, from + limit);
  const near = ['\n\n', '\n', ' ', '>']
    .map((mark) => piece.lastIndexOf(mark) + mark.length)
    .find((end) => end > limit * 0.8);
  return from + (near ?? (/[\ud800-\udbff]$/.test(piece) ? limit - 1 : limit));
}
