import { isUtf8 } from 'node:buffer';
import type { Protocol } from 'devtools-protocol';
import { alreadyGone, withTimeout } from '../../../../core/with-timeout.ts';
import type { Session } from '../../connection/session.ts';
import type { Bodies, Body, Exchange } from './exchange.ts';
import type { NetworkLog } from './network-log.ts';

/** Chrome holds the bodies, and gives one up only when it is asked for. */
export const BODY_BUFFERS = { maxTotalBufferSize: 10_000_000, maxResourceBufferSize: 2_000_000 };
/** A request's body of up to this size comes with its announcement. */
export const MAX_INLINE_BODY = 200_000;
const ANSWER_MS = 5000;
const BINARY = { missing: 'not text' };
const GONE = { missing: 'Chrome does not hold it: it is too large or too old, was never read, or its tab has closed' };

export async function bodiesOf(log: NetworkLog, exchange: Exchange): Promise<Bodies> {
  const { requestId = '', sessions = [] } = log.holders.get(exchange) ?? {};
  const ask = async (get: (session: Session) => Promise<Body>) => {
    const answers = [...new Set(sessions)].filter(({ ended }) => !ended).map(get);
    return (await withTimeout(ANSWER_MS, Promise.any(answers).catch(alreadyGone))) ?? GONE;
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

/** The text that came with a request's announcement, which leaves out its files. */
export function announcedBody(request: Protocol.Network.Request): Exchange['body'] {
  if (!request.hasPostData) return undefined;
  const body = postedBytes(request);
  return body.length > 0 && isUtf8(body) ? body.toString() : true;
}

export function postedBytes({ postDataEntries = [] }: Protocol.Network.Request) {
  return Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
}

/** What is not text cannot be redacted, so it is never given. */
function textIn(body: string, base64: boolean): Body {
  if (!base64) return { text: body };
  const bytes = Buffer.from(body, 'base64');
  return isUtf8(bytes) ? { text: bytes.toString() } : BINARY;
}
