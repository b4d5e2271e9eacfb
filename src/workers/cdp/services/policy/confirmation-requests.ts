import { createHash } from 'node:crypto';
import type { ConfirmationRequest, Submission } from '../../../../core/guards/confirmation.ts';
import { clip, count } from '../../../../core/text.ts';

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

/** Describes a download without its query or a blob's name, since those may differ when the step is repeated. */
export function downloadRequest(address: string, name: string): ConfirmationRequest {
  const { protocol, origin, pathname } = new URL(address);
  const url = /^https?:$/.test(protocol) ? origin + pathname : origin === 'null' ? `${protocol},` : `${origin}/`;
  return { kind: 'download', url, details: [['File', clip(name, 200)]] };
}
