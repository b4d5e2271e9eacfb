import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';

/** Evaluates in a world of its own, where the page cannot replace the answer. */
export async function inViewersWorld(session: Session, frameId: string, expression: string) {
  const world = await session.send('Page.createIsolatedWorld', { frameId, worldName: 'pillion-viewer' });
  return (await session.send('Runtime.evaluate', { expression, contextId: world.executionContextId })).result;
}

export async function evaluateAside({ session, targetId }: Tab, expression: string): Promise<unknown> {
  return (await inViewersWorld(session, targetId, expression)).value;
}
