import { describe, expect, test } from 'vitest';
import { Approvals } from '../../../../../../src/workers/cdp/services/policy/approvals.ts';
import {
  downloadRequest,
  submitRequest,
} from '../../../../../../src/workers/cdp/services/policy/confirmation-requests.ts';

const ACT = { causesRequests: true, hasSteps: true };
const order = (value = '1') =>
  submitRequest({ url: 'https://shop.test/order', fields: [{ name: 'amount', value }] }, '');
const post = (path = '/save') => ({ kind: 'write', method: 'POST', url: `https://shop.test${path}`, details: [] });
const file = downloadRequest('https://shop.test/bill.pdf?token=1', 'bill.pdf');

/** A lane's approvals, with the questions that its machine would have open. */
function lane(adopted) {
  const approvals = Object.assign(new Approvals(adopted), { confirm: ['submit', 'write', 'download'] });
  const open = new Set();
  approvals.on('news', ({ confirmation, id }) => (confirmation ? open.add(confirmation.id) : open.delete(id)));
  function call(work = () => {}, traits = ACT) {
    const end = approvals.beginCall(traits, 't1');
    approvals.beginStep({});
    try {
      return work();
    } finally {
      end();
    }
  }
  const step = (request) => () => call(() => approvals.require(request));
  function decide(decision, [id] = open) {
    open.delete(id);
    void approvals.decide(id, decision);
    return id;
  }
  const hold = (request = post(), more = {}) => approvals.hold(request, { tab: 't1', mayLast: true, ...more });
  return { approvals, open, call, step, decide, hold };
}

describe('a step that needs a yes', () => {
  test('is asked about once however often it is repeated, and runs once for each yes', () => {
    const { open, step, decide } = lane();
    for (let time = 0; time < 2; time++) expect(step(order())).toThrow('[CONFIRMATION_PENDING]');
    expect(open.size).toBe(1);
    decide('allow');
    step(order())();
    expect(step(order())).toThrow('[CONFIRMATION_PENDING]');
  });

  test.for([
    ['another step is asked about', ({ step }) => expect(step(order('900'))).toThrow()],
    ['the person says no to something else', ({ hold, decide }) => [hold(), decide('deny')]],
    ['its time is up', ({ decide }, id) => decide('drop', [id])],
  ])('loses its yes when %s', ([, happen]) => {
    const world = lane();
    expect(world.step(order('200'))).toThrow();
    happen(world, world.decide('allow'));
    expect(world.step(order('200'))).toThrow('[CONFIRMATION_PENDING]');
  });

  test('takes the place of an earlier step, whose answer then counts for nothing', () => {
    const { open, step, decide } = lane();
    expect(step(order('200'))).toThrow();
    const [earlier] = open;
    expect(step(order('900'))).toThrow();
    expect([open.size, open.has(earlier)]).toEqual([1, false]);
    decide('allow', [earlier]);
    expect(step(order('200'))).toThrow();
  });

  test('keeps one download for one yes, and asks about none between calls', () => {
    const { approvals, open, call, decide } = lane();
    expect([approvals.allowsDownload(file), open.size]).toEqual([false, 0]);
    expect(call(() => approvals.allowsDownload(file))).toBe(false);
    decide('allow');
    expect(call(() => [approvals.allowsDownload(file), approvals.allowsDownload(file)])).toEqual([true, false]);
  });
});

describe('a held request', () => {
  test('is put to the person only once the call has ended', () => {
    const { open, call, hold } = lane();
    expect(call(() => [hold(), open.size][1])).toBe(0);
    expect(open.size).toBe(1);
  });

  test.for([
    ['allow', true],
    ['always', true],
    ['deny', false],
    ['drop', false],
  ])('after %s, goes: %s', async ([decision, goes]) => {
    const { hold, decide } = lane();
    const held = hold();
    decide(decision);
    expect(await held).toBe(goes);
  });

  test('that is allowed for good takes its like with it, and no other address', async () => {
    const { open, hold, decide } = lane();
    const like = [hold(), hold()];
    hold(post('/delete'));
    decide('always');
    expect([await Promise.all([...like, hold()]), open.size]).toEqual([[true, true, true], 1]);
  });

  test('is not allowed for good if the card did not offer that', () => {
    const { open, hold, decide } = lane();
    hold(post(), { mayLast: false });
    decide('always');
    hold();
    expect(open.size).toBe(1);
  });

  test.for(['deny', 'drop'])('is refused unasked after a %s, until the agent acts again', async (decision) => {
    const { approvals, open, call, hold, decide } = lane();
    hold();
    decide(decision);
    call(undefined, { mutates: false });
    expect([await hold(), open.size]).toEqual([false, 0]);
    expect(approvals.lines.take().at(-1)).toMatch(/^refused -- the page tried to send a POST/);
    call();
    hold();
    expect(open.size).toBe(1);
  });

  test('is refused in an adopted lane before its first call, past twenty, and once the lane has ended', async () => {
    expect(await lane(true).hold()).toBe(false);
    const { approvals, open, hold } = lane();
    const held = Array.from({ length: 25 }, () => hold());
    expect(open.size).toBe(20);
    approvals.end();
    expect(await Promise.all([...held, hold()])).not.toContain(true);
  });

  test("goes unasked from the person's first press to the end of their handoff", async () => {
    const { approvals, open, hold } = lane();
    approvals.person.hasTabs = true;
    expect(await hold()).toBe(false);
    approvals.person.notePress();
    expect(await hold()).toBe(true);
    approvals.person.hasTabs = false;
    hold();
    expect(open.size).toBe(1);
  });
});
