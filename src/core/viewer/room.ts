import type { HandoffOutcome } from '../handoff.ts';
import type { TabId } from '../tabs.ts';

// `pillion watch` gets only names, states and times. A lane's label is the only text that comes from an agent.

export interface RoomBrowser {
  name: string;
  state: string;
  states: string[];
  display?: { kind: string; why: string };
  lanes: number;
  tabs: number;
}

export interface RoomLane {
  /** The same key as in `ChartedLane`. */
  key: number;
  name: string;
  browser: string;
  isolated: boolean;
  tabs: TabId[];
  currentTab?: TabId;
  /** Missing while a call or a handoff keeps the lane alive. */
  expiresAt?: number;
  call?: { tool: string; stage: string; since: number; waiting: number };
  /** `state` is the innermost one, such as `awaitingClose.offline`. */
  handoff?: { state: string; tab?: TabId; endsAt?: number; outcome?: HandoffOutcome };
}

export interface RoomEvent {
  id: number;
  at: number;
  /** A lane's name, or a machine's. */
  who: string;
  type: string;
  /** The state that it led to, if to any. */
  to?: string;
  /** How often it came in a row. */
  times: number;
}

export interface Room {
  type: 'room';
  /** Times are epoch ms on this clock, which may differ from the page's. */
  now: number;
  /** The main browser first. */
  browsers: RoomBrowser[];
  /** `pillion show` is open. */
  personLooks: boolean;
  lanes: RoomLane[];
  /** The newest first. */
  events: RoomEvent[];
}
