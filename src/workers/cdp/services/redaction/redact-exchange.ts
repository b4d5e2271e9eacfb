import type { Mask } from '../../../../core/secrets/mask.ts';
import { clip } from '../../../../core/text.ts';
import type { Body, Exchange, Headers, SocketMessage } from '../network/exchange.ts';
import { redact, redactHeader } from './redact.ts';

const MAX_BODY = 200_000;

/** Every exchange passes through this before it is shown. `mask` hides the values that are known secrets. */
export function redactExchange(exchange: Exchange, mask: Mask): Exchange {
  const { url, headers, wire, response, redirect, failure, messages } = exchange;
  const clean = (text: string) => redact(mask(text));
  const cleanHeaders = (given: Headers) =>
    Object.fromEntries(Object.entries(given).map(([name, value]) => [name, redactHeader(name, mask(value))]));
  const cleanMessage = (message: SocketMessage) =>
    typeof message.data === 'string' ? { ...message, data: clean(message.data) } : message;
  return {
    ...exchange,
    url: clean(url),
    headers: cleanHeaders(wire.sent ?? headers),
    wire: {},
    body: undefined,
    response: response && {
      ...response,
      statusText: clean(response.statusText),
      headers: cleanHeaders({ ...response.headers, ...wire.received }),
    },
    redirect: redirect && { ...redirect, url: clean(redirect.url) },
    failure: failure && clean(failure),
    messages: messages && { ...messages, latest: messages.latest.map(cleanMessage) },
  };
}

export function redactBody(body: Body | undefined, mask: Mask): Body | undefined {
  return body && 'text' in body ? { text: redact(mask(clip(body.text, MAX_BODY))) } : body;
}
