import type { AnyMachineSnapshot, InspectionEvent } from 'xstate';
import type { LaneId } from '../core/tabs.ts';
import { targetsOf } from '../machines/targets-of.ts';

const MAX_ENTRIES = 100;
/** An event that changes no state is left out, unless it is one of these. */
const ALWAYS_LISTED = /^(ask\.|tab\.|lane\.open$)/;

/** One transition of a machine. Only the type of its event is kept, because the rest may hold a page's content. */
export interface RecentTransition {
  id: number;
  at: number;
  /** The actor's name, unless it is a lane or its handoff. */
  actor: string;
  lane?: LaneId;
  label?: string;
  type: string;
  /** The last state entered, such as `lane.open.calls.working`. */
  to?: string;
  times: number;
}

/** The machines' latest transitions, so that `pillion watch` can also show what happened before it was opened. */
export class RecentTransitions {
  /** The newest first. */
  readonly entries: RecentTransition[] = [];
  readonly #entryOf = new WeakMap<object, RecentTransition>();

  note(seen: InspectionEvent): void {
    if (seen.type !== '@xstate.microstep') return;
    const { event, actorRef } = seen;
    // Every call passes through the states tagged `routine`, so listing them would hide the rest.
    const to = targetsOf(seen).findLast(({ tags }) => !tags.includes('routine'))?.id;
    if (!to && !ALWAYS_LISTED.test(event.type)) return;

    const { machine, context } = seen.snapshot as AnyMachineSnapshot;
    const { lane, label } = context;
    const actor: string = machine.id === 'browser' && 'id' in actorRef ? String(actorRef.id) : machine.id;
    // One event may take a machine through several states, and the last is where it stays.
    const begun = this.#entryOf.get(event);
    if (begun?.actor === actor && begun.lane === lane) return void Object.assign(begun, to && { to });

    // XState's own event types end in an actor's id, which may be a lane's id and so must not be shown.
    const type =
      event.type === 'ask.call' ? `ask.call ${event.call.tool}` : event.type.replace(/^xstate\.(\w+).*/, '$1');
    const [last] = this.entries;
    const repeats = last?.actor === actor && last.lane === lane && last.type === type && last.to === to;
    if (repeats) return void Object.assign(last, { at: Date.now(), times: last.times + 1 });

    const entry = { id: (last?.id ?? 0) + 1, at: Date.now(), actor, lane, label, type, to, times: 1 };
    this.#entryOf.set(event, entry);
    if (this.entries.unshift(entry) > MAX_ENTRIES) this.entries.pop();
  }
}
