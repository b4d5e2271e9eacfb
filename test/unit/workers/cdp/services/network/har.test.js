import harValidator from 'har-validator';
import { expect, test } from 'vitest';
import { harOf } from '../../../../../../src/workers/cdp/services/network/har.ts';
import { exchangeOf } from '../../../../../support/exchanges.js';

/** Gives the HAR entry of one exchange, after checking the file against the HAR schema. */
async function entryOf(fields, bodies = {}) {
  const file = JSON.stringify(harOf([{ exchange: exchangeOf(fields), bodies }], '1.0.0'));
  return (await harValidator.har(JSON.parse(file))).log.entries[0];
}

test('the time is split into waiting and receiving', async () => {
  expect(await entryOf()).toMatchObject({
    startedDateTime: '2031-03-09T00:00:00.000Z',
    time: 30,
    timings: { send: 0, wait: 20, receive: 10 },
  });
});

test('both bodies are given, and the size of the response counts bytes', async () => {
  const post = { method: 'POST', headers: { 'content-type': 'text/plain' } };
  expect(await entryOf(post, { request: { text: 'a' }, response: { text: '"é"' } })).toMatchObject({
    request: { postData: { mimeType: 'text/plain', text: 'a' } },
    response: { content: { mimeType: 'application/json', text: '"é"', size: 4 } },
  });
});

test('a comment says why a body is missing', async () => {
  const { response } = await entryOf({}, { response: { missing: 'not text' } });
  expect(response.content).toEqual({ mimeType: 'application/json', size: 120, comment: 'not text' });
});

test('cookies are listed one by one, also from a repeated header', async () => {
  const entry = await entryOf({
    headers: { cookie: 'a=1; b=2' },
    response: { headers: { 'set-cookie': 'a=1; Path=/\nb=2' } },
  });
  const cookies = [
    { name: 'a', value: '1' },
    { name: 'b', value: '2' },
  ];
  expect([entry.request.cookies, entry.response.cookies]).toEqual([cookies, cookies]);
});

test('the query is listed by parameter', async () => {
  expect((await entryOf({ url: 'https://a.test/?q=a%20b' })).request.queryString).toEqual([
    { name: 'q', value: 'a b' },
  ]);
});

test.for([
  ['https://a.test/?a=|&token=[redacted]', 'https://a.test/?a=%7C&token=%5Bredacted%5D'],
  ['http://[::1]:81/100%', 'http://[::1]:81/100%25'],
])('the address %s is made a valid URI', async ([url, uri]) => {
  expect((await entryOf({ url })).request.url).toBe(uri);
});

test('a redirect names its destination', async () => {
  const { response } = await entryOf({ response: { status: 302 }, redirect: { url: 'https://a.test/next' } });
  expect(response).toMatchObject({ status: 302, redirectURL: 'https://a.test/next' });
});

test('a failed request has status 0, and its error as a comment', async () => {
  const { response } = await entryOf({ response: null, failure: 'net::ERR_FAILED' });
  expect(response).toMatchObject({ status: 0, comment: 'net::ERR_FAILED' });
});

test("a WebSocket's messages are written as DevTools writes them", async () => {
  const latest = [
    { sent: true, at: 1000, data: 3 },
    { sent: false, at: 2000, data: 'hi' },
  ];
  expect((await entryOf({ type: 'websocket', messages: { count: 2, latest } }))._webSocketMessages).toEqual([
    { type: 'send', time: 1, opcode: 2, data: '' },
    { type: 'receive', time: 2, opcode: 1, data: 'hi' },
  ]);
});
