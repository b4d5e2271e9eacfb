import type { Tab } from '../tabs/tab.ts';

/** Evaluates in a world of its own, where the page cannot replace the answer. */
export async function evaluateAside({ session, targetId: frameId }: Tab, expression: string): Promise<unknown> {
  const world = await session.send('Page.createIsolatedWorld', { frameId, worldName: 'pillion-viewer' });
  return (await session.send('Runtime.evaluate', { expression, contextId: world.executionContextId })).result.value;
}
