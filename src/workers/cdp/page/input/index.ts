import { faultOf } from '../../../../core/fault.ts';
import type { Step } from '../../../../core/page/step.ts';
import type { Job } from '../job.ts';
import { pointOn } from './aim.ts';
import { setChecked } from './check.ts';
import { refusingChooser } from './chooser.ts';
import { drag } from './drag.ts';
import type { Recheck } from './echo.ts';
import { fill } from './fill.ts';
import { Hand } from './hand.ts';
import { modifiersOf } from './keyboard.ts';
import { locate, locateIfNamed, type Spot } from './locate.ts';
import { click, type Gesture, hover } from './pointer.ts';
import { scroll } from './scroll.ts';
import { fillSecret, typeSecret } from './secret.ts';
import { select } from './select.ts';
import { giveKeys, press, type } from './type.ts';
import { upload } from './upload.ts';

type InputVerb = Exclude<Step['do'], 'dialog' | 'download' | 'emulate' | 'wait'>;

type Done = Promise<Recheck | undefined> | Promise<void>;

const pointing = (gesture: Gesture) => async (hand: Hand, step: Step) => {
  const held = modifiersOf(step);
  const target = await locate(hand, step);
  await refusingChooser(hand, target.world, () => click(hand, target, gesture, held));
};

/** For a step that starts by giving its target the focus. A cover gets the time to go that it gets before a click. */
const focusing =
  <Result>(work: (hand: Hand, step: Step, target: Spot) => Promise<Result>) =>
  async (hand: Hand, step: Step) => {
    const target = await locate(hand, step);
    try {
      return await work(hand, step, target);
    } catch (error) {
      if (faultOf(error).code !== 'COVERED') throw error;
      await pointOn(hand, target);
      return await work(hand, step, target);
    }
  };

const typeInto = focusing(async (hand, { text = '', secret }, target) => {
  if (secret) return typeSecret(hand, target, secret);
  const kind = await giveKeys(hand, target, true);
  // A picker reads keys in the order of its locale, and would make nonsense of a value in its own notation.
  await (kind === 'picker' && /^(\d{4}-|\d\d:\d\d$|#)/.test(text) ? fill(hand, target, text) : type(hand, text));
});

const isAimed = ({ ref, selector, x }: Step) => (ref ?? selector ?? x) !== undefined;

const verbs: Record<InputVerb, (hand: Hand, step: Step) => Done> = {
  click: pointing('click'),
  dblclick: pointing('dblclick'),
  rightclick: pointing('rightclick'),
  tap: pointing('tap'),
  hover: async (hand, step) => hover(hand, await locate(hand, step), modifiersOf(step)),
  fill: focusing((hand, { text = '', secret }, target) =>
    secret ? fillSecret(hand, target, secret) : fill(hand, target, text),
  ),
  type(hand, step) {
    if (isAimed(step)) return typeInto(hand, step);
    return step.secret ? typeSecret(hand, undefined, step.secret) : type(hand, step.text ?? '');
  },
  press: async (hand, step) => press(hand, await locateIfNamed(hand, step), step.text ?? '', modifiersOf(step)),
  select: focusing((hand, step, target) => select(hand, target, step.values ?? [])),
  check: async (hand, step) => setChecked(hand, await locate(hand, step), true),
  uncheck: async (hand, step) => setChecked(hand, await locate(hand, step), false),
  upload: async (hand, step) => upload(hand, await locate(hand, step), step.values ?? []),
  drag: async (hand, step) => drag(hand, await locate(hand, step), step),
  scroll: async (hand, step) => scroll(hand, await locateIfNamed(hand, step), step),
};

export function isInput(verb: Step['do']): verb is InputVerb {
  return verb in verbs;
}

/** Does one step of real input, and rejects with a coded fault if it could not or it did not take effect. */
export async function sendInput(job: Job, step: Step & { do: InputVerb }): Promise<Recheck | undefined> {
  let recheck: Recheck | undefined;
  await Hand.use(job, async (hand) => {
    recheck = (await verbs[step.do](hand, step)) ?? undefined;
  });
  return recheck;
}
