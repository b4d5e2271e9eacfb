import {
  bitsOf,
  type Chord,
  commandOf,
  type Key,
  keyOfModifier,
  type Modifier,
  parseChord,
  parseModifiers,
} from '../../../../core/page/keys.ts';
import type { Step } from '../../../../core/steps/definitions.ts';
import type { Nudge } from '../../../../injected/input/picker.ts';
import { platform } from '../../../../platform/index.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import { checkKeyAllowed, checksKeys } from './check-input-allowed.ts';
import type { StepInput } from './step-input.ts';

const FOCUS_MS = 2000;

/** Waits until a frame has the focus, which a cross-site frame gets only after a delay. */
export async function awaitFocus(input: StepInput, injected: InjectedScript): Promise<void> {
  if (injected.frame.parentId) await input.until(FOCUS_MS, () => injected.call('documentHasFocus'));
}

export function modifiersOf({ modifiers = [] }: Step): Modifier[] {
  return parseModifiers(modifiers, platform.primaryModifier);
}

export function chordOf(text: string): Chord {
  return parseChord(text, platform.primaryModifier);
}

/** Presses and releases a key with its modifiers. */
export async function pressKey(input: StepInput, chord: Chord | string): Promise<unknown> {
  if (typeof chord === 'string') return pressKey(input, chordOf(chord));
  if (checksKeys(input)) await checkKeyAllowed(input, chord);
  const { held, key } = chord;
  const text = held.every((modifier) => modifier === 'Shift') ? key.text : undefined;
  const command = commandOf(chord);
  const event = eventOf(key, held);
  // A key event cannot carry an emoji of several code points.
  const long = text !== undefined && text.length > 2;
  input.commit();
  return holding(input, held, () => [
    text && !long
      ? input.send('Input.dispatchKeyEvent', { type: 'keyDown', ...event, text, unmodifiedText: text })
      : input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', ...event, commands: command ? [command] : [] }),
    ...(long ? [input.send('Input.insertText', { text })] : []),
    input.send('Input.dispatchKeyEvent', { type: 'keyUp', ...event }),
  ]);
}

/** Sends the `keyup` that follows an input method's text, for pages that read a field only then. */
export function sendKeyUp(input: StepInput): Promise<unknown> {
  return input.send('Input.dispatchKeyEvent', { type: 'keyUp', key: 'Unidentified' });
}

/** Sends input with modifiers held. All events go at once, so that no modifier can be left down. */
export function holding(input: StepInput, held: Modifier[], send: () => Promise<unknown>[]): Promise<unknown> {
  const change = (type: 'rawKeyDown' | 'keyUp', modifier: Modifier, down: number) => {
    const event = eventOf(keyOfModifier(modifier), held.slice(0, down));
    return input.send('Input.dispatchKeyEvent', { type, ...event, location: 1 });
  };
  return Promise.all([
    ...held.map((modifier, index) => change('rawKeyDown', modifier, index + 1)),
    ...send(),
    ...held.toReversed().map((modifier, index) => change('keyUp', modifier, held.length - index - 1)),
  ]);
}

/** Presses the arrow keys that set a native picker's staged value with trusted events. */
export async function applyStaged(input: StepInput, injected: InjectedScript, token: number, nudge: Nudge) {
  const { muted, delivered } = nudge;
  if (muted ?? delivered) await awaitFocus(input, injected);
  input.commit();
  if (muted) {
    await pressKey(input, muted);
    await injected.call('unmuteValue');
  }
  if (delivered) await pressKey(input, delivered);
  injected.queue('disarmInput', token);
  await injected.call('commitValue');
}

function eventOf({ key, code, keyCode }: Key, held: Modifier[]) {
  const name = code !== '' || [...key].length === 1 ? key : 'Unidentified';
  const isKeypad = code.startsWith('Numpad');
  return { key: name, code, windowsVirtualKeyCode: keyCode, modifiers: bitsOf(held), isKeypad };
}
