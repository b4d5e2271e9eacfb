import { fault, faultOf, PillionError } from '../../../../core/fault.ts';
import type { Target } from '../target.ts';
import type { Hand } from './hand.ts';
import { click } from './pointer.ts';

/** A switch may ask its server before it moves. */
const SWITCH_MS = 1500;

export async function setChecked(hand: Hand, { world, id }: Target, wanted: boolean): Promise<void> {
  let box = await world.call('checkboxState', id);
  if (box.checked === wanted) return;
  if (box.radio && !wanted) {
    const what = `${box.label} cannot be unchecked by itself`;
    throw new PillionError(fault('NO_EFFECT', what, 'check another button of its group'));
  }
  // A box that went with its row, as a finished task does, has done its work.
  const read = () =>
    world.call('checkboxState', id).catch((error) => {
      if (faultOf(error).code !== 'STALE_REF') throw error;
      return undefined;
    });
  // A box with three states may need two clicks.
  for (let clicks = 0; clicks < 2; clicks++) {
    const before = box.checked;
    await click(hand, { world, id: box.id });
    await hand.nextTask(world);
    const now = await hand.until(SWITCH_MS, read, (state) => state?.checked !== before);
    if (!now || now.checked === wanted) return;
    if (now.checked === before) break;
    box = now;
  }
  const what = `${box.label} was clicked, and is still not ${wanted ? 'checked' : 'unchecked'}`;
  throw new PillionError(fault('NO_EFFECT', what, 'see what the page says about it'));
}
