import type { AnyMachineSnapshot, InspectionEvent } from 'xstate';
import type { LaneId } from '../core/tabs.ts';
import { targetsOf } from '../machines/targets-of.ts';

const MAX_ENTRIES = 100;
/** An event that changes no state is noise, but for these. */
const ALWAYS_TOLD = /^(ask\.|tab\.|lane\.open$)/;
/** A lane's clock is held and restarted by every request, and every call passes through these two stages. */
const NEVER_TOLD = /^lane\.open\.(ttl|calls\.working\.(running|reporting))/;

/** One step of a machine, with all of its event gone but the type. */
export interface Entry {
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

/** The machines' latest steps, so that `pillion watch` can also tell what came before it was opened. */
export class RecentSteps {
  /** The newest first. */
  readonly entries: Entry[] = [];
  readonly #entryOf = new WeakMap<object, Entry>();

  note(seen: InspectionEvent): void {
    if (seen.type !== '@xstate.microstep') return;
    const { event, actorRef } = seen;
    const targets = targetsOf(seen);
    const to = targets.findLast((id) => !NEVER_TOLD.test(id));
    if (!to && !ALWAYS_TOLD.test(event.type)) return;

    const { machine, context } = seen.snapshot as AnyMachineSnapshot;
    const { lane, label } = context;
    const actor: string = machine.id === 'browser' && 'id' in actorRef ? String(actorRef.id) : machine.id;
    // One event may take a machine through several states, and the last is where it stays.
    const begun = this.#entryOf.get(event);
    if (begun?.actor === actor && begun.lane === lane) return void Object.assign(begun, to && { to });

    // The rest of XState's own types is an actor's id, which may be a lane's.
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
