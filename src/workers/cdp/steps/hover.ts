import { bitsOf } from '../../../core/page/keys.ts';
import { ignoreStale } from '../connection/errors.ts';
import { withAim } from '../page/input/aim.ts';
import { modifiersOf } from '../page/input/keyboard.ts';
import { locate } from '../page/input/locate.ts';
import { arm, KEPT_MOVING, moveOnto, whyNotArrived } from '../page/input/pointer.ts';
import { inputStep } from './step-handler.ts';

const SHIFT_PX = 4;

export const hoverStep = inputStep(async (input, step) => {
  const spot = await locate(input, step);
  const modifiers = bitsOf(modifiersOf(step));
  const place = async () => {
    // Hovering may replace the element.
    const aim = await spot.injected.call('aimAt', spot.id, { evenDisabled: true }).catch(ignoreStale);
    return aim && 'points' in aim ? aim.points[0] : undefined;
  };
  let followed = !!spot.at;
  return withAim(input, spot, 'point', async (aimed) => {
    const [disarm, before] = await Promise.all([arm(input, spot, aimed), place()]);
    const arrived = await moveOnto(input, spot, aimed.point, modifiers);
    const [verdict, after] = await Promise.all([disarm(), place()]);
    const shifted = before && after && Math.hypot(after.x - before.x, after.y - before.y) > SHIFT_PX;
    if (!arrived) return whyNotArrived(verdict);
    // A menu that closes may move the target. It is followed only once, since some targets always move on hover.
    if (!shifted || followed) return undefined;
    followed = true;
    return KEPT_MOVING;
  });
});
