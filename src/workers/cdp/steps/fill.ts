import { codedError, fault, PillionError } from '../../../core/fault.ts';
import { chordsOf } from '../../../core/page/keys.ts';
import { count, quote } from '../../../core/text.ts';
import type { FieldState } from '../../../injected/input/field.ts';
import {
  addsToCode,
  describeValue,
  holdsText,
  normalise,
  showsEndOf,
  TEXT_ADVICE,
  UPDATE_MS,
} from '../page/input/accepted-text.ts';
import { checkFieldAllowed } from '../page/input/check-input-allowed.ts';
import { fillEditor, replaceSelection, selectAll } from '../page/input/editor.ts';
import { applyStaged, awaitFocus, pressKey } from '../page/input/keyboard.ts';
import { withFocusTarget } from '../page/input/locate.ts';
import { fillSecret } from '../page/input/secret.ts';
import type { CallKind, Recheck, StepInput } from '../page/input/step-input.ts';
import { typeKeys } from '../page/input/typing.ts';
import type { Target } from '../page/target.ts';
import type { InjectedScript } from '../targets/injected-script.ts';
import { inputStep } from './step-handler.ts';

const MAX_RETYPED = 200;
const MAX_ARROWS = 500;
/** An editor that shows more lines than this may hold others that it has not drawn. */
const MANY_LINES = 20;
const NUMBER_ADVICE = 'write the number like -1234.5';

export const fillStep = inputStep((input, step) =>
  withFocusTarget(input, step, (target) =>
    step.secret ? fillSecret(input, target, step.secret) : fill(input, target, step.text ?? ''),
  ),
);

/** Replaces a field's content, and checks that the page kept it. */
export async function fill(input: StepInput, target: Target, text: string): Promise<Recheck | undefined> {
  const { injected, id: targetId } = target;
  const token = input.token(injected);
  input.queueWatch(injected);
  const before = await injected.call('enterField', targetId, token);
  await awaitFocus(input, injected);
  const { id, kind } = before;
  await checkFieldAllowed(input, { injected, id });
  if (before.secret) input.notePassword(text);
  const read = (how: CallKind = 'call') => injected[how]('fieldState', id, targetId);
  if (kind === 'text' && before.format === 'code') return fillEditor(input, { injected, id }, text, before, read);
  // A number field drops a typographic minus sign.
  let wanted = before.format === 'number' ? text.replace('\u2212', '-') : text;
  const took = (now: FieldState | undefined) => {
    if (!now) return true;
    if (kind === 'picker') return now.value === wanted;
    if (kind !== 'part') return holdsText(wanted, now, before.value);
    return (
      holdsText(wanted, { ...now, format: 'line' }, before.value) ||
      (now.value !== before.value && showsEndOf(wanted, now.value))
    );
  };
  const outcome = () => input.untilAfter(UPDATE_MS, read, took);

  if (kind === 'picker') {
    const staged = await injected.call('stageValue', token, id, text);
    wanted = staged.value;
    await applyStaged(input, injected, token, staged);
  } else if (kind === 'stepper') await stepTo(input, text, read);
  else {
    if (kind === 'text') await selectAll(input, { injected, id }, before);
    await replaceSelection(input, wanted);
  }
  let now = await outcome();
  // An editor that did not look like one for code may still behave like one.
  if (kind === 'text' && now?.focused && !took(now)) {
    const partlyDrawn = now.format === 'rich' && now.value.split('\n').length > MANY_LINES;
    if (partlyDrawn || addsToCode(text, now.value)) return fillEditor(input, { injected, id }, text, now, read);
  }
  if (now?.value === '' && !took(now)) await refuseIfMoved(injected, now, text);
  const tooLong = before.maxLength >= 0 && text.length > before.maxLength;
  const canRetype = kind === 'line' && !tooLong && text.length <= MAX_RETYPED && !/[\n\r\t]/.test(text);
  // Some input masks accept only single keys.
  if (!took(now) && now?.focused && canRetype) {
    await injected.call('selectFieldText');
    await pressKey(input, 'Backspace');
    for (const chord of chordsOf(wanted)) {
      await pressKey(input, chord);
      await injected.call('afterTask');
    }
    now = await outcome();
  }
  if (!now) return kind === 'picker' || kind === 'stepper' ? undefined : requireLanded(injected, token, before);
  if (took(now)) {
    return async () => {
      const later = await read();
      if (!later || took(later) || later.value !== before.value) return undefined;
      return fault(
        'NO_EFFECT',
        `${later.label} took the text, and the page undid that: ${describeValue(later)}`,
        TEXT_ADVICE,
      );
    };
  }
  const { blocked } = await injected.call('disarmInput', token);
  // One box of a code has taken its character, and passed the focus to the next.
  const passedOn = now.maxLength === 1 && now.value === text[0] && !now.focused;
  if (passedOn && (await injected.call('typingState')).field?.maxLength === 1)
    return void (await typeKeys(input, text.slice(1)));
  const obstacle = await injected.call('fieldObstacle', id);
  if (obstacle) throw new PillionError(obstacle);
  const next = tooLong
    ? `it takes ${count(now.maxLength, 'character')}; for a code in several boxes, use the step type`
    : now.format === 'number'
      ? NUMBER_ADVICE
      : TEXT_ADVICE;
  throw new PillionError(
    blocked?.fault ?? fault('NO_EFFECT', `${now.label} did not keep the text: ${describeValue(now)}`, next),
  );
}

/** A field for tags or for a scanner moves its text elsewhere, so typing it again would enter it twice. */
async function refuseIfMoved(injected: InjectedScript, { label }: FieldState, text: string): Promise<void> {
  const wanted = normalise(text);
  if (wanted === '' || !normalise(await injected.call('textWritten')).includes(wanted)) return;
  const what = `${label} got the text and is empty again, and the page shows the text elsewhere`;
  throw codedError('NO_EFFECT', what, 'see in the report whether the page took it, before you repeat it');
}

/** A field that was removed counts as filled only if the text reached it first. */
async function requireLanded(injected: InjectedScript, token: number, { label }: FieldState): Promise<undefined> {
  if ((await injected.call('disarmInput', token)).landed > 0) return undefined;
  const next = 'observe the page, and fill what has taken its place';
  throw codedError('STALE_REF', `${label} went as it got the focus, and nothing was typed`, next);
}

/** Moves an ARIA slider with the arrow keys until it reaches the number, passes it or stops moving. */
async function stepTo(input: StepInput, text: string, read: () => Promise<FieldState | undefined>): Promise<void> {
  const goal = Number(text);
  if (text.trim() === '' || Number.isNaN(goal))
    throw codedError('BAD_ARGUMENT', `text: ${quote(text, 40)} is not a number`, 'give a slider a number');
  const distance = async () => goal - Number((await read())?.value);
  let left = await distance();
  const direction = Math.sign(left);
  // Some sliders accept only the horizontal arrows.
  const keys = direction > 0 ? ['ArrowUp', 'ArrowRight'] : ['ArrowDown', 'ArrowLeft'];
  for (let arrows = 0; keys[0] && left * direction > 0 && arrows < MAX_ARROWS; arrows++) {
    const last = left;
    await pressKey(input, keys[0]);
    left = await input.until(UPDATE_MS, distance, (now) => now !== last);
    if (left === last) keys.shift();
  }
}
