import { type Fault, faultOf } from './fault.ts';

/** Travels with a request event. Whichever state receives the event must, in the end, call one of these. */
export interface Reply<Value> {
  answer(value: Value): void;
  refuse(fault: Fault): void;
}

/** Answers with the promise's value, or refuses with its error. */
export function settle<Value>(reply: Reply<Value>, promise: Promise<Value>): void {
  promise.then(reply.answer, (error) => reply.refuse(faultOf(error)));
}

/** For a request whose answer nobody waits for. */
export const NO_REPLY: Reply<unknown> = { answer() {}, refuse() {} };
