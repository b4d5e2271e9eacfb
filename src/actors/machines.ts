import { type Actor, createActor, type InspectionEvent, toPromise } from 'xstate';
import type { CallEvent } from '../core/call.ts';
import type { Deadline } from '../core/deadline.ts';
import { Emitter } from '../core/emitter.ts';
import { faultOf, PillionError } from '../core/fault.ts';
import type { Overview } from '../core/overview.ts';
import type { Reply } from '../core/reply.ts';
import type { LaneId } from '../core/tabs.ts';
import { afterAwake, awakeNow } from '../core/time.ts';
import type { LaneEvent, LaneRequest } from '../machines/lane-context.ts';
import { overviewOf, type SupervisorSnapshot } from '../machines/overview.ts';
import type { supervisorMachine } from '../machines/supervisor.ts';
import { laneContext, ownerOf, type SupervisorEvent, type SupervisorInput } from '../machines/supervisor-context.ts';

const CLOCK_JUMP_MS = 1000;

/** The machines' delays leave out the time in which the computer slept. */
const clock = {
  setTimeout: (fire: () => void, ms: number) => afterAwake(ms, fire),
  clearTimeout: (cancel: () => void) => cancel(),
};

type WithoutReply<Event> = Event extends { reply: unknown } ? Omit<Event, 'reply'> : never;
type AnswerTo<Event, Type> = Event extends { type: Type; reply: Reply<infer Value> } ? Value : never;

interface Events {
  /** Some machine has changed. Listeners run after the transition, so they may send events. */
  change: [];
  /** A request is about to be answered or refused. */
  reply: [];
  inspection: [InspectionEvent];
  /** `call.started`, `step.done` and `call.finished` of every lane, for a journal to subscribe to. */
  call: [CallEvent];
  downloaded: [bytes: number];
}

/** The running machines. Tools, web pages and commands send them events and read their state, and do nothing else. */
export class Machines extends Emitter<Events> {
  #actor!: Actor<typeof supervisorMachine>;
  #clockOffset = Date.now() - awakeNow();

  /** Starts the supervisor's machine, which has been given its effects. Resolves with the reason once it has stopped. */
  run(machine: typeof supervisorMachine, input: SupervisorInput): Promise<string> {
    this.#actor = createActor(machine, { input, clock, inspect: (event) => this.#inspect(event) });
    return toPromise(this.#actor.start()).then(
      () => this.snapshot.context.why ?? 'unknown',
      (error) => `a fault: ${faultOf(error).what}`,
    );
  }

  get snapshot(): SupervisorSnapshot {
    return this.#actor.getSnapshot();
  }

  overview(tenant?: string): Overview {
    return overviewOf(this.snapshot, tenant);
  }

  /** What the guards need to know about the lane that a call names, and about the lock. */
  accessTo(laneId: LaneId | undefined) {
    const { context } = this.snapshot;
    const named = laneId !== undefined && {
      lane: laneContext(context, laneId)?.rules,
      owner: ownerOf(context, laneId),
    };
    return { laneId, ...named, locked: this.snapshot.hasTag('locked') };
  }

  nextChange(): Promise<void> {
    return new Promise((resolve) => this.once('change', resolve));
  }

  send(event: SupervisorEvent): void {
    this.#actor.send(event);
  }

  sendToLane(lane: LaneId, event: LaneEvent): void {
    this.send({ type: 'lane.send', lane, event });
  }

  /** Sends a request to the supervisor, and waits for its answer or for the signal to abort. */
  ask<Request extends WithoutReply<SupervisorEvent>>(request: Request, signal?: AbortSignal) {
    return this.#awaitReply<AnswerTo<SupervisorEvent, Request['type']>>(
      (reply) => this.send({ ...request, reply } as SupervisorEvent),
      signal,
      (reply) => reply.refuse(faultOf(signal?.reason)),
    );
  }

  /** Sends a request to a lane. If the deadline passes or the client cancels, the lane is told to stop the work. */
  askLane<Request extends WithoutReply<LaneRequest>>(lane: LaneId, request: Request, deadline: Deadline) {
    return this.#awaitReply<AnswerTo<LaneRequest, Request['type']>>(
      (reply) => this.sendToLane(lane, { ...request, reply } as LaneRequest),
      deadline.signal,
      (reply) => {
        // A call that runs out of time is still answered by its lane, which knows how far it came.
        if (request.type === 'ask.call' && deadline.expired)
          return this.sendToLane(lane, { type: 'deadline.passed', reply });
        const cause = faultOf(deadline.signal.reason);
        reply.refuse(cause);
        this.sendToLane(lane, { type: 'cancel', reply, cause });
      },
    );
  }

  /** Lanes and the lock go by the time of day, which timers do not follow through sleep or a change of the clock. */
  checkClock(): void {
    const offset = Date.now() - awakeNow();
    if (Math.abs(offset - this.#clockOffset) < CLOCK_JUMP_MS) return;
    this.#clockOffset = offset;
    this.send({ type: 'clock.jumped' });
  }

  /** XState has no requests, so the event carries an object through which a machine answers. */
  async #awaitReply<Value>(
    send: (reply: Reply<Value>) => void,
    signal: AbortSignal | undefined,
    onAbort: (reply: Reply<Value>) => void,
  ): Promise<Value> {
    signal?.throwIfAborted();
    let abort = () => {};
    try {
      return await new Promise((answer, reject) => {
        const reply: Reply<Value> = { answer, refuse: (cause) => reject(new PillionError(cause)) };
        abort = () => onAbort(reply);
        signal?.addEventListener('abort', abort);
        send(reply);
      });
    } finally {
      signal?.removeEventListener('abort', abort);
      this.emit('reply');
    }
  }

  #inspect(event: InspectionEvent): void {
    this.emit('inspection', event);
    if (event.type === '@xstate.snapshot' && this.hasListeners('change')) queueMicrotask(() => this.emit('change'));
  }
}
