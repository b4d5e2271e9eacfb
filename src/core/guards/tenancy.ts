import { type Fault, fault } from '../fault.ts';
import { bitsOf, parseChord } from '../page/keys.ts';
import type { Step } from '../steps/definitions.ts';
import { quote } from '../text.ts';
import type { CallRequest } from './call-policy.ts';

const CONTROL_OR_META = 6;
const SHIFT = 8;
const KEY_V = 86;
const KEY_INSERT = 45;

/** Why a key of a hosted server may not make a call. Another key's lane reads as one that never existed. */
export function tenantRefusal({
  args: { lane, steps = [] },
  client: { tenant },
  owner,
}: CallRequest): Fault | undefined {
  if (!tenant) return undefined;
  if (lane !== undefined && owner !== tenant.id) {
    const what = `there is no lane ${quote(lane, 40)}: this key never opened it, or the server has stopped since`;
    return fault('LANE_NOT_FOUND', what, 'call openLane for a new one');
  }
  if (steps.some(({ secret }) => secret !== undefined))
    return fault('REFUSED', 'a hosted server types no stored secret', 'call showBrowser, and let the person sign in');
  if (steps.some(pressesPaste))
    return fault(
      'REFUSED',
      "a hosted server's clipboard is every key's, so nothing is pasted from it",
      'use fill or type',
    );
  return undefined;
}

/** Whether Chrome takes a key for Paste. `modifiers` are CDP's bits. */
export function pastes({ key, keyCode }: { key: string; keyCode: number }, modifiers: number): boolean {
  if (keyCode === KEY_INSERT) return !!(modifiers & SHIFT);
  return key === 'Paste' || ((keyCode === KEY_V || /^v$/i.test(key)) && !!(modifiers & CONTROL_OR_META));
}

function pressesPaste({ do: verb, text, modifiers = [] }: Step): boolean {
  if (verb !== 'press' || !text) return false;
  const { held, key } = parseChord([...modifiers, text].join('+'));
  return pastes(key, bitsOf(held));
}
