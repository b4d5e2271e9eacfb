import { type Fault, fault } from '../fault.ts';
import { quote } from '../text.ts';

export const CONFIRMABLE = ['submit', 'write', 'download', 'new-origin', 'carry'] as const;
export type Confirmable = (typeof CONFIRMABLE)[number];

/** One value that is sent or saved. */
export interface Detail {
  name: string;
  value: string;
  /** The label of the page's field of that name, and the text of its option with that value. */
  label?: string;
  option?: string;
  /** `value` is Pillion's description of what is sent, and not the thing itself. */
  described?: boolean;
}

/** Something that needs the person's yes, as it is shown to them. */
export interface ConfirmationRequest {
  kind: Confirmable | 'socket';
  /** Where it goes; for `new-origin`, the first page there. */
  url: string;
  method?: string;
  details: Detail[];
  /** The values that say what the site is to do, such as `action=save`, where one address serves many purposes. */
  command?: string;
  /** What else the person should know before they answer. */
  remarks?: string[];
  /** A hash of all that a step would send, including what `details` hides. */
  digest?: string;
}

/** A request that has been put to the person. */
export interface Confirmation extends ConfirmationRequest {
  /** An answer names this, so that it can never count for another request. */
  id: string;
  /** The request itself is waiting, and a yes releases it. Otherwise a step was stopped, and has to be repeated. */
  held: boolean;
  /** The person may allow its method and address for the rest of the lane. */
  mayLast?: boolean;
}

/** `drop` is any ending other than an answer. It also ends a yes that has not been used. */
export type Decision = 'allow' | 'always' | 'deny' | 'drop';

/** What the worker tells a lane about its questions. A request is `gone` if its page has given it up. */
export type ConfirmationNews =
  { type: 'request.held'; tab: string; confirmation: Confirmation } | { type: 'request.gone'; id: string };

/** What a page says about the fields of one name. */
export interface FieldNote {
  name: string;
  label: string;
  /** The text of each choice, by its value. */
  options: [value: string, text: string][];
  /** What it holds, if it is a password field. */
  password?: string;
}

/** A form as it looks before it is sent. */
export interface Submission {
  url: string;
  method: string;
  fields: { name: string; value: string; secret?: boolean }[];
  /** It names no action and no method, so a script is probably going to send it. */
  scripted?: boolean;
}

export const REQUEST_LOST = "what was waiting for the person's yes was not sent; repeat the step to ask again";

/** Whether some of these guards make Chrome pause requests. The others only look at steps and downloads. */
export function holdsRequests(confirm: Confirmable[]): boolean {
  return confirm.some((kind) => kind !== 'download' && kind !== 'carry');
}

export function isSameRequest(one: ConfirmationRequest, other: ConfirmationRequest): boolean {
  const key = ({ kind, url, method, details, digest }: ConfirmationRequest) =>
    JSON.stringify([kind, url, method, details, digest]);
  return key(one) === key(other);
}

/** Describes a request in one line. It leaves out the query and the values, since the line also goes to a webhook. */
export function describeRequest({ kind, url, method = '' }: ConfirmationRequest): string {
  const { origin, pathname, protocol } = new URL(url);
  const [site, page] = [origin, origin + pathname].map((text) => quote(/^https?:$/.test(protocol) ? text : protocol));
  return {
    submit: `submit to ${page}`,
    // A page may choose any token as its method.
    write: `send a ${/^[A-Z]{1,12}$/.test(method) ? method : 'request'} to ${page}`,
    socket: `open a WebSocket to ${quote(new URL(url).host)}`,
    download: `download ${page}`,
    'new-origin': `go to ${site}`,
    carry: `take what was read on another site to ${site}`,
  }[kind];
}

export function confirmationPending(confirmation: Confirmation): Fault {
  const wait = 'call showBrowser with waitSeconds 50 for their answer';
  const what = `the person has been asked whether you may ${describeRequest(confirmation)}`;
  if (!confirmation.held)
    return fault('CONFIRMATION_PENDING', what, `${wait}; after "done", repeat what was stopped, unchanged`);
  const next = `${wait}. Their yes sends it, so do not repeat the step; hideBrowser gives it up`;
  return fault('CONFIRMATION_PENDING', `the request is held, and ${what}`, next);
}
