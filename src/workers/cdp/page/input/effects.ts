import { CALL_GROUP, type InjectedScript } from '../../targets/injected-script.ts';
import { documentOf } from '../snapshot/discover.ts';
import type { StepInput } from './step-input.ts';

/** Has a document note what comes of the step's input, for `effectsSeen`. */
export function watchEffects(input: StepInput, injected: InjectedScript, id?: number): Promise<void> {
  input.atEnd(() => injected.tell('stopWatchingEffects'));
  return injected.call('watchEffects', id);
}

/** Whether the page's code listens for any of these events. If so, input that left no trace may still have counted. */
export function listensFor({ page }: StepInput, injected: InjectedScript, types: string[]): Promise<boolean> {
  const { session } = injected;
  const ask = async () => {
    const document = await documentOf(injected);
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
