import { fault, PillionError } from '../../../../core/fault.ts';
import { quote } from '../../../../core/text.ts';
import type { FieldState } from '../../../../injected/input/field.ts';
import type { Target } from '../target.ts';
import { addsToCode } from './accepted-text.ts';
import { deliverKey } from './delivery.ts';
import { differenceOf, drawsText } from './editor-text.ts';
import { pressKey, sendKeyUp } from './keyboard.ts';
import type { CallKind, Recheck, StepInput } from './step-input.ts';

/** How long an editor may take to draw a paste, which some first pass to their extensions. */
const PASTE_MS = 1000;
const ADVICE = 'read the editor before you save or repeat anything; the step type sends single keys';

type Read = (how?: CallKind) => Promise<FieldState | undefined>;

/** Replaces the text of a focused code editor, and checks that it holds exactly that text. */
export async function fillEditor(input: StepInput, editor: Target, text: string, before: FieldState, read: Read) {
  const { injected, id } = editor;
  await selectAll(input, editor, before);
  input.commit();
  const pasted = text !== '' && (await injected.call('pasteIntoEditor', id, text));
  await (pasted ? sendKeyUp(input) : replaceSelection(input, text));
  const reacted = (state?: FieldState) =>
    !state || drawnBy(state) !== drawnBy(before) || drawsText(text, drawnBy(state));
  await input.untilAfter(PASTE_MS, read, reacted);
  await input.nextFrame(injected);
  const now = await read();
  if (!now) return undefined;
  const difference = await differenceIn(input, editor, text, now, read);
  if (!difference) return undoneCheck(before, now, read);
  const obstacle = await injected.call('fieldObstacle', id);
  const what = `${now.label} was given the text, but ${difference}`;
  throw new PillionError(obstacle ?? fault('NO_EFFECT', what, ADVICE));
}

/** Select All lets an editor select its own model's text, of which the document may hold only a part. */
export async function selectAll(input: StepInput, { injected, id }: Target, { value, shown }: FieldState) {
  // In an empty block, a block editor would select all the other blocks.
  if (shown === undefined && value.replace('\ufeff', '') === '') return;
  await deliverKey(input, injected, 'Mod+a');
  // An editor sees a selection only in a later task.
  if (await injected.call('completeSelection', id)) await injected.call('afterTask');
}

export function replaceSelection(input: StepInput, text: string): Promise<unknown> {
  input.commit();
  if (text === '') return pressKey(input, 'Backspace');
  return Promise.all([input.send('Input.insertText', { text }), sendKeyUp(input)]);
}

async function differenceIn(input: StepInput, editor: Target, text: string, now: FieldState, read: Read) {
  if (now.shown === undefined && drawsText(text, now.value)) return undefined;
  await selectAll(input, editor, now);
  const copied = await editor.injected.call('copyFromEditor', editor.id);
  // Some editors put their selection in their hidden field, for Chrome to copy.
  const selected = (await read())?.value;
  // The next key would replace the text if it stayed selected.
  await pressKey(input, 'ArrowRight');
  // A page that forbids copying gives an empty text.
  if (copied || (copied === '' && text === '')) return differenceOf(text, copied);
  const drawn = drawnBy(now);
  const inField = selected !== undefined && text !== '' && !differenceOf(text, selected) && !addsToCode(text, drawn);
  if (inField || drawsText(text, drawn, true)) return undefined;
  return drawn.trim() === '' ? 'shows no text by which to check it' : `shows ${quote(drawn)}`;
}

function undoneCheck(before: FieldState, filled: FieldState, read: Read): Recheck {
  return async () => {
    const later = await read();
    const undone = later && drawnBy(later) === drawnBy(before) && drawnBy(filled) !== drawnBy(before);
    return undone ? fault('NO_EFFECT', `${later.label} took the text, and the page undid that`, ADVICE) : undefined;
  };
}

function drawnBy({ shown, value }: FieldState): string {
  return shown ?? value;
}
