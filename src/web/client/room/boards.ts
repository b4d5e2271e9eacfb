import type { HandoffOutcome } from '../../../core/handoff.ts';
import { count } from '../../../core/text.ts';
import type { Room, RoomBrowser, RoomEvent, RoomLane } from '../../../core/viewer/room.ts';
import { type Row, showRows } from './rows.ts';

const OPEN: Record<string, string> = {
  'awaitingClose.connected': 'You have control',
  'awaitingClose.leaving': 'The viewer has just closed',
  'awaitingClose.offline': 'The viewer is offline',
};
const ENDED: Record<HandoffOutcome, string> = {
  done: 'You pressed Done',
  cancelled: 'You cancelled',
  closed: 'The viewer or the tab was closed',
  unblocked: 'The site let you in',
  timeout: 'Time ran out',
  withdrawn: 'Withdrawn',
};
const OWN_CLAIM: Row = { key: 'own', tone: 'person', parts: { name: 'pillion show', state: 'You are looking' } };
const timeOfDay = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });

/** Fills the four lists. `now` is the time on Pillion's clock. */
export function showBoards({ browsers, lanes, personLooks, events }: Omit<Room, 'type' | 'now'>, now: number): void {
  const several = browsers.length > 1;
  showRows('browsers', browsers.map(browserRow));
  showRows('handoffs', [...lanes.flatMap((lane) => handoffRow(lane, now) ?? []), ...(personLooks ? [OWN_CLAIM] : [])]);
  const laneRows = lanes.map((lane) => laneRow(lane, now, several));
  showRows('lanes', laneRows);
  showRows('events', events.map(eventRow));
}

function browserRow({ name, state, display, lanes, tabs }: RoomBrowser): Row {
  const troubled = ['down', 'backingOff', 'disconnected'].includes(state);
  const tone = troubled ? 'trouble' : state === 'running' ? 'agent' : undefined;
  const load = `${count(lanes, 'lane')}, ${count(tabs, 'tab')}`;
  return { key: name, tone, parts: { name, state, load, display: display && `${display.kind}: ${display.why}` } };
}

function handoffRow({ key, name, handoff }: RoomLane, now: number): Row | undefined {
  if (!handoff) return undefined;
  const { state, tab, endsAt, outcome } = handoff;
  if (state === 'rehidden') return { key, parts: { name, state: outcome ? ENDED[outcome] : 'Over' } };
  const left = endsAt !== undefined && `${span(endsAt - now)} left`;
  return {
    key,
    tone: 'person',
    parts: { name, state: OPEN[state] ?? 'Waiting for you', tab: tab && `in ${tab}`, left },
  };
}

function laneRow(lane: RoomLane, now: number, nameBrowser: boolean): Row {
  const { key, name, browser, isolated, tabs, currentTab, expiresAt, call, handoff } = lane;
  const handedOver = handoff !== undefined && handoff.state !== 'rehidden';
  const detail = call && [
    `${call.stage}, ${span(now - call.since, Math.floor)}`,
    call.waiting && `${call.waiting}\u00a0queued`,
  ];
  return {
    key,
    tone: handedOver ? 'person' : call && 'agent',
    parts: {
      name,
      kind: [nameBrowser && browser, isolated && 'isolated'].filter(Boolean).join(', '),
      currentTab,
      otherTabs: tabs.length === 0 ? 'none' : tabs.filter((tab) => tab !== currentTab).join(' '),
      left: expiresAt === undefined ? 'held' : span(expiresAt - now),
      tool: call?.tool,
      stage: detail?.filter(Boolean).join(', ') ?? (handedOver ? 'handed to you' : 'none'),
    },
  };
}

function eventRow({ id, at, who, type, to, times }: RoomEvent): Row {
  const parts = { at: timeOfDay.format(at), who, type, times: times > 1 && `×${times}` };
  // The charts show where a state belongs, so its own name is enough.
  return { key: id, parts: { ...parts, to: to && `→ ${to.split('.').at(-1)}` } };
}

/** Formats a duration as 0:07, 29:59 or 23:59:59. */
function span(ms: number, round = Math.ceil): string {
  const seconds = round(Math.max(0, ms) / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const [first, ...rest] = hours > 0 ? [hours, minutes, seconds % 60] : [minutes, seconds % 60];
  return [first, ...rest.map((part) => String(part).padStart(2, '0'))].join(':');
}
