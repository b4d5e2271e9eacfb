import type { ZodType } from 'zod';

/** Reads JSON from outside. Text that is not JSON and JSON of the wrong shape both give `undefined`. */
export function parseJson<Value>(schema: ZodType<Value>, text: string): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

export function jsonLine(value: unknown): string {
  return `${JSON.stringify(value)}\n`;
}
