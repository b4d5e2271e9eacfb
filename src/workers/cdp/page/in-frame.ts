import { alreadyGone, within } from '../../../core/within.ts';
import type { Frame } from '../tabs/frames.ts';
import type { Page } from './page.ts';
import type { World } from './world.ts';

const FRAME_MS = 5000;

/** Asks a child frame. One that is stuck or gone gives nothing, so that it cannot hold up the rest of the tab. */
export function inFrame<Value>(
  page: Page,
  frame: Frame,
  ask: (world: World) => Promise<Value>,
): Promise<Value | undefined> {
  return within(FRAME_MS, page.world(frame).then(ask).catch(alreadyGone));
}

/** The same for a question about what can be seen there, which depends on what is behind the frame. */
export function lookInFrame<Value>(
  page: Page,
  outer: World,
  frameId: string | undefined,
  look: (world: World) => Promise<Value>,
): Promise<Value | undefined> | undefined {
  const frame = page.tab.frames.get(frameId ?? '');
  if (!frame) return undefined;
  return inFrame(page, frame, async (world) => {
    world.tell('noteColourBehind', await outer.call('colourBehindFrame', frame.id));
    return look(world);
  });
}
