/** What a log's lines may take of a reply. */
export const LOG_ROOM = 16_000;

/** As many of the last lines as fit in `room`, after one that says how many earlier ones did not. */
export function latestLines(lines: string[], room: number, advice: string): string[] {
  let [start, left] = [lines.length, room];
  for (; start > 0; start--) {
    left -= (lines[start - 1]?.length ?? 0) + 1;
    if (left < 0) break;
  }
  return start === 0 ? lines : [`more ${start} earlier -- ${advice}`, ...lines.slice(start)];
}
