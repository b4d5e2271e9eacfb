import { afterEach, expect, test, vi } from 'vitest';
import { fault, PillionError } from '../../../../../src/core/fault.ts';
import {
  errorOfRefusal,
  ignoreClosed,
  ignoreInterrupted,
  ignoreRefused,
} from '../../../../../src/workers/cdp/connection/errors.ts';

afterEach(() => vi.restoreAllMocks());

function loggedBy(handler, error) {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  handler(error);
  return log.mock.calls.join('\n');
}

test.for(['No target with given id found', 'Session with given id not found.', 'Inspected target navigated or closed'])(
  'a closed target is not logged: %s',
  (refusal) => expect(loggedBy(ignoreClosed, errorOfRefusal('Page.enable', refusal))).toBe(''),
);

test("another refusal is logged, without the page's text", () => {
  const error = errorOfRefusal('DOM.querySelector', 'Invalid selector: "hunter2"');
  expect(loggedBy(ignoreClosed, error)).toBe('unexpected DOM.querySelector: Invalid selector');
});

test('a mistake in the code is logged with its stack', () => {
  expect(loggedBy(ignoreClosed, new TypeError('x'))).toMatch(/^unexpected TypeError\n +at .*errors\.test\.js/);
});

test('a time-out is logged even where a dialog would not be', () => {
  const error = (code) => new PillionError(fault(code, '', ''));
  expect(loggedBy(ignoreInterrupted, error('DIALOG_OPEN'))).toBe('');
  expect(loggedBy(ignoreInterrupted, error('TAB_UNRESPONSIVE'))).toContain('[TAB_UNRESPONSIVE]');
});

test("only Chrome's own refusals count as expected ones", () => {
  expect(ignoreRefused(errorOfRefusal('DOM.resolveNode', 'Node is detached'))).toBeUndefined();
  expect(() => ignoreRefused(new TypeError('x'))).toThrow(TypeError);
});
