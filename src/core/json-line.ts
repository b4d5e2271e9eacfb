import type { ZodType } from 'zod';
import { logError } from './fault.ts';

/** Parses untrusted JSON. Text that is not JSON and JSON of the wrong shape both give `undefined`. */
export function parseJson<Value>(schema: ZodType<Value>, text: string): Value | undefined {
  return parseAnd(text, (value) => schema.safeParse(value).data);
}

/** Parses an untrusted JSON object without a schema, for the processes that do not load zod. */
export function parseJsonObject(text: string): Record<string, unknown> | undefined {
  return parseAnd(text, (value) => (value instanceof Object ? Object(value) : undefined));
}

export function jsonLine(value: unknown): string {
  return `${JSON.stringify(value)}\n`;
}

function parseAnd<Value>(text: string, check: (value: unknown) => Value): Value | undefined {
  try {
    return check(JSON.parse(text));
  } catch (error) {
    return error instanceof SyntaxError ? undefined : logError(error);
  }
}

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
