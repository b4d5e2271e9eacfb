import type { Modifier } from '../../../core/page/keys.ts';
import { refusingChooser } from '../page/input/chooser.ts';
import { chordOf, modifiersOf, pressKey } from '../page/input/keyboard.ts';
import { locateIfNamed } from '../page/input/locate.ts';
import type { StepInput } from '../page/input/step-input.ts';
import { focusOf, giveKeys } from '../page/input/typing.ts';
import type { Target } from '../page/target.ts';
import { inputStep } from './step-handler.ts';

export const pressStep = inputStep(async (input, step) =>
  press(input, await locateIfNamed(input, step), step.text ?? '', modifiersOf(step)),
);

export async function press(
  input: StepInput,
  target: Target | undefined,
  text: string,
  held: Modifier[],
): Promise<void> {
  const chord = chordOf([...held, text].join('+'));
  if (target) await giveKeys(input, target, false);
  const { injected } = await focusOf(input);
  await refusingChooser(input, async () => {
    // Keys take another way to the page than commands do, and could overtake the interception.
    await injected.call('typingState');
    await pressKey(input, chord);
    await injected.call('afterTask');
  });
}
