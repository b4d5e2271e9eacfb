import { type Fault, fault } from '../fault.ts';
import { bitsOf, parseChord } from '../page/keys.ts';
import { quote } from '../text.ts';
import type { CallTraits } from '../tools/call-traits.ts';
import type { Tenant } from './rules.ts';

const CONTROL_OR_META = 6;
const SHIFT = 8;
const KEY_V = 86;
const KEY_INSERT = 45;

/** Why a hosted server's API key may not make a call. Another key's lane gets the error of one that never existed. */
export function tenantRefusal(
  tenant: Tenant,
  { laneId, owner, traits }: { laneId?: string; owner?: string; traits: CallTraits },
): Fault | undefined {
  if (laneId !== undefined && owner !== tenant.id) {
    const what = `there is no lane ${quote(laneId, 40)}: this key never opened it, or the server has stopped since`;
    return fault('LANE_NOT_FOUND', what, 'call openLane for a new one');
  }
  if (traits.secrets?.length)
    return fault('REFUSED', 'a hosted server types no stored secret', 'call showBrowser, and let the person sign in');
  if (traits.chords?.some(isPasteChord)) {
    const what = "a hosted server's clipboard is every key's, so nothing is pasted from it";
    return fault('REFUSED', what, 'use fill or type');
  }
  return undefined;
}

/** Why an API key that has `open` lanes may not open another. */
export function tenantLaneLimit({ maxLanes }: Tenant, open: number): Fault | undefined {
  const next = 'end one with destroyLane, wait for one to expire, or have PILLION_KEY_LANES raised';
  return open < maxLanes ? undefined : fault('LANE_LIMIT', `this key has all of its ${maxLanes} lanes open`, next);
}

/** Whether Chrome treats a key press as Paste. `modifiers` is CDP's bit field. */
export function pastes({ key, keyCode }: { key: string; keyCode: number }, modifiers: number): boolean {
  if (keyCode === KEY_INSERT) return !!(modifiers & SHIFT);
  return key === 'Paste' || ((keyCode === KEY_V || /^v$/i.test(key)) && !!(modifiers & CONTROL_OR_META));
}

function isPasteChord(chord: string): boolean {
  const { held, key } = parseChord(chord);
  return pastes(key, bitsOf(held));
}
