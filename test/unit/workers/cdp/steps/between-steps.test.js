import { describe, expect, test } from 'vitest';
import { reasonToStop, settlingFor } from '../../../../../src/workers/cdp/steps/between-steps.ts';

const step = (name, fields) => ({ do: name, ...fields });
const [click, fill, wait] = [step('click', { selector: 'a' }), step('fill', { selector: 'input' }), step('wait')];

describe('settling', () => {
  test('after the last step waits for timers', () =>
    expect(settlingFor(click)).toEqual({ pace: 'usual', patient: true }));
  test('between the fields of a form is brief', () => {
    expect(settlingFor(fill, step('check', { selector: 'b' }))).toMatchObject({ pace: 'brief', patient: false });
  });
  test('waits for timers before a selector, which may name what they bring', () => {
    expect(settlingFor(fill, click)).toMatchObject({ patient: true, typed: true });
  });
  test('does not wait for timers before a ref', () =>
    expect(settlingFor(click, step('click', { ref: 'e1' })).patient).toBe(false));
  test.for(['wait', 'download'])('does not wait again after %s', (name) =>
    expect(settlingFor(step(name)).patient).toBe(false),
  );
  test.for(['scroll', 'hover', 'drag', 'emulate'])('after %s waits for a frame', (name) => {
    expect(settlingFor(step(name), click).pace).toBe('drawn');
  });
});

describe('the next step', () => {
  test('runs if nothing has happened', () => expect(reasonToStop(click, click, {})).toBeUndefined());
  test.for([
    ['closed', 'the tab closed'],
    ['dialog', 'a dialog opened'],
    ['navigating', 'a new page is on its way'],
    ['loaded', 'a new page loaded'],
    ['popup', 'a new tab opened'],
  ])('is stopped by %s', ([change, why]) => expect(reasonToStop(click, click, { [change]: true })).toBe(why));

  test.for(['wait', 'dialog'])('runs after any of those if it is %s, unless the tab has closed', (name) => {
    const changes = { dialog: true, navigating: true, loaded: true, popup: true };
    expect(reasonToStop(click, step(name), changes)).toBeUndefined();
    expect(reasonToStop(click, step(name), { closed: true })).toBe('the tab closed');
  });
  test('runs on a new page that was waited for', () => {
    expect(reasonToStop(wait, click, { loaded: true, loadedInCall: true })).toBeUndefined();
  });
  test.for([{ ref: 'e1' }, { selector: 'a', to: 'e2' }])('cannot use a ref on that page: %j', (fields) => {
    expect(reasonToStop(wait, step('drag', fields), { loadedInCall: true })).toBe('a new page loaded');
  });
  test.for(['navigating', 'loaded'])('runs if it has a target, though the tab is %s', (change) => {
    expect(reasonToStop(click, step('click', { target: 'Next' }), { [change]: true })).toBeUndefined();
  });
  test('runs after a download that came through a new tab', () => {
    expect(reasonToStop(step('download'), click, { popup: true })).toBeUndefined();
  });
});
