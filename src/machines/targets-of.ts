import type { AnyStateNode, InspectedMicrostepEvent } from 'xstate';

/** The states that a microstep led to. XState exposes them only in an internal field, which is read here alone. */
export function targetsOf({ _transitions }: InspectedMicrostepEvent): AnyStateNode[] {
  return _transitions.flatMap(({ target = [] }) => target);
}
