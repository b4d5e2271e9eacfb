import { fromCallback, fromPromise } from 'xstate';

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
