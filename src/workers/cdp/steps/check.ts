import { codedError, fault, ignoreCodes, PillionError } from '../../../core/fault.ts';
import { locate } from '../page/input/locate.ts';
import { click } from '../page/input/pointer.ts';
import type { CallKind, Recheck, StepInput } from '../page/input/step-input.ts';
import type { Target } from '../page/target.ts';
import { press } from './press.ts';
import { type StepHandler, stateStep } from './step-handler.ts';

/** A switch may ask its server before it moves. */
const SWITCH_MS = 1500;

/** Makes the handler of `check` or `uncheck`. */
export function checkStep(checked: boolean): StepHandler {
  return stateStep(async (input, step) => setChecked(input, await locate(input, step), checked));
}

async function setChecked(input: StepInput, { injected, id }: Target, wanted: boolean): Promise<Recheck | undefined> {
  let box = await injected.call('checkboxState', id);
  if (box.checked === wanted) return undefined;
  if (box.radio && !wanted) {
    const what = `${box.label} cannot be unchecked by itself`;
    throw codedError('NO_EFFECT', what, 'check another button of its group');
  }
  // A checkbox that is removed with its row, as in a to-do list, counts as a success.
  const read = (how: CallKind = 'call') => injected[how]('checkboxState', id).catch(ignoreCodes('STALE_REF'));
  const outcome = () => input.untilAfter(SWITCH_MS, read, (state) => state?.checked !== box.checked);
  const state = wanted ? 'checked' : 'unchecked';
  const failure = (how: string) => fault('NO_EFFECT', `${box.label} ${how}`, 'see what the page says about it');
  // A box with three states may need two clicks.
  for (let clicks = 0; clicks < 2; clicks++) {
    await click(input, { injected, id: box.id });
    let now = await outcome();
    if (now?.overlaid && now.checked === box.checked) {
      await press(input, { injected, id: now.id }, 'Space', []);
      now = await outcome();
    }
    if (!now) return undefined;
    if (now.checked === wanted)
      return async () =>
        (await read())?.checked === !wanted ? failure(`was ${state}, and the page undid that`) : undefined;
    if (now.checked === box.checked) break;
    box = now;
  }
  throw new PillionError(failure(`was clicked, and is still not ${state}`));
}
