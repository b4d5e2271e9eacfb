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
