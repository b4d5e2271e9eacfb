import { type Fault, fault, PillionError } from '../../../../core/fault.ts';
import type { Chord } from '../../../../core/page/keys.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import { pressKey, sendKeyUp } from './keyboard.ts';
import { askAtFocus } from './locate.ts';
import type { StepInput } from './step-input.ts';

/** The document that had the focus before a key was sent, and how many keys it had received by then. */
interface BeforeKey {
  injected: InjectedScript;
  keys?: number;
}

/** Presses a key in the focused document, lets the page react, and throws if the key never arrived. */
export async function deliverKey(input: StepInput, injected: InjectedScript, chord: Chord | string): Promise<void> {
  const keys = await injected.call('keysReceived');
  await pressKey(input, chord);
  const [keysNow] = await Promise.all([injected.call('keysReceived'), injected.call('afterTask')]);
  await requireKeyDelivered(input, { injected, keys }, keysNow);
}

/** Throws unless the page has received a key since `before`. `keys` is the same document's count now. */
export async function requireKeyDelivered(input: StepInput, before: BeforeKey, keys: number | undefined) {
  if (before.keys === undefined || keys !== before.keys) return;
  // The key goes to another document if the page has just moved the focus there.
  const now = await askAtFocus(input, (injected) => injected.call('typingState'));
  if (now.injected !== before.injected || now.keys !== before.keys) return;
  // Chrome's list of suggestions under a field takes the keys that move in it, and lets others pass.
  if (now.field && (await passesKeys(input, before))) return;
  throw new PillionError(notDelivered('the key'));
}

/** Sends a key that has no name and types nothing, to see whether it arrives. */
async function passesKeys(input: StepInput, { injected, keys }: BeforeKey): Promise<boolean> {
  await Promise.all([
    input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Unidentified' }),
    sendKeyUp(input),
  ]);
  return (await injected.call('keysReceived')) !== keys;
}

/** The fault for input that Chrome acknowledged and then dropped. */
export function notDelivered(input: string): Fault {
  const what = `${input} did not reach the page: Chrome is holding input back, as it does while a dialog of its own is open`;
  return fault('NO_EFFECT', what, 'try once more; if that fails too, load the page again or call showBrowser');
}
