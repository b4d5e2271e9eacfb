import type { InjectedScript } from '../../targets/injected-script.ts';
import type { StepInput } from './step-input.ts';

/** Has a document note what comes of the step's input, for `effectsSeen`. */
export function watchEffects(input: StepInput, injected: InjectedScript, id?: number): Promise<void> {
  input.subscriptions.defer(() => injected.queue('stopWatchingEffects'));
  return injected.call('watchEffects', id);
}

/** Whether the page's code listens for any of these events. If so, input that left no trace may still have counted. */
export function listensFor({ page }: StepInput, injected: InjectedScript, types: string[]): Promise<boolean> {
  return page.tab.interruptible(page.listenersOf(injected).includeAny(types));
}
