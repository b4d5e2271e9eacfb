import type { EventObject, MachineContext, ParameterizedObject } from 'xstate';
import { enqueueActions, fromCallback, fromPromise } from 'xstate';
import { type Fault, faultOf } from '../core/fault.ts';

// Machines only name their effects. These stand in until src/actors, or a test, provides the real ones.

function unprovided(): never {
  throw new Error('a machine ran an effect that nobody provided');
}

/** Work that ends, with a result or an error. */
export function task<Output, Input = undefined>() {
  return fromPromise<Output, Input>(unprovided);
}

/** Work that goes on, and sends events, until it is stopped. */
export function watcher<Input = undefined>() {
  return fromCallback<{ type: never }, Input>(unprovided);
}

/** Work that the machine starts and does not wait for. */
export function action<Params>(): (args: unknown, params: Params) => void {
  return unprovided;
}

type Sequence = <
  Context extends MachineContext,
  Seen extends EventObject,
  Params extends ParameterizedObject['params'] | undefined,
  Event extends EventObject = Seen,
  Guard extends ParameterizedObject = ParameterizedObject,
  Emitted extends EventObject = EventObject,
>(
  ...collect: Parameters<typeof enqueueActions<Context, Seen, Params, Event, never, never, Guard, never, Emitted>>
) => ReturnType<typeof enqueueActions<Context, Seen, Params, Event, never, never, Guard, never, Emitted>>;

/** `enqueueActions` for use inside `setup`. It cannot name other actions, because their types cannot be inferred there. */
export const sequence: Sequence = enqueueActions;

/** The fault of a task that has failed, and that of an event which carries one, as an action's `params`. */
export const errorOf = ({ event }: { event: { error: unknown } }) => faultOf(event.error);
export const causeOf = ({ event }: { event: { cause: Fault } }) => event.cause;
