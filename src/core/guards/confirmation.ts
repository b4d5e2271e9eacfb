import { type Fault, fault } from '../fault.ts';
import { quote } from '../text.ts';

export const CONFIRMABLE = ['submit', 'download', 'new-origin'] as const;
export type Confirmable = (typeof CONFIRMABLE)[number];

/** A request that needs the person's approval, as it is shown to them. An approval covers only an identical request. */
export interface ConfirmationRequest {
  kind: Confirmable;
  /** Where the request goes; for `new-origin`, the first page there. */
  url: string;
  method?: string;
  /** What is sent, or what is saved, as names and values. */
  details: [name: string, value: string][];
  /** A hash of all that is sent, including the passwords that `details` hides. */
  digest?: string;
}

/** A form as it would be sent. */
export interface Submission {
  url: string;
  method: string;
  fields: { name: string; value: string; secret?: boolean }[];
}

export function isSameRequest(one: ConfirmationRequest, other: ConfirmationRequest): boolean {
  const key = ({ kind, url, method, details, digest }: ConfirmationRequest) =>
    JSON.stringify(kind === 'new-origin' ? [kind, new URL(url).origin] : [kind, url, method, details, digest]);
  return key(one) === key(other);
}

/** Describes a request in one line. It leaves out the query and the values, since the line also goes to a webhook. */
export function describeRequest({ kind, url }: ConfirmationRequest): string {
  const { origin, pathname, protocol } = new URL(url);
  const place = quote(/^https?:$/.test(protocol) ? origin + (kind === 'new-origin' ? '' : pathname) : protocol);
  return { submit: `submit to ${place}`, download: `download ${place}`, 'new-origin': `go to ${place}` }[kind];
}

export function confirmationPending(confirmation: ConfirmationRequest): Fault {
  const again = 'call showBrowser with waitSeconds 50 for their answer; after "done", repeat';
  const what = `the person has been asked whether you may ${describeRequest(confirmation)}`;
  return fault('CONFIRMATION_PENDING', what, `${again} what was stopped, unchanged`);
}
