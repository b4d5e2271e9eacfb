import type { InjectedScript } from '../../targets/injected-script.ts';
import type { StepInput } from './step-input.ts';

/** Has a document record the effects of the step's input, for `effectsSeen`. */
export function watchEffects(input: StepInput, injected: InjectedScript, id?: number): Promise<void> {
  input.subscriptions.defer(() => injected.queue('stopWatchingEffects'));
  return injected.call('watchEffects', id);
}

/** Whether the page listens for any of these events, in which case input with no visible effect may have worked. */
export function listensFor({ page }: StepInput, injected: InjectedScript, types: string[]): Promise<boolean> {
  return page.tab.interruptible(page.listenersOf(injected).includeAny(types));
}
