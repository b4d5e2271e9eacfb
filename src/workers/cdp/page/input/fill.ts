import { fault, PillionError } from '../../../../core/fault.ts';
import { showsEndOf, tookText } from '../../../../core/page/filled.ts';
import { chordsOf } from '../../../../core/page/keys.ts';
import { count, quote } from '../../../../core/text.ts';
import type { FieldState } from '../agent/act/field.ts';
import { notePassword } from '../note-passwords.ts';
import type { Target } from '../target.ts';
import type { World } from '../world.ts';
import { ECHO_MS, holds, type Recheck, TRY_OTHER } from './echo.ts';
import type { Asking, Hand } from './hand.ts';
import { awaitFocus, liftKey, strike } from './keyboard.ts';
import { nudge } from './nudge.ts';
import { type } from './type.ts';
import { vetField } from './vet.ts';

const MAX_RETYPED = 200;
const MAX_ARROWS = 500;

/** Replaces a field's content, and checks that the page kept it. */
export async function fill(hand: Hand, { world, id: targetId }: Target, text: string): Promise<Recheck | undefined> {
  const token = hand.token(world);
  const before = await world.call('enterField', targetId, token);
  await awaitFocus(hand, world);
  const { id, kind } = before;
  await vetField(hand, { world, id });
  if (before.secret) notePassword(hand, text);
  const read = (how: Asking = 'call') => world[how]('fieldState', id, targetId);
  let wanted = text;
  const took = (now: FieldState | undefined) =>
    !now ||
    (kind === 'picker' ? now.value === wanted : tookText(wanted, now.value, before.value)) ||
    (now.shown !== undefined && showsEndOf(wanted, now.shown)) ||
    (kind === 'part' && now.value !== before.value && showsEndOf(wanted, now.value));
  const outcome = () => hand.untilAfter(ECHO_MS, read, took);

  if (kind === 'picker') {
    const staged = await world.call('stageValue', token, id, text);
    wanted = staged.value;
    await nudge(hand, world, token, staged);
  } else if (kind === 'stepper') await stepTo(hand, text, read);
  else {
    if (kind === 'text') {
      // An editor knows better than the DOM what all of its text is, and hears of a selection in a later task.
      await strike(hand, 'Mod+a');
      await world.call('afterTask');
    }
    hand.commit();
    await (text === ''
      ? strike(hand, 'Backspace')
      : Promise.all([hand.send('Input.insertText', { text }), liftKey(hand)]));
  }
  let now = await outcome();
  const tooLong = before.maxLength >= 0 && text.length > before.maxLength;
  // A mask may take nothing but single keys.
  if (
    !took(now) &&
    now?.focused &&
    kind === 'line' &&
    !tooLong &&
    text.length <= MAX_RETYPED &&
    !/[\n\r\t]/.test(text)
  ) {
    await world.call('selectFieldText', id);
    await strike(hand, 'Backspace');
    for (const chord of chordsOf(text)) {
      await strike(hand, chord);
      await world.call('afterTask');
    }
    now = await outcome();
  }
  if (!now) return kind === 'picker' || kind === 'stepper' ? undefined : requireLanded(world, token, before);
  if (took(now)) {
    return async () => {
      const later = await read();
      if (!later || took(later) || later.value !== before.value) return undefined;
      return fault('NO_EFFECT', `${later.label} took the text, and the page undid that: ${holds(later)}`, TRY_OTHER);
    };
  }
  const { blocked } = await world.call('disarmInput', token);
  // One box of a code has taken its character, and passed the focus to the next.
  if (
    now.maxLength === 1 &&
    now.value === text[0] &&
    !now.focused &&
    (await world.call('typingState')).field?.maxLength === 1
  )
    return void (await type(hand, text.slice(1)));
  const next = tooLong
    ? `it takes ${count(now.maxLength, 'character')}; for a code in several boxes, use the step type`
    : TRY_OTHER;
  throw new PillionError(
    blocked?.fault ?? fault('NO_EFFECT', `${now.label} did not keep the text: ${holds(now)}`, next),
  );
}

/** A field may go because it has had its text, or before it could get it. */
async function requireLanded(world: World, token: number, { label }: FieldState): Promise<undefined> {
  if ((await world.call('disarmInput', token)).landed > 0) return undefined;
  const next = 'observe the page, and fill what has taken its place';
  throw new PillionError(fault('STALE_REF', `${label} went as it got the focus, and nothing was typed`, next));
}

/** Walks a slider that the page draws itself towards a number, until it is there, past it or stuck. */
async function stepTo(hand: Hand, text: string, read: () => Promise<FieldState | undefined>): Promise<void> {
  const goal = Number(text);
  if (text.trim() === '' || Number.isNaN(goal))
    throw new PillionError(fault('BAD_ARGUMENT', `text: ${quote(text, 40)} is not a number`, 'give a slider a number'));
  const distance = async () => goal - Number((await read())?.value);
  let left = await distance();
  const direction = Math.sign(left);
  // Some sliders know only the arrows that point along them.
  const keys = direction > 0 ? ['ArrowUp', 'ArrowRight'] : ['ArrowDown', 'ArrowLeft'];
  for (let arrows = 0; keys[0] && left * direction > 0 && arrows < MAX_ARROWS; arrows++) {
    const last = left;
    await strike(hand, keys[0]);
    left = await hand.until(ECHO_MS, distance, (now) => now !== last);
    if (left === last) keys.shift();
  }
}
