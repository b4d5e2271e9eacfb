import { documentOf } from '../discover.ts';
import { CALL_GROUP, type World } from '../world.ts';
import type { Hand } from './hand.ts';

/** Has a document note what comes of the step's input, for `effectsSeen`. */
export function watchEffects(hand: Hand, world: World, id?: number): Promise<void> {
  hand.atEnd(() => world.tell('stopWatchingEffects'));
  return world.call('watchEffects', id);
}

/** Whether the page's code listens for any of these events. If so, input that left no trace may still have counted. */
export function listensFor({ page }: Hand, world: World, types: string[]): Promise<boolean> {
  const { session } = world;
  const ask = async () => {
    const document = await documentOf(world);
    const { result } = await session.send('Runtime.callFunctionOn', {
      objectId: document,
      objectGroup: CALL_GROUP,
      functionDeclaration: 'function () { return window; }',
    });
    const found = await Promise.all(
      [document, result.objectId].map((objectId = '') =>
        session.send('DOMDebugger.getEventListeners', { objectId, depth: -1, pierce: true }),
      ),
    );
    return found.some(({ listeners }) => listeners.some(({ type }) => types.includes(type)));
  };
  return page.guard(ask());
}
