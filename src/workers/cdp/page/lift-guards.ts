import type { Protocol } from 'devtools-protocol';
import type { Session } from '../connection/session.ts';
import { isolatedWorldOf } from '../targets/isolated-world.ts';

// A step guards its document against input that goes astray. If the connection is lost meanwhile, the guard stays, in
// a world that no later session can enter, and would keep clicks and keys from the page. An event still reaches it.

/** The event's name, as JavaScript. A page cannot learn its frame's id, so it can neither hear this nor send it. */
export function liftingEventOf(frameId: string): string {
  return JSON.stringify(`pillion-${frameId}`);
}

/** Ends the guards that an earlier connection left in any frame of a tab. */
export async function liftGuards(session: Session): Promise<void> {
  const idsIn = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): string[] => [
    frame.id,
    ...childFrames.flatMap(idsIn),
  ];
  const lift = async (frameId: string) => {
    const contextId = await isolatedWorldOf({ id: frameId, session });
    const expression = `dispatchEvent(new Event(${liftingEventOf(frameId)}))`;
    await session.send('Runtime.evaluate', { expression, contextId });
  };
  const { frameTree } = await session.send('Page.getFrameTree');
  await Promise.allSettled([...idsIn(frameTree).map(lift), ...[...session.children].map(liftGuards)]);
}
