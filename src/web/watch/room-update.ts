import type { RecentTransition } from '../../actors/recent-transitions.ts';
import type { LaneOverview, Overview } from '../../core/overview.ts';
import { ORPHAN } from '../../core/tabs.ts';
import type { PageState } from '../../core/viewer/page-state.ts';
import type { Room, RoomLane } from '../../core/viewer/room.ts';

/** Picks, field by field, what the control room may know. The overview also holds tokens, ids, reasons and notes. */
export function roomUpdate(overview: Overview, pageState: PageState, entries: RecentTransition[]): Room {
  const byId = new Map(
    overview.lanes.map((lane, index) => [lane.lane, describe(lane, pageState.lanes[index]?.key ?? 0)]),
  );
  const lanes = [...byId.values()];
  const whoIs = ({ actor, lane, label }: RecentTransition) =>
    lane === undefined ? actor : lane === ORPHAN ? 'Your own tabs' : label || (byId.get(lane)?.name ?? 'An ended lane');
  return {
    type: 'room',
    now: Date.now(),
    browsers: overview.browsers.map(({ name, state, states, display }) => {
      const own = lanes.filter(({ browser }) => browser === name);
      const tabs = own.reduce((sum, lane) => sum + lane.tabs.length, 0);
      return {
        name,
        state,
        states,
        display: display && { kind: display.kind, why: display.why },
        lanes: own.length,
        tabs,
      };
    }),
    personLooks: overview.personLink !== undefined,
    lanes,
    events: entries.map((entry) => {
      const { id, at, type, to, times } = entry;
      return { id, at, who: whoIs(entry), type, to, times };
    }),
  };
}

function describe(lane: LaneOverview, key: number): RoomLane {
  const { label, browser, isolated, tabs, currentTab, expiresAt, call } = lane;
  const { stage: state, tab, endsAt, ending } = lane.handoff;
  return {
    key,
    name: label || `Lane ${key}`,
    browser,
    isolated,
    tabs,
    currentTab,
    expiresAt,
    call,
    handoff: state === undefined ? undefined : { state, tab, endsAt, outcome: ending?.outcome },
  };
}
