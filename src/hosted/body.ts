import type { IncomingMessage } from 'node:http';
import getRawBody, { type RawBodyError } from 'raw-body';
import { withTimeout } from '../core/with-timeout.ts';
import { ARRIVAL_MS, MAX_BODY_BYTES } from './limits.ts';
import { Refusal } from './refusal.ts';

/** Reads a request's body as JSON. A body that is too large or too slow is refused as soon as that is known. */
export async function readJson(request: IncomingMessage): Promise<unknown> {
  const reading = getRawBody(request, { length: request.headers['content-length'], limit: MAX_BODY_BYTES });
  const bytes = await withTimeout(ARRIVAL_MS, reading).catch(({ status }: RawBodyError) => {
    throw new Refusal(status === 413 ? 'size' : 'json');
  });
  if (!bytes) throw new Refusal('slow');
  try {
    // The decoder drops the byte order mark with which some shells begin a file.
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new Refusal('json');
  }
}
