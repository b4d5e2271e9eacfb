import { type EventObject, enqueueActions, type MachineContext, type ParameterizedObject } from 'xstate';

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
