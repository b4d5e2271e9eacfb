import { describe, expect, test } from 'vitest';
import { Approvals } from '../../../../../../src/workers/cdp/services/policy/approvals.ts';
import {
  downloadRequest,
  submitRequest,
} from '../../../../../../src/workers/cdp/services/policy/confirmation-requests.ts';

const order = (amount = '1') =>
  submitRequest({ url: 'https://shop.test/order', method: 'POST', fields: [{ name: 'amount', value: amount }] });
const file = downloadRequest('https://shop.test/bill.pdf?token=1', 'bill.pdf');
const visit = (url, more) => ({ url, from: 'https://shop.test/', isMain: true, ...more });

function betweenCalls(...confirm) {
  return Object.assign(new Approvals(), { confirm });
}

function duringAct(approvals) {
  approvals.beginCall({ repeatable: true, hasSteps: true });
  approvals.beginStep({});
  return approvals;
}

describe('a step that needs a yes', () => {
  test('is stopped, and the call asks for it', () => {
    const approvals = duringAct(betweenCalls('submit'));
    expect(() => approvals.require(order())).toThrow('[CONFIRMATION_PENDING]');
    expect(approvals.endCall().asked).toEqual(order());
  });

  test('runs once for each yes', () => {
    const approvals = duringAct(betweenCalls('submit'));
    approvals.grant(order());
    approvals.require(order());
    expect(() => approvals.require(order())).toThrow('[CONFIRMATION_PENDING]');
  });

  test('is asked about again if a field has changed', () => {
    const approvals = duringAct(betweenCalls('submit'));
    approvals.grant(order('1'));
    expect(() => approvals.require(order('1000'))).toThrow('[CONFIRMATION_PENDING]');
  });

  test('lets its own request through, also in a wait, but not in the next step', () => {
    const approvals = duringAct(betweenCalls('submit'));
    approvals.grant(order());
    approvals.require(order());
    approvals.beginStep({ followsUp: true });
    expect(approvals.allows(order())).toBe(true);
    approvals.beginStep({});
    expect(approvals.allows(order())).toBe(false);
  });
});

test('a kind that was not named needs no yes', () => {
  expect(duringAct(betweenCalls('download')).allows(order())).toBe(true);
});

test('a yes to a download is for one file', () => {
  const approvals = duringAct(betweenCalls('download'));
  approvals.grant(file);
  expect([approvals.allows(file), approvals.allows(file)]).toEqual([true, false]);
});

describe('what a page does between calls', () => {
  test('is refused without asking, and the next reply says so once', () => {
    const approvals = betweenCalls('submit');
    expect(approvals.allows(order())).toBe(false);
    expect(duringAct(approvals).endCall()).toEqual({ lines: [expect.stringMatching(/^refused -- .*shop\.test/)] });
    expect(duringAct(approvals).endCall().lines).toEqual([]);
  });

  test("needs no yes after the person's own click, until the agent acts again", () => {
    const approvals = betweenCalls('submit');
    approvals.notePersonsInput();
    expect(approvals.allows(order())).toBe(true);
    duringAct(approvals).endCall();
    expect(approvals.allows(order())).toBe(false);
  });
});

describe('under new-origin, a navigation', () => {
  test.for([
    ['within the origin', visit('https://shop.test/cart'), true],
    ['to another origin', visit('https://bank.test/'), false],
    ['to another port', visit('https://shop.test:8443/'), false],
    ['of a frame', visit('https://bank.test/', { isMain: false }), true],
  ])('%s', ([, navigation, allowed]) => {
    expect(duringAct(betweenCalls('new-origin')).allowsNavigation(navigation)).toBe(allowed);
  });

  test('to an approved origin is allowed from then on', () => {
    const approvals = duringAct(betweenCalls('new-origin'));
    approvals.grant({ kind: 'new-origin', url: 'https://bank.test/login', details: [] });
    const allowed = ['a', 'b'].map((page) => approvals.allowsNavigation(visit(`https://bank.test/${page}`)));
    expect(allowed).toEqual([true, true]);
  });
});
