import type { Nudge } from '../agent/act/picker.ts';
import type { World } from '../world.ts';
import type { Hand } from './hand.ts';
import { awaitFocus, strike } from './keyboard.ts';

/** Brings a native picker to the value that was staged in it. */
export async function nudge(hand: Hand, world: World, token: number, { unheard, heard }: Nudge): Promise<void> {
  if (unheard ?? heard) await awaitFocus(hand, world);
  hand.commit();
  if (unheard) {
    await strike(hand, unheard);
    await world.call('hearValue');
  }
  if (heard) await strike(hand, heard);
  world.tell('disarmInput', token);
  await world.call('commitValue');
}
