import { fault, PillionError } from '../../../../core/fault.ts';
import type { Step } from '../../../../core/page/step.ts';
import type { Point } from '../agent/act/hit.ts';
import type { Scrolled } from '../agent/act/scroll.ts';
import { outersOf, pointOn } from './aim.ts';
import { watchEffects } from './effects.ts';
import type { Hand } from './hand.ts';
import { knowFrames, type Spot } from './locate.ts';
import { moveMouse } from './mouse.ts';

const WHEEL_MS = 500;

/** Scrolls by an exact distance where the browser does the scrolling, and turns the wheel where the page does. */
export async function scroll(hand: Hand, spot: Spot | undefined, { dx, dy }: Step): Promise<void> {
  const by = { x: dx ?? 0, y: dy ?? 0 };
  let world = spot?.world ?? (await hand.page.world());
  if (by.x === 0 && by.y === 0) {
    if (!spot) throw new PillionError(fault('BAD_ARGUMENT', 'scroll has no distance', 'give dx or dy, or a target'));
    await world.call('revealElement', spot.id);
    return hand.nextFrame();
  }
  await knowFrames(hand, world);
  let scrolled: Scrolled = await (spot ? world.call('scrollNear', spot.id, by) : world.call('scrollPage', by));
  while (typeof scrolled === 'object') {
    world = await hand.page.world(hand.page.tab.frames.get(scrolled.frameId));
    await knowFrames(hand, world);
    scrolled = await world.call('scrollPage', by);
  }
  for (const outer of await outersOf(hand, world))
    if (scrolled === 'outside') scrolled = await outer.world.call('scrollFrameOwner', outer.frameId, by);
  if (scrolled !== 'done') await turnWheel(hand, spot, by);
  // The page hears of a scroll with its next frame, and only then draws the rows that came into view.
  await hand.nextFrame(world);
}

async function turnWheel(hand: Hand, spot: Spot | undefined, by: Point): Promise<void> {
  const world = spot?.world ?? (await hand.page.world());
  const point = spot ? await pointOn(hand, spot) : await world.call('viewportMiddle');
  await moveMouse(hand, point);
  await watchEffects(hand, world);
  hand.commit();
  await hand.send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...point, deltaX: by.x, deltaY: by.y });
  const noticed = async () => {
    const { changed, claimed } = await world.call('effectsSeen');
    return changed || claimed.includes('wheel');
  };
  if (await hand.until(WHEEL_MS, noticed)) return;
  const what = `nothing scrolls that way: ${spot ? 'the target' : 'the page'} is already at its end, or shows all it has`;
  throw new PillionError(fault('NO_EFFECT', what, 'name a pane that the report marks scrollable'));
}
