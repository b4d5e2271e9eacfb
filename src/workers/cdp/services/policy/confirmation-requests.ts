import { createHash } from 'node:crypto';
import type { Protocol } from 'devtools-protocol';
import type { ConfirmationRequest, Submission } from '../../../../core/guards/confirmation.ts';
import { namesPassword } from '../../../../core/guards/credentials.ts';
import { clip, count } from '../../../../core/text.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import { postedBytes } from '../network/bodies.ts';

const MAX_FIELDS = 200;
const MAX_VALUE = 5000;

export function submitRequest({ url, method, fields }: Submission): ConfirmationRequest {
  const details: ConfirmationRequest['details'] = fields
    .slice(0, MAX_FIELDS)
    .map(({ name, value, secret }) => [clip(name, 200), secret && value ? '(not shown)' : clip(value, MAX_VALUE)]);
  if (fields.length > MAX_FIELDS) details.push(['…', `and ${count(fields.length - MAX_FIELDS, 'more field')}`]);
  const digest = createHash('sha256').update(JSON.stringify(fields)).digest('hex');
  return { kind: 'submit', url, method, details, digest };
}

/** A form that a page's own code has sent, read back from its request. */
export async function submissionOf(request: Protocol.Network.Request): Promise<Submission> {
  const { url, method, headers } = request;
  const body = postedBytes(request);
  const form = await new Response(body, { headers }).formData().catch(alreadyGone);
  const entries = form ? [...form] : [['body', body.toString()] as const];
  const fields = entries.map(([name, value]) => ({
    name,
    value: typeof value === 'string' ? value : value.name,
    secret: namesPassword(name),
  }));
  return { url, method, fields };
}

/** A file that has begun to arrive. Its query, or the name of a blob, may be new each time that it is asked for. */
export function downloadRequest(address: string, name: string): ConfirmationRequest {
  const { protocol, origin, pathname } = new URL(address);
  const url = /^https?:$/.test(protocol) ? origin + pathname : origin === 'null' ? `${protocol},` : `${origin}/`;
  return { kind: 'download', url, details: [['File', clip(name, 200)]] };
}
