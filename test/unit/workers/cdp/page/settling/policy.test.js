import { describe, expect, test } from 'vitest';
import {
  bodyPatience,
  isAwaited,
  pollKey,
  settleDeadline,
  TimerPatience,
} from '../../../../../../src/workers/cdp/page/settling/policy.ts';

describe('the deadline', () => {
  test('is five seconds after the step', () => expect(settleDeadline(1000, [], false)).toBe(6000));
  test('is later while a site has yet to answer', () => expect(settleDeadline(1000, [], true)).toBe(16_000));
  test('starts again with a new document', () => expect(settleDeadline(1000, [3000], false)).toBe(8000));
  test('stops moving in an endless chain of redirects', () => {
    expect(settleDeadline(0, [1000, 4000, 9000, 20_000], false)).toBe(11_000);
  });
  test('is not shortened by a document that came before settling began', () => {
    expect(settleDeadline(4000, [1000], false)).toBe(9000);
  });
});

describe('a request', () => {
  test.for(['Fetch', 'XHR', 'Script', 'Stylesheet'])('of type %s is waited for', (type) => {
    expect(isAwaited({ type, loaderId: 'L' })).toBe(true);
  });
  test.for(['Image', 'Font', 'Ping', 'Media', 'EventSource'])('of type %s is not waited for', (type) => {
    expect(isAwaited({ type, loaderId: 'L' })).toBe(false);
  });
  test('from a worker is not waited for', () => expect(isAwaited({ type: 'Fetch', loaderId: '' })).toBe(false));

  const key = (url, method = 'GET') => pollKey({ method, url });
  test('is the same poll whatever its timestamp', () => {
    expect(key('http://a/feed?t=1700000000&x=1')).toBe(key('http://a/feed?t=1700000999&x=1'));
  });
  test('for another page of results is no poll', () =>
    expect(key('http://a/?page=1')).not.toBe(key('http://a/?page=2')));
  test('with another method is no poll', () => expect(key('http://a/', 'POST')).not.toBe(key('http://a/')));
});

describe("a response's body", () => {
  const patience = (type, response) =>
    bodyPatience(type, { status: 200, mimeType: 'text/plain', headers: {}, ...response });

  test.for([
    ['an event stream', { mimeType: 'text/event-stream' }],
    ['status 204', { status: 204 }],
    ['a length of 0', { headers: { 'Content-Length': '0' } }],
  ])('is not waited for with %s', ([, response]) => expect(patience('Fetch', response).ms).toBe(0));

  test('of unknown length gets one period, however much keeps coming', () => {
    expect(patience('Fetch')).toEqual({ ms: 1500 });
  });
  test.for([{ headers: { 'content-length': '9' } }, { mimeType: 'application/json' }])(
    'that must end is waited for as long as it keeps coming: %j',
    (response) => expect(patience('XHR', response)).toEqual({ ms: 1500, afterData: 1500 }),
  );
  test('that a fetch may leave unread gets less time', () => {
    const headers = { 'Cache-Control': 'private, no-store' };
    expect([patience('Fetch', { headers }).ms, patience('XHR', { headers }).ms]).toEqual([400, 1500]);
  });
  test('of a script is waited for to its end', () => expect(patience('Script').ms).toBe(Number.POSITIVE_INFINITY));
});

describe("a page's timers", () => {
  const calm = (more) => ({ timers: 1, changed: true, busy: false, ...more });

  test('cost nothing if there are none', () => expect(new TimerPatience(true).left(calm({ timers: 0 }), 0)).toBe(0));
  test('get longest while the page shows that it is busy', () => {
    const patience = new TimerPatience(false);
    expect([100, 1100].map((now) => patience.left(calm({ busy: true }), now))).toEqual([1500, 500]);
  });
  test('get half a second if nothing has changed yet', () => {
    const patience = new TimerPatience(false);
    expect([100, 600].map((now) => patience.left(calm({ changed: false }), now))).toEqual([500, 0]);
  });
  test('get half a second once after typing, although the page has changed', () => {
    const patience = new TimerPatience(true);
    expect([0, 10].map((now) => patience.left(calm(), now))).toEqual([500, 0]);
  });
  test('get half a second after a hover, however often the page changes', () => {
    const patience = new TimerPatience(false, true);
    expect([0, 10, 500].map((now) => patience.left(calm(), now))).toEqual([500, 490, 0]);
  });
  test('get a moment for each new one, three times at most', () => {
    const patience = new TimerPatience(false);
    expect([1, 2, 3, 4].map((timers) => patience.left(calm({ timers }), 0))).toEqual([40, 40, 40, 0]);
  });
});
