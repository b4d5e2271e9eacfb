import type { Step } from '../../../../core/page/step.ts';
import type { Job } from '../job.ts';
import { setChecked } from './check.ts';
import { refusingChooser } from './chooser.ts';
import { drag } from './drag.ts';
import { fill } from './fill.ts';
import { Hand } from './hand.ts';
import { modifiersOf } from './keyboard.ts';
import { locate, locateIfNamed } from './locate.ts';
import { click, type Gesture, hover } from './pointer.ts';
import { scroll } from './scroll.ts';
import { select } from './select.ts';
import { press, type } from './type.ts';
import { upload } from './upload.ts';

export type InputVerb = Exclude<Step['do'], 'dialog' | 'download' | 'emulate' | 'wait'>;

const pointing = (gesture: Gesture) => async (hand: Hand, step: Step) => {
  const held = modifiersOf(step);
  const target = await locate(hand, step);
  await refusingChooser(hand, target.world, () => click(hand, target, gesture, held));
};

const verbs: Record<InputVerb, (hand: Hand, step: Step) => Promise<void>> = {
  click: pointing('click'),
  dblclick: pointing('dblclick'),
  rightclick: pointing('rightclick'),
  tap: pointing('tap'),
  hover: async (hand, step) => hover(hand, await locate(hand, step), modifiersOf(step)),
  fill: async (hand, step) => fill(hand, await locate(hand, step), step.text ?? ''),
  type: async (hand, step) => type(hand, await locateIfNamed(hand, step), step.text ?? ''),
  press: async (hand, step) => press(hand, await locateIfNamed(hand, step), step.text ?? '', modifiersOf(step)),
  select: async (hand, step) => select(hand, await locate(hand, step), step.values ?? []),
  check: async (hand, step) => setChecked(hand, await locate(hand, step), true),
  uncheck: async (hand, step) => setChecked(hand, await locate(hand, step), false),
  upload: async (hand, step) => upload(hand, await locate(hand, step), step.values ?? []),
  drag: async (hand, step) => drag(hand, await locate(hand, step), step),
  scroll: async (hand, step) => scroll(hand, await locateIfNamed(hand, step), step),
};

/** Does one step of real input, and rejects with a coded fault if it could not or it did not take effect. */
export function sendInput(job: Job, step: Step & { do: InputVerb }): Promise<void> {
  return Hand.use(job, (hand) => verbs[step.do](hand, step));
}
