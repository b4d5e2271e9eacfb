import type { WebSocket } from 'ws';
import type { Machines } from '../actors/machines.ts';
import type { RecentTransition } from '../actors/recent-transitions.ts';
import type { LaneOverview, Overview } from '../core/overview.ts';
import { ORPHAN } from '../core/tabs.ts';
import type { Room, RoomLane } from '../core/viewer/room.ts';
import type { PageState, ViewerUpdate } from '../core/viewer/screen.ts';
import type { Refresh } from './connections.ts';
import { type Grant, pageStatesFor } from './grant.ts';

const TABLE_INTERVAL_MS = 100;
const MAX_BACKLOG_BYTES = 200_000;

/** Sends updates to one `pillion watch` page. Messages from the page are ignored. */
export function serveControlRoom(
  machines: Machines,
  log: RecentTransition[],
  socket: WebSocket,
  grant: Grant,
): Refresh {
  const pageStateOf = pageStatesFor(grant);
  const isBehind = () => socket.bufferedAmount > MAX_BACKLOG_BYTES;
  let lastState = '';
  let timer: NodeJS.Timeout | undefined;
  const send = (overview: Overview, withTables: boolean) => {
    const state = pageStateOf(overview);
    if (socket.readyState !== socket.OPEN || (isBehind() && !state.over)) return;
    const text = JSON.stringify({ type: 'state', ...state } satisfies ViewerUpdate);
    if (text !== lastState) socket.send(text);
    lastState = text;
    if (withTables || state.over) socket.send(JSON.stringify(roomUpdate(overview, state, log)));
    if (state.over) socket.close(1000);
  };
  // A page that is behind is sent nothing, and then skips to the present.
  const catchUp = () => {
    timer = isBehind() ? setTimeout(catchUp, TABLE_INTERVAL_MS) : undefined;
    send(machines.overview(), true);
  };
  socket.once('close', () => clearTimeout(timer));
  // The charts get every change, so that a brief state still flashes. The tables are updated less often.
  return (overview) => {
    send(overview, false);
    if (socket.readyState === socket.OPEN) timer ??= setTimeout(catchUp, TABLE_INTERVAL_MS);
  };
}

/** Picks, field by field, what the control room may know. The overview also holds tokens, ids, reasons and notes. */
function roomUpdate(overview: Overview, pageState: PageState, entries: RecentTransition[]): Room {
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
      const shown = display && { kind: display.kind, why: display.why };
      return { name, state, states, display: shown, lanes: own.length, tabs };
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
