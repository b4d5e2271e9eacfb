interface TextSource {
  setEncoding(encoding: 'utf8'): unknown;
  on(event: 'data', listener: (text: string) => void): unknown;
}

export interface Lines {
  /** Receives each line, without its line break. It may be replaced between two lines. */
  onLine(line: string): void;
}

/** Splits a stream of JSON lines. From Node 24, `readline` also splits at U+2028 and U+2029, which JSON leaves raw. */
export function readLines(source: TextSource, onLine: Lines['onLine']): Lines {
  const lines = { onLine };
  let unfinished = '';
  source.setEncoding('utf8');
  source.on('data', (text) => {
    const parts = text.split('\n');
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop() ?? '';
    for (const line of parts) lines.onLine(line);
  });
  return lines;
}
