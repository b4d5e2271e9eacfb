import { fault, PillionError } from '../../../../core/fault.ts';
import { chordsOf } from '../../../../core/page/keys.ts';
import type { FieldKind } from '../../../../injected/input/field.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import type { Target } from '../target.ts';
import { essenceOf } from './accepted-text.ts';
import { ECHO_MS, holds, PASS_ON_MS, TRY_OTHER } from './echo.ts';
import { listensFor, watchEffects } from './effects.ts';
import { awaitFocus, pressKey } from './keyboard.ts';
import { askAtFocus } from './locate.ts';
import type { StepInput } from './step-input.ts';

export async function giveKeys(
  input: StepInput,
  { injected, id }: Target,
  typing: boolean,
): Promise<FieldKind | undefined> {
  const kind = await injected.call('focusForKeys', id, typing);
  await awaitFocus(input, injected);
  return kind;
}

/** Types key by key into whatever has the focus at each. */
export async function typeKeys(input: StepInput, text: string): Promise<void> {
  let now = await focusOf(input);
  const first = now;
  if (now.locked)
    throw new PillionError(
      fault('NOT_EDITABLE', `${now.field?.label} has the focus, and is read-only`, 'name a field'),
    );
  if (!first.field) await watchEffects(input, first.injected);

  const chords = chordsOf(text);
  /** What the present field has been sent, and whether a letter of it left no trace. */
  let [typed, lost] = ['', false];
  let arrived = true;
  const check = async () => {
    if (!lost) return;
    const shows = ({ field }: typeof now) => !field || essenceOf(field.shown ?? field.value).includes(typed);
    const last = await input.until(ECHO_MS, () => focusOf(input), shows);
    const { field } = last;
    if (!field || shows(last)) return;
    throw new PillionError(fault('NO_EFFECT', `${field.label} did not take every key: ${holds(field)}`, TRY_OTHER));
  };
  for (const [index, chord] of chords.entries()) {
    const { key } = chord.key;
    if (key === 'Enter' || key === 'Tab') await check();
    // A box of a code that is reached full, as after a wrong try, is typed over.
    if (arrived && now.full && now.field?.maxLength === 1 && essenceOf(key).length === 1) {
      await now.injected.call('selectFieldText');
      now = await focusOf(input);
    }
    if (now.field?.secret) input.notePassword(now.field.value + (chord.key.text ?? '').replace(/[\r\n\t]/, ''));
    const before = now;
    await pressKey(input, chord);
    await before.injected.call('afterTask');
    now = await focusOf(input);
    if (now.full && now.mark !== before.mark && index < chords.length - 1 && sameField(before, now)) {
      const filled = now.mark;
      now = await input.until(
        PASS_ON_MS,
        () => focusOf(input),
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
  const { changed, claimed } = await first.injected.call('effectsSeen');
  if (changed || claimed.length > 0 || (await listensFor(input, first.injected, ['keydown', 'keypress', 'keyup'])))
    return;
  throw new PillionError(
    fault('NO_EFFECT', 'no field has the focus, and the page ignored the keys', 'give the field as the target'),
  );
}

function sameField(
  a: { injected: InjectedScript; serial?: number },
  b: { injected: InjectedScript; serial?: number },
): boolean {
  return a.injected === b.injected && a.serial === b.serial;
}

/** The document that keys go to, and the state of its focused field. */
export function focusOf(input: StepInput) {
  return askAtFocus(input, (injected) => injected.call('typingState'));
}
