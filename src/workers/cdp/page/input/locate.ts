import { fault, PillionError } from '../../../../core/fault.ts';
import type { Step } from '../../../../core/page/step.ts';
import type { Point } from '../agent/act/hit.ts';
import { discoverFrames } from '../discover.ts';
import { type Target, targetOfRef, targetOfSelector } from '../target.ts';
import type { World } from '../world.ts';
import type { Hand } from './hand.ts';

/** A target and, if the step gave one, the very point in its frame. */
export type Spot = Target & { at?: Point };

export async function locate(hand: Hand, step: Step): Promise<Spot> {
  const spot = await locateIfNamed(hand, step);
  if (spot) return spot;
  throw new PillionError(fault('BAD_ARGUMENT', `${step.do} has no target`, 'give ref, selector, or x and y'));
}

export async function locateIfNamed(hand: Hand, { ref, selector, x, y }: Step): Promise<Spot | undefined> {
  const { page } = hand;
  let spot: Spot | undefined;
  if (ref !== undefined) spot = targetOfRef(page, ref);
  else if (selector !== undefined) spot = await targetOfSelector(page, selector);
  else if (x !== undefined && y !== undefined) {
    const world = await page.world();
    spot = await spotAt(hand, world, await world.call('pointOfScreenshot', { x, y }));
  }
  hand.follow(spot?.world.frame);
  return spot;
}

/** Lets a document's agent tell which of its elements hold frames. */
export function knowFrames({ page }: Hand, world: World): Promise<void> {
  return page.guard(discoverFrames(world, page.childFrames(world.frame)));
}

export async function spotAt(hand: Hand, world: World, point: Point): Promise<Spot> {
  await knowFrames(hand, world);
  const { id, at, frame } = await world.call('pointAt', point);
  const child = frame && hand.page.tab.frames.get(frame.id);
  return child ? spotAt(hand, await hand.page.world(child), frame.at) : { world, id, at };
}

/** Asks each document from the main one down to that which has the focus, and gives the last one's answer. */
export async function askAtFocus<Answer extends { frameId?: string }>(
  hand: Hand,
  ask: (world: World) => Promise<Answer>,
): Promise<Answer & { world: World }> {
  const { page } = hand;
  for (let world = await page.world(); ; ) {
    await knowFrames(hand, world);
    const answer = await ask(world);
    const child = page.tab.frames.get(answer.frameId ?? '');
    if (!child) return { ...answer, world };
    hand.follow(child);
    world = await page.world(child);
  }
}
