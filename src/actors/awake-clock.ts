import { afterAwake } from '../core/awake.ts';

/** The machines' clock: their delays leave out the time in which the computer slept. */
export const awakeClock = {
  setTimeout: (fire: () => void, ms: number) => afterAwake(ms, fire),
  clearTimeout: (cancel: () => void) => cancel(),
};
