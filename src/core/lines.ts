interface TextSource {
  setEncoding(encoding: 'utf8'): unknown;
  on(event: 'data', listener: (text: string) => void): unknown;
}

export interface Lines {
  /** Gets each line, without its end. Setting another takes effect from the next line. */
  onLine(line: string): void;
}

/** Splits a stream of JSON lines. From Node 24, `readline` also splits at U+2028 and U+2029, which JSON leaves raw. */
export function readLines(source: TextSource, onLine: Lines['onLine'], end = '\n'): Lines {
  const lines = { onLine };
  let begun = '';
  source.setEncoding('utf8');
  source.on('data', (text) => {
    const parts = text.split(end);
    parts[0] = begun + parts[0];
    begun = parts.pop() ?? '';
    for (const line of parts) lines.onLine(line);
  });
  return lines;
}
