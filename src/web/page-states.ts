import type { LaneOverview, Overview } from '../core/overview.ts';
import type { LaneId } from '../core/tabs.ts';
import type { ChartedLane, PageState } from '../core/viewer/page-state.ts';
import { type Grant, isValid } from './grant.ts';

/** Builds the state that one page may see: state names and labels, but no lane id and no token. */
export class PageStates {
  readonly #grant: Grant;
  #keys = new Map<LaneId, number>();
  #lastKey = 0;

  constructor(grant: Grant) {
    this.#grant = grant;
  }

  of(overview: Overview): PageState {
    const { kind, lane } = this.#grant;
    const { states, supervisor } = overview;
    const holds = isValid(this.#grant, overview);
    if (kind !== 'handoff') {
      const over = supervisor === 'running' ? 'hidden' : 'stopped';
      return { kind, states, lanes: this.#chart(overview.lanes), over: holds ? undefined : over };
    }
    const own = overview.lanes.find((other) => other.lane === lane);
    const pageState = { kind, states, reason: own?.handoff.reason };
    const confirmation = own?.handoff.confirmation && { ...own.handoff.confirmation, digest: undefined };
    if (own && holds) return { ...pageState, confirmation, lanes: this.#chart([own]) };
    // The lane may have changed or ended since, but this page still shows the handoff that ended.
    const laneStates = own?.states.filter((state) => state.startsWith('lane.')) ?? ['lane.closed'];
    const ended = { key: 1, label: own?.label, states: [...laneStates, 'handoff.rehidden'] };
    const outcome = own?.handoff.ending?.outcome ?? 'withdrawn';
    return { ...pageState, lanes: [ended], over: supervisor === 'running' ? outcome : 'stopped' };
  }

  #chart(lanes: LaneOverview[]): ChartedLane[] {
    const known = this.#keys;
    this.#keys = new Map();
    return lanes.map(({ lane, label, states }) => {
      const key = known.get(lane) ?? ++this.#lastKey;
      this.#keys.set(lane, key);
      return { key, label, states };
    });
  }
}
