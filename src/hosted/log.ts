import { jsonLine } from '../core/json-line.ts';

/** Writes one line of JSON to stderr. Never pass it an API key, a lane's id, a viewer's link or a page's URL. */
export function log(event: string, facts: object = {}): void {
  process.stderr.write(jsonLine({ at: new Date(), event, ...facts }));
}
