import { codedError, fault, PillionError } from '../../../../core/fault.ts';
import { bitsOf, type Modifier } from '../../../../core/page/keys.ts';
import type { Point } from '../../../../core/viewer/screen.ts';
import type { Obstacle } from '../../../../injected/input/aim.ts';
import type { Verdict } from '../../../../injected/input/guard.ts';
import type { Spot } from '../target.ts';
import { type Aimed, withAim } from './aim.ts';
import { checkPressAllowed, checksPresses } from './check-input-allowed.ts';
import { notDelivered } from './delivery.ts';
import { holding } from './keyboard.ts';
import { moveMouse, pressMouse, releaseMouse } from './mouse.ts';
import type { StepInput } from './step-input.ts';

export type Gesture = 'click' | 'dblclick' | 'rightclick' | 'tap';

const TAP_MS = 500;
const ARRIVAL_MOVES = 3;
export const KEPT_MOVING: Obstacle = {
  fault: fault('NO_EFFECT', 'the element kept moving from under the pointer', 'wait for it to rest, then try again'),
  passing: true,
};

export function click(input: StepInput, spot: Spot, gesture: Gesture = 'click', held: Modifier[] = []): Promise<void> {
  const modifiers = bitsOf(held);
  return withAim(input, spot, 'press', async (aimed) => {
    const { point } = aimed;
    const disarm = await arm(input, spot, aimed);
    // Chrome delays a move until the next frame, unless a press follows, so sending both together is faster. With
    // frames, the move must go first, to show which frame the press would reach.
    const alone = input.page.tab.frames.all().length === 1 && !checksPresses(input);
    if (!alone && !(await moveOnto(input, spot, point, modifiers))) return whyNotArrived(await disarm());
    if (gesture !== 'rightclick') await checkPressAllowed(input, spot, gesture === 'dblclick');
    await holding(input, held, () => [
      ...(alone && gesture !== 'tap' ? [moveMouse(input, point, modifiers)] : []),
      ...sendGesture(input, gesture, point, modifiers),
    ]);
    if (gesture === 'tap') await input.until(TAP_MS, () => spot.injected.call('tapEnded'));
    const { landed, blocked, slipped, noPress } = await disarm();
    if (blocked && landed === 0) return blocked;
    if (noPress) throw new PillionError(notDelivered(`the ${gesture}`));
    input.delivered = blocked ? 'that part' : slipped ? 'a press, but no click' : `the ${gesture}`;
    if (!blocked) return slipped ? KEPT_MOVING : undefined;
    const { code, what, next } = blocked.fault;
    throw codedError(code, `only the first part of the ${gesture} landed, and then ${what}`, next);
  });
}

/** Arms an input guard in the target's document and its ancestors. The returned function disarms them. */
export async function arm(input: StepInput, { injected, id }: Spot, { outers, anyPart, armed }: Aimed) {
  const token = armed ?? input.token(injected, ...outers.map((outer) => outer.injected));
  await Promise.all([
    armed ?? injected.call('armPointer', token, { id, anyPart }),
    ...outers.map((outer) => outer.injected.call('armPointer', token, { frameId: outer.frameId })),
  ]);
  return async (): Promise<Verdict> => {
    const [own, ...others] = await Promise.all([
      injected.call('disarmInput', token),
      ...outers.map((outer) => outer.injected.call('disarmInput', token)),
    ]);
    const blocked = own.blocked ?? others.find((other) => other.blocked)?.blocked;
    return { ...own, blocked, noMove: [own, ...others].every(({ noMove }) => noMove) };
  };
}

export function whyNotArrived({ noMove }: Verdict): Obstacle {
  return noMove ? { fault: notDelivered('the pointer'), passing: true } : KEPT_MOVING;
}

/** The move is repeated because Chrome picks a frame by what it last drew, which is outdated just after a scroll. */
export async function moveOnto(
  input: StepInput,
  { injected, id }: Spot,
  point: Point,
  modifiers = 0,
): Promise<boolean> {
  for (let move = 1; move <= ARRIVAL_MOVES; move++) {
    await moveMouse(input, point, modifiers);
    if (await injected.call('pointerArrived', id, move === ARRIVAL_MOVES)) return true;
  }
  return false;
}

/** All events go at once, so that no dialog or cancellation can leave a button down. */
function sendGesture(input: StepInput, gesture: Gesture, point: Point, modifiers: number): Promise<unknown>[] {
  if (gesture === 'tap') {
    input.commit();
    return [
      input.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [point], modifiers }),
      input.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [], modifiers }),
    ];
  }
  const button = gesture === 'rightclick' ? 'right' : 'left';
  return (gesture === 'dblclick' ? [1, 2] : [1]).flatMap((count) => [
    pressMouse(input, point, button, modifiers, count),
    releaseMouse(input, point, button, modifiers, count),
  ]);
}
