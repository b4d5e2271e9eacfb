import type { Modifier } from '../../../core/page/keys.ts';
import { refusingChooser } from '../page/input/chooser.ts';
import { deliverKey } from '../page/input/delivery.ts';
import { chordOf, modifiersOf } from '../page/input/keyboard.ts';
import { locateIfNamed } from '../page/input/locate.ts';
import type { StepInput } from '../page/input/step-input.ts';
import { focusOf, focusTarget } from '../page/input/typing.ts';
import type { Target } from '../page/target.ts';
import { inputStep } from './step-handler.ts';

export const pressStep = inputStep(async (input, step) =>
  press(input, await locateIfNamed(input, step), step.text ?? '', modifiersOf(step)),
);

export async function press(input: StepInput, target: Target | undefined, text: string, held: Modifier[]) {
  const chord = chordOf([...held, text].join('+'));
  if (target) await focusTarget(input, target, false);
  const { injected } = await focusOf(input);
  await refusingChooser(input, async () => {
    // This begins with a round trip, which keeps the key from overtaking the command that intercepts the file chooser.
    await deliverKey(input, injected, chord);
    input.delivered = 'the key';
  });
}
