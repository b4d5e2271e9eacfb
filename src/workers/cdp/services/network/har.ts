import type { Entry, Har, Header } from 'har-format';
import type { Bodies, Exchange, Headers } from './exchange.ts';

/** Writes redacted exchanges as HAR 1.2. Fields that start with `_` are DevTools' extensions. */
export function harOf(exchanges: { exchange: Exchange; bodies: Bodies }[], version: string): Har {
  const entries = exchanges.map(({ exchange, bodies }) => entryOf(exchange, bodies));
  return { log: { version: '1.2', creator: { name: 'Pillion', version }, entries } };
}

function entryOf(exchange: Exchange, { request: sent, response: received }: Bodies): Entry {
  const { at, method, url, type, response, redirect, failure, bytes, messages } = exchange;
  const wait = Math.max(0, response?.waitMs ?? exchange.ms ?? 0);
  const receive = Math.max(0, (exchange.ms ?? 0) - wait);
  const [headers, responseHeaders] = [listed(exchange.headers), listed(response?.headers ?? {})];
  const common = { httpVersion: response?.protocol ?? '', headersSize: -1, bodySize: -1 };
  const text = received && 'text' in received ? received.text : undefined;
  return {
    startedDateTime: new Date(at).toISOString(),
    time: wait + receive,
    request: {
      ...common,
      method,
      url: asUri(url),
      headers,
      cookies: cookiesIn(valuesOf(headers, 'cookie').flatMap((value) => value.split(';'))),
      queryString: [...(URL.parse(url)?.searchParams ?? [])].map(([name, value]) => ({ name, value })),
      postData: sent && {
        mimeType: valuesOf(headers, 'content-type')[0] ?? '',
        ...('text' in sent ? { text: sent.text } : { text: '', comment: sent.missing }),
      },
    },
    response: {
      ...common,
      status: response?.status ?? 0,
      statusText: response?.statusText ?? '',
      headers: responseHeaders,
      cookies: cookiesIn(valuesOf(responseHeaders, 'set-cookie')),
      content: {
        size: text === undefined ? bytes : Buffer.byteLength(text),
        mimeType: response?.mimeType || 'x-unknown',
        text,
        comment: received && 'missing' in received ? received.missing : undefined,
      },
      redirectURL: redirect ? asUri(redirect.url) : '',
      _transferSize: bytes,
      comment: failure,
    },
    cache: {},
    timings: { send: 0, wait, receive },
    _resourceType: type as Entry['_resourceType'],
    _webSocketMessages: messages?.latest.map(({ sent, at, data }) => ({
      type: sent ? 'send' : 'receive',
      time: at / 1000,
      ...(typeof data === 'string' ? { opcode: 1, data } : { opcode: 2, data: '' }),
    })),
  };
}

/** Chrome joins a repeated header's values with line breaks. */
function listed(headers: Headers): Header[] {
  return Object.entries(headers).flatMap(([name, values]) => values.split('\n').map((value) => ({ name, value })));
}

function valuesOf(headers: Header[], wanted: string): string[] {
  return headers.filter(({ name }) => name.toLowerCase() === wanted).map(({ value }) => value);
}

function cookiesIn(pairs: string[]): Header[] {
  return pairs.map((pair) => {
    const [, name = '', value = ''] = /^\s*(?:([^=;]*)=)?([^;]*)/.exec(pair) ?? [];
    return { name, value };
  });
}

/** Escapes the characters that strict HAR readers refuse in a URL, except for an IPv6 host's brackets. */
function asUri(url: string): string {
  const [, start = '', rest = ''] = /^(\w+:\/\/\[[\da-f:]+\])?(.*)/s.exec(url.toWellFormed()) ?? [];
  return start + rest.replace(/[^\w.~:/?#@!$&'()*+,;=%-]|%(?![\da-f]{2})/giu, encodeURIComponent);
}
