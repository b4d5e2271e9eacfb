import { createHash } from 'node:crypto';
import type { ConfirmationRequest, Submission } from '../../../../core/guards/confirmation.ts';
import { clip } from '../../../../core/text.ts';
import type { FormNotes } from './form-watch.ts';
import { detailsOf } from './request-details.ts';

/** Describes a step that may send something which no paused request would show. `why` tells the person so. */
export function submitRequest({ url, fields }: Submission, why: string, notes?: FormNotes) {
  const { details, remarks = [] } = detailsOf(fields, notes);
  const digest = createHash('sha256').update(JSON.stringify(fields)).digest('hex');
  return { kind: 'submit' as const, url, details, remarks: [why, ...remarks], digest };
}

/** Describes a download without its query or a blob's name, since those may differ when the step is repeated. */
export function downloadRequest(address: string, name: string): ConfirmationRequest {
  const { protocol, origin, pathname } = new URL(address);
  const url = /^https?:$/.test(protocol) ? origin + pathname : origin === 'null' ? `${protocol},` : `${origin}/`;
  return { kind: 'download', url, details: [{ name: 'File', value: clip(name, 200) }] };
}
