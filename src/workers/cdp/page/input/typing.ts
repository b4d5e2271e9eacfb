import { codedError, PillionError } from '../../../../core/fault.ts';
import { chordsOf } from '../../../../core/page/keys.ts';
import { count } from '../../../../core/text.ts';
import type { Target } from '../target.ts';
import { describeValue, holdsText, NEXT_BOX_MS, normalise, TEXT_ADVICE, UPDATE_MS } from './accepted-text.ts';
import { requireKeyDelivered } from './delivery.ts';
import { awaitFocus, pressKey } from './keyboard.ts';
import { askAtFocus } from './locate.ts';
import type { StepInput } from './step-input.ts';

type Focus = Awaited<ReturnType<typeof focusOf>>;

/** What has been typed into the focused field since it got the focus, or since the last Enter. */
interface Entry {
  typed: string;
  wasEmpty: boolean;
  /** How many letters and digits changed the field, were cancelled by the page, or had no effect for another reason. */
  kept: number;
  cancelled: number;
  dropped: number;
}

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
  await input.watchEffects(first.injected);

  const chords = chordsOf(text);
  let entry = newEntry(now);
  for (const [index, chord] of chords.entries()) {
    const { key } = chord.key;
    const ends = key === 'Enter' || key === 'Tab';
    if (ends) await requireKept(input, entry);
    // A box of a code that is already full, as after a wrong try, is overwritten.
    if (entry.typed === '' && now.full && now.field?.maxLength === 1 && normalise(key).length === 1) {
      await now.injected.call('selectFieldText');
      now = await focusOf(input);
    }
    if (now.field?.secret) input.notePassword(now.field.value + (chord.key.text ?? '').replace(/[\r\n\t]/, ''));
    const before = now;
    await pressKey(input, chord);
    await before.injected.call('afterTask');
    now = await focusOf(input);
    const unchanged = now.injected === before.injected && now.mark === before.mark;
    if (unchanged && !now.locked) await requireKeyDelivered(input, before, now.keys);
    input.delivered = `${index + 1} of ${count(chords.length, 'key')}`;
    const isLast = index === chords.length - 1;
    if (now.full && !unchanged && !isLast && sameField(before, now)) now = await awaitNextBox(input, now);
    if (!ends && (!isLast || unchanged)) await requireUnobstructed(before, now);
    if (now.injected !== before.injected && now.injected !== first.injected) await input.watchEffects(now.injected);
    if (ends || !sameField(before, now)) entry = newEntry(now);
    else await noteKey(entry, now, key, unchanged);
  }
  await requireKept(input, entry);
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

function newEntry({ field }: Focus): Entry {
  return { typed: '', wasEmpty: field?.value === '', kept: 0, cancelled: 0, dropped: 0 };
}

async function noteKey(entry: Entry, { injected, field }: Focus, key: string, unchanged: boolean): Promise<void> {
  entry.typed += key;
  // The hidden field of a terminal or a code editor does not hold what is typed, so it shows nothing about a key.
  if (!field || field.shown !== undefined || normalise(key) === '') return;
  if (!unchanged) return void entry.kept++;
  const { claimed } = await injected.call('effectsSeen');
  entry[claimed.some((type) => type.startsWith('key')) ? 'cancelled' : 'dropped']++;
}

/** Throws if the focused field is known to have lost some of what was typed into it. */
async function requireKept(input: StepInput, { typed, wasEmpty, kept, cancelled, dropped }: Entry): Promise<void> {
  if (typed === '') return;
  const hasText = async () => {
    const { injected, field } = await focusOf(input);
    if (!field) return { ok: true };
    if (field.format === 'number' && wasEmpty) return { field, ok: holdsText(typed, field, '') };
    if (cancelled + dropped === 0 || normalise(field.value).includes(normalise(typed))) return { ok: true };
    if (dropped > 0) return { field, ok: false };
    // A page cancels a key to refuse it, or to use it elsewhere, as a terminal does.
    const takesAllKeys = kept === 0 && field.format !== 'line' && field.format !== 'number';
    return { field, ok: takesAllKeys || normalise(await injected.call('textWritten')).includes(normalise(typed)) };
  };
  const { field, ok } = await input.until(UPDATE_MS, hasText, (answer) => answer.ok);
  if (field && !ok)
    throw codedError('NO_EFFECT', `${field.label} did not take every key: ${describeValue(field)}`, TEXT_ADVICE);
}

/** Stops the typing if the page has disabled or covered the field, since the other keys would go astray. */
async function requireUnobstructed(before: Focus, now: Focus): Promise<void> {
  if (before.id === undefined || (sameField(before, now) && !now.locked)) return;
  const obstacle = await before.injected.call('fieldObstacle', before.id);
  // A box of a code may lock as it passes the focus on, and a search box may hand over to a dialog with its own field.
  const handedOver = now.field && !now.locked && (obstacle?.code === 'COVERED' || (before.field?.maxLength ?? 0) > 0);
  if (obstacle && !handedOver) throw new PillionError(obstacle);
}

/** Gives a full box of a code time to pass the focus on. */
export function awaitNextBox(input: StepInput, full: Focus): Promise<Focus> {
  const moved = ({ mark }: Focus) => mark !== full.mark;
  return input.until(NEXT_BOX_MS, () => focusOf(input), moved);
}

function sameField(a: Focus, b: Focus): boolean {
  return a.injected === b.injected && a.id === b.id;
}

/** The document that keys go to, and the state of its focused field. */
export function focusOf(input: StepInput) {
  return askAtFocus(input, (injected) => injected.call('typingState'));
}
