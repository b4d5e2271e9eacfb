import type { Nudge } from '../../../../injected/input/picker.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import { awaitFocus, pressKey } from './keyboard.ts';
import type { StepInput } from './step-input.ts';

/** Brings a native picker to the value that was staged in it. */
export async function nudge(
  input: StepInput,
  injected: InjectedScript,
  token: number,
  { unheard, heard }: Nudge,
): Promise<void> {
  if (unheard ?? heard) await awaitFocus(input, injected);
  input.commit();
  if (unheard) {
    await pressKey(input, unheard);
    await injected.call('hearValue');
  }
  if (heard) await pressKey(input, heard);
  injected.queue('disarmInput', token);
  await injected.call('commitValue');
}
