import type { ChartedLane } from '../../core/viewer/screen.ts';

/** Highlights the active states, and the arrows that leave them. */
export function highlight(states: string[]): void {
  for (const shape of document.querySelectorAll<SVGElement>('[data-state], [data-from]')) {
    const { state, from } = shape.dataset;
    if (state === undefined) shape.classList.toggle('next', states.includes(from ?? ''));
    else shape.dataset.active = String(states.includes(state));
  }
}

/** Picks the lane where something is happening: one that needs the person, else the last one that moved. */
export class ActiveLane {
  #before: ChartedLane[] = [];
  #key?: number;

  among(lanes: ChartedLane[]): ChartedLane | undefined {
    const moved = ({ key, states }: ChartedLane) =>
      String(states) !== String(this.#before.find((lane) => lane.key === key)?.states);
    const inState = (state: string) => lanes.filter(({ states }) => states.includes(state));
    const groups = [inState('handoff.awaitingClose'), inState('handoff.shown'), inState('lane.open.calls.working')];
    const candidates = groups.find((group) => group.length > 0) ?? lanes;
    // Staying with a lane that is still busy keeps the charts from flickering between two.
    const current = candidates.find(({ key }) => key === this.#key);
    const lane = (candidates !== lanes && current) || candidates.findLast(moved) || current || candidates.at(-1);
    this.#before = lanes;
    this.#key = lane?.key;
    return lane;
  }
}
