import { expect, test } from 'vitest';
import { redactBody, redactExchange } from '../../../../../../src/workers/cdp/services/redaction/redact-exchange.ts';
import { exchangeOf } from '../../../../../support/exchanges.js';

const mask = (text) => text.replaceAll('KNOWN', '[secret:X]');

test.for([
  ['is under a secret name', 'https://a.test/?token=LEAK', 'LEAK'],
  ['is a known secret', 'https://a.test/KNOWN', 'KNOWN'],
])('a value that %s is left in no part of an exchange', ([, text, value]) => {
  const headers = { referer: text };
  const exchange = exchangeOf({
    url: text,
    headers,
    wire: { sent: headers, received: headers },
    body: text,
    response: { statusText: text, headers: { location: text } },
    redirect: { url: text },
    failure: text,
    messages: { count: 1, latest: [{ sent: true, at: 0, data: text }] },
  });
  expect(JSON.stringify([redactExchange(exchange, mask), redactBody({ text }, mask)])).not.toContain(value);
});

test('the headers that crossed the network are the ones that are shown', () => {
  const wire = { sent: { cookie: 'a=1' }, received: { 'set-cookie': 'b=2' } };
  expect(redactExchange(exchangeOf({ wire }), mask)).toMatchObject({
    headers: { cookie: 'a=[redacted]' },
    response: { headers: { 'set-cookie': 'b=[redacted]' } },
  });
});
