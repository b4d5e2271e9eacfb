import type { Step } from '../../../core/steps/definitions.ts';
import { checkCarryAllowed } from '../page/input/check-carry.ts';
import { type Recheck, StepInput } from '../page/input/step-input.ts';
import type { StepEffects } from '../page/settling/step-effects.ts';

/** Performs one step, and throws a coded fault if it had no effect. It may return a check for after settling. */
export type StepHandler = (effects: StepEffects, step: Step) => Promise<Recheck | undefined> | Promise<void>;

/** Makes the handler of a step that sends mouse or keyboard input. */
export function inputStep(work: (input: StepInput, step: Step) => ReturnType<StepHandler>): StepHandler {
  return ({ scope }, step) =>
    StepInput.use(scope, async (input) => {
      await checkCarryAllowed(input, step);
      return (await work(input, step)) ?? undefined;
    });
}

/** Like `inputStep`, for a step that brings a control to a given state. Repeating one does nothing twice. */
export function stateStep(work: (input: StepInput, step: Step) => ReturnType<StepHandler>): StepHandler {
  return inputStep((input, step) =>
    work(input, step).finally(() => {
      input.delivered = undefined;
    }),
  );
}
