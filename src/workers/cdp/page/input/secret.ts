import { setTimeout as sleep } from 'node:timers/promises';
import { codedError, type PillionError } from '../../../../core/fault.ts';
import { keyOf, type Secret } from '../../../../core/secrets/secret.ts';
import { codeFor } from '../../../../core/secrets/totp.ts';
import { quote } from '../../../../core/text.ts';
import type { FieldState } from '../../../../injected/input/field.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import type { Target } from '../target.ts';
import { tookText, UPDATE_MS } from './accepted-text.ts';
import { checkFieldAllowed, checkKeyAllowed, checksKeys } from './check-input-allowed.ts';
import { awaitFocus, chordOf, sendKeyUp } from './keyboard.ts';
import type { StepInput } from './step-input.ts';
import { awaitNextBox, focusOf, focusTarget } from './typing.ts';

export async function fillSecret(input: StepInput, { injected, id: targetId }: Target, name: string) {
  const secret = secretNamed(input, name);
  await requireOrigin(injected, secret);
  const { id, maxLength, value: before } = await injected.call('enterField', targetId);
  await checkFieldAllowed(input, { injected, id });
  await awaitFocus(input, injected);
  if (maxLength === 1) return void (await typeSecret(input, undefined, name));
  const text = await textOf(input, secret);
  const field = await insert(input, injected, text, id);
  const took = (now: FieldState | undefined) => !now || tookText(text, now.value, before);
  if (!took(await input.until(UPDATE_MS, () => injected.call('fieldState', id, targetId), took))) throw notKept(field);
}

/** Types a secret one character at a time, following the focus. */
export async function typeSecret(input: StepInput, target: Target | undefined, name: string): Promise<void> {
  const secret = secretNamed(input, name);
  if (target) {
    await requireOrigin(target.injected, secret);
    await focusTarget(input, target, true);
  }
  // A refused step must not make a code, because its masking would give the code away.
  if (secret.totp) await requireOrigin((await focusOf(input)).injected, secret);
  const characters = [...(await textOf(input, secret))];
  let now = await focusOf(input);
  let last: typeof now | undefined;
  for (const [index, character] of characters.entries()) {
    if (now.full && now.field?.maxLength === 1) await now.injected.call('selectFieldText');
    const before = now.full ? await focusOf(input) : now;
    await requireOrigin(before.injected, secret);
    // Once a field holds part of a secret it counts as a password field, so it is checked first, with any letter.
    if (checksKeys(input) && (before.injected !== last?.injected || before.id !== last.id))
      await checkKeyAllowed(input, chordOf('a'));
    last = before;
    const field = await insert(input, before.injected, character);
    input.delivered = 'a part of the secret';
    const changed = ({ mark, injected }: typeof now) => mark !== before.mark || injected !== before.injected;
    now = await input.until(UPDATE_MS, () => focusOf(input), changed);
    // A field with an input mask may drop separators.
    if (now.mark === before.mark && /[\p{L}\p{N}]/u.test(character)) throw notKept(field);
    if (now.full && index < characters.length - 1) now = await awaitNextBox(input, now);
  }
}

function secretNamed({ scope }: StepInput, name: string): Secret {
  const secret = scope.secrets.find((each) => keyOf(each.name) === keyOf(name));
  if (!secret) throw codedError('NOT_FOUND', `there is no secret ${quote(name, 80)}`, 'call showBrowser');
  return secret;
}

/** What is typed for a secret. A seed never reaches the page: its code does, and is masked from then on. */
async function textOf({ scope }: StepInput, { name, origin, value, totp }: Secret): Promise<string> {
  if (!totp) return value;
  const { code, waitMs } = codeFor(value, totp, Date.now());
  await sleep(waitMs);
  scope.signal.throwIfAborted();
  const typed = { name, origin, value: code };
  scope.secrets.push(typed);
  scope.services.emit({ type: 'code.typed', code: typed });
  return code;
}

/** An injected script belongs to one document, so the origin cannot change before the insertion. */
async function requireOrigin(injected: InjectedScript, { name, origin }: Secret): Promise<void> {
  const found = await injected.call('ownOrigin');
  if (found === origin) return;
  const what = `the secret ${name} is only for ${origin}, and this field is in a frame of ${quote(found)}`;
  throw codedError('REFUSED', what, 'make sure that this is the right site; if it is, call showBrowser');
}

/** The page's key events name no key, as with a phone's keyboard. */
async function insert(input: StepInput, injected: InjectedScript, text: string, id?: number): Promise<FieldState> {
  await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Unidentified' });
  input.scope.signal.throwIfAborted();
  const field = await injected.call('insertSecret', text, id);
  input.commit();
  await sendKeyUp(input);
  await injected.call('afterTask');
  return field;
}

function notKept({ label }: FieldState): PillionError {
  const next = 'try the other of fill and type; if that fails too, call showBrowser';
  return codedError('NO_EFFECT', `${label} did not keep the secret`, next);
}
