import { fault, PillionError } from '../../../../core/fault.ts';
import { tookText } from '../../../../core/page/filled.ts';
import { keyOf, type Secret } from '../../../../core/secrets/secret.ts';
import { quote } from '../../../../core/text.ts';
import type { FieldState } from '../agent/act/field.ts';
import type { Target } from '../target.ts';
import type { World } from '../world.ts';
import { ECHO_MS, PASS_ON_MS } from './echo.ts';
import type { Hand } from './hand.ts';
import { awaitFocus, chordOf, liftKey } from './keyboard.ts';
import { focusOf, giveKeys } from './type.ts';
import { vetField, vetKey, vetsKeys } from './vet.ts';

export async function fillSecret(hand: Hand, { world, id: targetId }: Target, name: string): Promise<undefined> {
  const secret = secretNamed(hand, name);
  await requireOrigin(world, secret);
  const { id, maxLength, value: before } = await world.call('enterField', targetId);
  await vetField(hand, { world, id });
  await awaitFocus(hand, world);
  if (maxLength === 1) return void (await typeSecret(hand, undefined, name));
  const field = await insert(hand, world, secret.value, id);
  const took = (now: FieldState | undefined) => !now || tookText(secret.value, now.value, before);
  if (!took(await hand.until(ECHO_MS, () => world.call('fieldState', id, targetId), took))) throw notKept(field);
}

/** A character at a time, into whatever has the focus at each. */
export async function typeSecret(hand: Hand, target: Target | undefined, name: string): Promise<void> {
  const secret = secretNamed(hand, name);
  if (target) {
    await requireOrigin(target.world, secret);
    await giveKeys(hand, target, true);
  }
  const characters = [...secret.value];
  let now = await focusOf(hand);
  let last: typeof now | undefined;
  for (const [index, character] of characters.entries()) {
    if (now.full && now.field?.maxLength === 1) await now.world.call('selectFieldText');
    const before = now.full ? await focusOf(hand) : now;
    await requireOrigin(before.world, secret);
    // A field counts as a password's from its first character on, so it is judged before that. Any letter stands for it.
    if (vetsKeys(hand) && (before.world !== last?.world || before.serial !== last.serial))
      await vetKey(hand, chordOf('a'));
    last = before;
    const field = await insert(hand, before.world, character);
    const look = () => focusOf(hand);
    now = await hand.until(ECHO_MS, look, ({ mark, world }) => mark !== before.mark || world !== before.world);
    // A field with a format of its own may leave out the separators.
    if (now.mark === before.mark && /[\p{L}\p{N}]/u.test(character)) throw notKept(field);
    const filled = now.mark;
    if (now.full && index < characters.length - 1)
      now = await hand.until(PASS_ON_MS, look, ({ mark }) => mark !== filled);
  }
}

function secretNamed({ job }: Hand, name: string): Secret {
  const secret = job.secrets.find((each) => keyOf(each.name) === keyOf(name));
  if (!secret) throw new PillionError(fault('NOT_FOUND', `there is no secret ${quote(name, 80)}`, 'call showBrowser'));
  return secret;
}

/** A world lives and dies with one document, so its origin cannot change between this and the insertion. */
async function requireOrigin(world: World, { name, origin }: Secret): Promise<void> {
  const found = await world.call('ownOrigin');
  if (found === origin) return;
  const what = `the secret ${name} is only for ${origin}, and this field is in a frame of ${quote(found)}`;
  throw new PillionError(fault('REFUSED', what, 'make sure that this is the right site; if it is, call showBrowser'));
}

/** The page gets a press and a release that name no key, as from a phone's keyboard. */
async function insert(hand: Hand, world: World, text: string, id?: number): Promise<FieldState> {
  await hand.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Unidentified' });
  hand.job.signal.throwIfAborted();
  const field = await world.call('insertSecret', text, id);
  hand.commit();
  await liftKey(hand);
  await world.call('afterTask');
  return field;
}

function notKept({ label }: FieldState): PillionError {
  const next = 'try the other of fill and type; if that fails too, call showBrowser';
  return new PillionError(fault('NO_EFFECT', `${label} did not keep the secret`, next));
}
