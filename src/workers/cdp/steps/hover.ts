import { bitsOf, type Modifier } from '../../../core/page/keys.ts';
import { ignoreStale } from '../connection/errors.ts';
import { withAim } from '../page/input/aim.ts';
import { modifiersOf } from '../page/input/keyboard.ts';
import { locate } from '../page/input/locate.ts';
import { arm, KEPT_MOVING, moveOnto } from '../page/input/pointer.ts';
import type { StepInput } from '../page/input/step-input.ts';
import type { Spot } from '../page/target.ts';
import { inputStep } from './step-handler.ts';

const SHIFT_PX = 4;

export const hoverStep = inputStep(async (input, step) => hover(input, await locate(input, step), modifiersOf(step)));

function hover(input: StepInput, spot: Spot, held: Modifier[]): Promise<void> {
  const place = () =>
    spot.injected.call('aimAt', spot.id, { evenDisabled: true }).then(
      (aim) => ('points' in aim ? aim.points[0] : undefined),
      // Hovering may replace the element.
      ignoreStale,
    );
  let followed = !!spot.at;
  return withAim(input, spot, 'point', async (aimed) => {
    const [disarm, before] = await Promise.all([arm(input, spot, aimed), place()]);
    const arrived = await moveOnto(input, spot, aimed.point, bitsOf(held));
    const [, after] = await Promise.all([disarm(), place()]);
    const shifted = before && after && Math.hypot(after.x - before.x, after.y - before.y) > SHIFT_PX;
    if (!arrived) return KEPT_MOVING;
    // A menu that closes may move the target. It is followed only once, since some targets always move on hover.
    if (!shifted || followed) return undefined;
    followed = true;
    return KEPT_MOVING;
  });
}
