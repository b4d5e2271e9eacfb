import type { Fault } from './fault.ts';

/** Travels with a request event. Whichever state receives the event must, in the end, call one of these. */
export interface Reply<Value> {
  answer(value: Value): void;
  refuse(fault: Fault): void;
}

/** For a request whose answer nobody waits for. */
export const UNHEARD: Reply<unknown> = { answer() {}, refuse() {} };
