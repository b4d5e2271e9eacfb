import { expect, test } from 'vitest';
import { listOf, matchesFilter, summaryOf } from '../../../../../../src/workers/cdp/services/network/traffic-text.ts';
import { exchangeOf } from '../../../../../support/exchanges.js';

const EXCHANGES = [
  exchangeOf({ id: 1, type: 'document', url: 'https://shop.test/', bytes: 2500 }),
  exchangeOf({ id: 2, url: 'https://shop.test/missing?a=1', response: { status: 404 } }),
  exchangeOf({
    id: 3,
    method: 'POST',
    url: 'https://api.test/drop',
    response: null,
    failure: 'net::ERR_FAILED',
    bytes: 0,
  }),
  exchangeOf({ id: 4, type: 'ping', url: 'https://shop.test/404', response: null, ms: undefined, bytes: 0, tab: 't2' }),
];

test.for([
  [{}, [1, 2, 3, 4]],
  [{ match: 'get 4xx MISS*a=' }, [2]],
  [{ match: 'a=*miss' }, []],
  [{ match: 'POST' }, [3]],
  [{ match: '404' }, [2]],
  [{ match: 'pending' }, [4]],
  [{ type: 'failed' }, [2, 3]],
  [{ type: 'failed', match: '/drop' }, [3]],
  [{ type: 'xhr' }, [2, 3]],
  [{ type: 'other' }, [4]],
])('the filter %j picks the requests %j', ([filter, ids]) => {
  expect(EXCHANGES.filter((exchange) => matchesFilter(exchange, filter)).map(({ id }) => id)).toEqual(ids);
});

test('the summary counts by type, host and status, with the largest group first', () => {
  expect(summaryOf(EXCHANGES)).toEqual([
    'traffic 4 requests 2.6kB',
    'by type: fetch 2 (120B), document 1 (2.5kB), ping 1 (0B)',
    'by host: "shop.test" 3 (2.6kB), "api.test" 1 (0B)',
    'by status: 200 1 (2.5kB), 404 1 (120B), failed 1 (0B), pending 1 (0B)',
  ]);
});

test('the list has one line for each request, and names its tab only if that is another', () => {
  expect(listOf(EXCHANGES, 't1')).toEqual([
    'r1 GET 200 document 2.5kB 30ms "https://shop.test/"',
    'r2 GET 404 fetch 120B 30ms "https://shop.test/missing?a=1"',
    'r3 POST failed fetch 0B 30ms "https://api.test/drop" error="net::ERR_FAILED"',
    'r4 GET pending ping 0B "https://shop.test/404" tab=t2',
  ]);
});

test('a list that is too long keeps the latest requests', () => {
  const lines = listOf(
    Array.from({ length: 1000 }, (_, n) => exchangeOf({ id: n + 1 })),
    't1',
  );
  expect([lines[0], lines.at(-1)]).toEqual([
    expect.stringMatching(/^more \d+ earlier -- /),
    expect.stringMatching(/^r1000 /),
  ]);
});
