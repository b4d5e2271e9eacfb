import { jsonLine } from '../core/json-line.ts';

/** One JSON object a line, on stderr. No caller gives it a key, a lane's id, a link or a page's address. */
export function log(event: string, facts: object = {}): void {
  process.stderr.write(jsonLine({ at: new Date(), event, ...facts }));
}
