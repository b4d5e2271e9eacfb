import { faultOf } from '../../../../core/fault.ts';
import type { Step } from '../../../../core/steps/definitions.ts';
import { setChecked } from '../../steps/check.ts';
import { drag } from '../../steps/drag.ts';
import { fill } from '../../steps/fill.ts';
import { scroll } from '../../steps/scroll.ts';
import { select } from '../../steps/select.ts';
import { giveKeys, press, type } from '../../steps/type.ts';
import { upload } from '../../steps/upload.ts';
import type { CallScope } from '../call-scope.ts';
import { pointOn } from './aim.ts';
import { refusingChooser } from './chooser.ts';
import type { Recheck } from './echo.ts';
import { modifiersOf } from './keyboard.ts';
import { locate, locateIfNamed, type Spot } from './locate.ts';
import { click, type Gesture, hover } from './pointer.ts';
import { fillSecret, typeSecret } from './secret.ts';
import { StepInput } from './step-input.ts';

type InputVerb = Exclude<Step['do'], 'dialog' | 'download' | 'emulate' | 'wait'>;

type Done = Promise<Recheck | undefined> | Promise<void>;

const pointing = (gesture: Gesture) => async (input: StepInput, step: Step) => {
  const held = modifiersOf(step);
  const target = await locate(input, step);
  await refusingChooser(input, target.injected, () => click(input, target, gesture, held));
};

/** For a step that starts by giving its target the focus. A cover gets the time to go that it gets before a click. */
const focusing =
  <Result>(work: (input: StepInput, step: Step, target: Spot) => Promise<Result>) =>
  async (input: StepInput, step: Step) => {
    const target = await locate(input, step);
    try {
      return await work(input, step, target);
    } catch (error) {
      if (faultOf(error).code !== 'COVERED') throw error;
      await pointOn(input, target);
      return await work(input, step, target);
    }
  };

const typeInto = focusing(async (input, { text = '', secret }, target) => {
  if (secret) return typeSecret(input, target, secret);
  const kind = await giveKeys(input, target, true);
  // A picker reads keys in the order of its locale, and would make nonsense of a value in its own notation.
  await (kind === 'picker' && /^(\d{4}-|\d\d:\d\d$|#)/.test(text) ? fill(input, target, text) : type(input, text));
});

const isAimed = ({ ref, selector, x }: Step) => (ref ?? selector ?? x) !== undefined;

const verbs: Record<InputVerb, (input: StepInput, step: Step) => Done> = {
  click: pointing('click'),
  dblclick: pointing('dblclick'),
  rightclick: pointing('rightclick'),
  tap: pointing('tap'),
  hover: async (input, step) => hover(input, await locate(input, step), modifiersOf(step)),
  fill: focusing((input, { text = '', secret }, target) =>
    secret ? fillSecret(input, target, secret) : fill(input, target, text),
  ),
  type(input, step) {
    if (isAimed(step)) return typeInto(input, step);
    return step.secret ? typeSecret(input, undefined, step.secret) : type(input, step.text ?? '');
  },
  press: async (input, step) => press(input, await locateIfNamed(input, step), step.text ?? '', modifiersOf(step)),
  select: focusing((input, step, target) => select(input, target, step.values ?? [])),
  check: async (input, step) => setChecked(input, await locate(input, step), true),
  uncheck: async (input, step) => setChecked(input, await locate(input, step), false),
  upload: async (input, step) => upload(input, await locate(input, step), step.values ?? []),
  drag: async (input, step) => drag(input, await locate(input, step), step),
  scroll: async (input, step) => scroll(input, await locateIfNamed(input, step), step),
};

export function isInput(verb: Step['do']): verb is InputVerb {
  return verb in verbs;
}

/** Does one step of real input, and rejects with a coded fault if it could not or it did not take effect. */
export async function sendInput(scope: CallScope, step: Step & { do: InputVerb }): Promise<Recheck | undefined> {
  let recheck: Recheck | undefined;
  await StepInput.use(scope, async (input) => {
    recheck = (await verbs[step.do](input, step)) ?? undefined;
  });
  return recheck;
}
