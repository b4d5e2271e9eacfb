import { fault, PillionError } from '../../../../core/fault.ts';
import { essenceOf } from '../../../../core/page/filled.ts';
import { chordsOf, type Modifier } from '../../../../core/page/keys.ts';
import type { FieldKind } from '../agent/act/field.ts';
import { notePassword } from '../note-passwords.ts';
import type { Target } from '../target.ts';
import type { World } from '../world.ts';
import { refusingChooser } from './chooser.ts';
import { ECHO_MS, holds, PASS_ON_MS, TRY_OTHER } from './echo.ts';
import { listensFor, watchEffects } from './effects.ts';
import type { Hand } from './hand.ts';
import { awaitFocus, chordOf, strike } from './keyboard.ts';
import { askAtFocus } from './locate.ts';

export async function press(hand: Hand, target: Target | undefined, text: string, held: Modifier[]): Promise<void> {
  const chord = chordOf([...held, text].join('+'));
  if (target) await giveKeys(hand, target, false);
  const { world } = await focusOf(hand);
  await refusingChooser(hand, world, async () => {
    // Keys take another way to the page than commands do, and could overtake the interception.
    await world.call('typingState');
    await strike(hand, chord);
    await world.call('afterTask');
  });
}

export async function giveKeys(hand: Hand, { world, id }: Target, typing: boolean): Promise<FieldKind | undefined> {
  const kind = await world.call('focusForKeys', id, typing);
  await awaitFocus(hand, world);
  return kind;
}

/** Types key by key into whatever has the focus at each. */
export async function type(hand: Hand, text: string): Promise<void> {
  let now = await focusOf(hand);
  const first = now;
  if (now.locked)
    throw new PillionError(
      fault('NOT_EDITABLE', `${now.field?.label} has the focus, and is read-only`, 'name a field'),
    );
  if (!first.field) await watchEffects(hand, first.world);

  const chords = chordsOf(text);
  /** What the present field has been sent, and whether a letter of it left no trace. */
  let [typed, lost] = ['', false];
  let arrived = true;
  const check = async () => {
    if (!lost) return;
    const shows = ({ field }: typeof now) => !field || essenceOf(field.shown ?? field.value).includes(typed);
    const last = await hand.until(ECHO_MS, () => focusOf(hand), shows);
    const { field } = last;
    if (!field || shows(last)) return;
    throw new PillionError(fault('NO_EFFECT', `${field.label} did not take every key: ${holds(field)}`, TRY_OTHER));
  };
  for (const [index, chord] of chords.entries()) {
    const { key } = chord.key;
    if (key === 'Enter' || key === 'Tab') await check();
    // A box of a code that is reached full, as after a wrong try, is typed over.
    if (arrived && now.full && now.field?.maxLength === 1 && essenceOf(key).length === 1) {
      await now.world.call('selectFieldText');
      now = await focusOf(hand);
    }
    if (now.field?.secret) notePassword(hand, now.field.value + (chord.key.text ?? '').replace(/[\r\n\t]/, ''));
    const before = now;
    await strike(hand, chord);
    await before.world.call('afterTask');
    now = await focusOf(hand);
    if (now.full && now.mark !== before.mark && index < chords.length - 1 && sameField(before, now)) {
      const filled = now.mark;
      now = await hand.until(
        PASS_ON_MS,
        () => focusOf(hand),
        ({ mark }) => mark !== filled,
      );
    }
    arrived = !sameField(before, now);
    if (key === 'Enter' || key === 'Tab' || arrived) [typed, lost] = ['', false];
    else {
      typed += essenceOf(key);
      lost ||= !!now.field && now.mark === before.mark && essenceOf(key) !== '';
    }
  }
  await check();
  if (first.field || now.field || text === '') return;
  const { changed, claimed } = await first.world.call('effectsSeen');
  if (changed || claimed.length > 0 || (await listensFor(hand, first.world, ['keydown', 'keypress', 'keyup']))) return;
  throw new PillionError(
    fault('NO_EFFECT', 'no field has the focus, and the page ignored the keys', 'give the field as the target'),
  );
}

function sameField(a: { world: World; serial?: number }, b: { world: World; serial?: number }): boolean {
  return a.world === b.world && a.serial === b.serial;
}

/** The document that keys go to, and the state of its focused field. */
export function focusOf(hand: Hand) {
  return askAtFocus(hand, (world) => world.call('typingState'));
}
