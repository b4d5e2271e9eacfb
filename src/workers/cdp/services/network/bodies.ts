import { isUtf8 } from 'node:buffer';
import type { Protocol } from 'devtools-protocol';
import { logError } from '../../../../core/fault.ts';
import { withTimeout } from '../../../../core/time.ts';
import { CdpError } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Request } from '../../targets/tab-events.ts';
import type { Bodies, Body, Exchange } from './exchange.ts';

const RENEW_AFTER_REQUESTS = 5000;
const QUIET_MS = 250;
/** How much of the bodies Chrome keeps. A body is sent to Pillion only when a call asks for it. */
const BODY_BUFFERS = { maxTotalBufferSize: 10_000_000, maxResourceBufferSize: 2_000_000 };
/** A request's body of up to this size is included in `Network.requestWillBeSent`. */
export const MAX_INLINE_BODY = 200_000;
const ANSWER_MS = 5000;
const BINARY = { missing: 'not text' };
const GONE = { missing: 'Chrome does not hold it: it is too large or too old, was never read, or its tab has closed' };

/** The sessions that may be able to give an exchange's bodies. */
export interface BodyHolders {
  requestId: string;
  sessions: Session[];
}

export async function bodiesOf(exchange: Exchange, holders: BodyHolders | undefined): Promise<Bodies> {
  const { requestId = '', sessions = [] } = holders ?? {};
  const ask = async (get: (session: Session) => Promise<Body>) => {
    const answers = [...new Set(sessions)].filter(({ ended }) => !ended).map(get);
    return (await withTimeout(ANSWER_MS, Promise.any(answers).catch(ifNoneHasIt))) ?? GONE;
  };
  const sent = async (session: Session) => {
    const { postData, base64Encoded } = await session.send('Network.getRequestPostData', { requestId });
    return textIn(postData, base64Encoded);
  };
  const received = async (session: Session) => {
    const { body, base64Encoded } = await session.send('Network.getResponseBody', { requestId });
    return textIn(body, base64Encoded);
  };

  const { body, response, redirect, ms, messages, type, url } = exchange;
  const responseBody = () => {
    // Chrome would answer for a redirect with the body of its last hop.
    if (!response || redirect || messages || type === 'websocket' || url.startsWith('data:')) return undefined;
    if (/^(image|media|font)$/.test(type) && !/text|json|xml/.test(response.mimeType)) return BINARY;
    return ms === undefined ? { missing: 'it has not all arrived, or the page has not read it' } : ask(received);
  };
  const [request, answer] = await Promise.all([body === true ? ask(sent) : body && { text: body }, responseBody()]);
  return { request: request || undefined, response: answer };
}

/** The body's text if Chrome included it with the request, or `true` if it has to be asked for. */
export function announcedBody(request: Protocol.Network.Request): Exchange['body'] {
  if (!request.hasPostData) return undefined;
  const body = postedBytes(request);
  return body.length > 0 && isUtf8(body) ? body.toString() : true;
}

export function postedBytes({ postDataEntries = [] }: Protocol.Network.Request) {
  return Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
}

/** Chrome refuses to give a body that it no longer has. */
function ifNoneHasIt({ errors }: AggregateError): undefined {
  for (const error of errors) if (!(error instanceof CdpError)) logError(error);
  return undefined;
}

/** A body that is not text cannot be redacted, so it is never given. */
function textIn(body: string, base64: boolean): Body {
  if (!base64) return { text: body };
  const bytes = Buffer.from(body, 'base64');
  return isUtf8(bytes) ? { text: bytes.toString() } : BINARY;
}

/**
 * Enables `Network` with room for bodies. While it is on, a renderer keeps some kilobytes for each request that its
 * document has ever made. So it is turned off and on again now and then, at a quiet moment, since events are lost meanwhile.
 */
export function enableNetwork(tab: Tab, session: Session): void {
  const enable = () => {
    session.post('Network.enable', { ...BODY_BUFFERS, maxPostDataSize: MAX_INLINE_BODY });
    // Without this, a navigation would discard the bodies.
    if (session === tab.session) session.post('Network.configureDurableMessages', BODY_BUFFERS);
  };
  let requests = 0;
  let quiet: NodeJS.Timeout | undefined;
  const renew = () => {
    // Disabling the domain would end the emulation of being offline.
    if (session.ended || session.offline || tab.navigating) return;
    requests = 0;
    session.post('Network.disable');
    enable();
  };
  const onActivity = (request: Request, started = 0) => {
    if (request.session !== session) return;
    requests += started;
    clearTimeout(quiet);
    if (requests >= RENEW_AFTER_REQUESTS) quiet = setTimeout(renew, QUIET_MS);
  };
  session.subscriptions.defer(
    tab.events.on('request', (request) => onActivity(request, 1)),
    tab.events.on('response', (request) => onActivity(request)),
    tab.events.on('requestFinished', (request) => onActivity(request)),
  );
  enable();
}
