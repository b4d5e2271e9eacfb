import { refusingChooser } from '../page/input/chooser.ts';
import { modifiersOf } from '../page/input/keyboard.ts';
import { locate } from '../page/input/locate.ts';
import { click, type Gesture } from '../page/input/pointer.ts';
import { inputStep, type StepHandler } from './step-handler.ts';

/** Makes the handler of `click`, `dblclick`, `rightclick` or `tap`. */
export function clickStep(gesture: Gesture): StepHandler {
  return inputStep(async (input, step) => {
    const held = modifiersOf(step);
    const target = await locate(input, step);
    await refusingChooser(input, () => click(input, target, gesture, held));
  });
}
