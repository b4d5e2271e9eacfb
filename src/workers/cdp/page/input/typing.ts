import { codedError } from '../../../../core/fault.ts';
import { chordsOf } from '../../../../core/page/keys.ts';
import type { Target } from '../target.ts';
import { describeValue, NEXT_BOX_MS, normalise, TEXT_ADVICE, UPDATE_MS } from './accepted-text.ts';
import { awaitFocus, pressKey } from './keyboard.ts';
import { askAtFocus } from './locate.ts';
import type { StepInput } from './step-input.ts';

type Focus = Awaited<ReturnType<typeof focusOf>>;

export async function focusTarget(input: StepInput, { injected, id }: Target, typing: boolean) {
  const kind = await injected.call('focusForKeys', id, typing);
  await awaitFocus(input, injected);
  return kind;
}

/** Types key by key, following the focus. */
export async function typeKeys(input: StepInput, text: string): Promise<void> {
  let now = await focusOf(input);
  const first = now;
  if (now.locked)
    throw codedError('NOT_EDITABLE', `${now.field?.label} has the focus, and is read-only`, 'name a field');
  if (!first.field) await input.watchEffects(first.injected);

  const chords = chordsOf(text);
  /** What was typed into the current field, and whether it ignored a letter. */
  let [typed, lost] = ['', false];
  let arrived = true;
  const check = async () => {
    if (!lost) return;
    const shows = ({ field }: Focus) => !field || normalise(field.shown ?? field.value).includes(typed);
    const last = await input.until(UPDATE_MS, () => focusOf(input), shows);
    const { field } = last;
    if (!field || shows(last)) return;
    throw codedError('NO_EFFECT', `${field.label} did not take every key: ${describeValue(field)}`, TEXT_ADVICE);
  };
  for (const [index, chord] of chords.entries()) {
    const { key } = chord.key;
    if (key === 'Enter' || key === 'Tab') await check();
    // A box of a code that is already full, as after a wrong try, is overwritten.
    if (arrived && now.full && now.field?.maxLength === 1 && normalise(key).length === 1) {
      await now.injected.call('selectFieldText');
      now = await focusOf(input);
    }
    if (now.field?.secret) input.notePassword(now.field.value + (chord.key.text ?? '').replace(/[\r\n\t]/, ''));
    const before = now;
    await pressKey(input, chord);
    await before.injected.call('afterTask');
    now = await focusOf(input);
    if (now.full && now.mark !== before.mark && index < chords.length - 1 && sameField(before, now))
      now = await awaitNextBox(input, now);
    arrived = !sameField(before, now);
    if (key === 'Enter' || key === 'Tab' || arrived) [typed, lost] = ['', false];
    else {
      typed += normalise(key);
      lost ||= !!now.field && now.mark === before.mark && normalise(key) !== '';
    }
  }
  await check();
  if (first.field || now.field || text === '') return;
  const { changed, claimed } = await first.injected.call('effectsSeen');
  if (changed || claimed.length > 0 || (await input.page.listensFor(first.injected, ['keydown', 'keypress', 'keyup'])))
    return;
  throw codedError(
    'NO_EFFECT',
    'no field has the focus, and the page ignored the keys',
    'give the field as the target',
  );
}

/** Gives a full box of a code time to pass the focus on. */
export function awaitNextBox(input: StepInput, full: Focus): Promise<Focus> {
  const moved = ({ mark }: Focus) => mark !== full.mark;
  return input.until(NEXT_BOX_MS, () => focusOf(input), moved);
}

function sameField(a: Focus, b: Focus): boolean {
  return a.injected === b.injected && a.serial === b.serial;
}

/** The document that keys go to, and the state of its focused field. */
export function focusOf(input: StepInput) {
  return askAtFocus(input, (injected) => injected.call('typingState'));
}
