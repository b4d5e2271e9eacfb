import { type EventObject, enqueueActions, type MachineContext, type ParameterizedObject } from 'xstate';

type Steps = <
  Context extends MachineContext,
  Seen extends EventObject,
  Params extends ParameterizedObject['params'] | undefined,
  Event extends EventObject = Seen,
  Guard extends ParameterizedObject = ParameterizedObject,
>(
  ...collect: Parameters<typeof enqueueActions<Context, Seen, Params, Event, never, never, Guard, never, never>>
) => ReturnType<typeof enqueueActions<Context, Seen, Params, Event, never, never, Guard, never, never>>;

/** `enqueueActions` without the right to name sibling actions, whose types cannot be inferred inside `setup`. */
export const steps: Steps = enqueueActions;
