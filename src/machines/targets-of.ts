import type { InspectedMicrostepEvent } from 'xstate';

/** The ids of the states that a step led to. XState tells them only in a field that it may yet rename. */
export function targetsOf({ _transitions }: InspectedMicrostepEvent): string[] {
  return _transitions.flatMap(({ target = [] }) => target.map(({ id }) => id));
}
