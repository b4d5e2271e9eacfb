import type { ChromeFacts, DisplayFacts } from './browser/facts.ts';
import type { Fault } from './fault.ts';
import type { Confirmation } from './guards/confirmation.ts';
import type { Rules } from './guards/rules.ts';
import type { Ending, PresenterKind, ViewerLink } from './handoff.ts';
import type { LaneId, TabId } from './tabs.ts';

// The `states` lists hold paths such as `handoff.awaitingClose`. They are for drawing, and nothing here decides by them.

export interface LaneOverview {
  lane: LaneId;
  label?: string;
  browser: string;
  isolated: boolean;
  rules: Rules;
  tabs: TabId[];
  currentTab?: TabId;
  /** In epoch milliseconds. It is absent while a call or a handoff keeps the lane from expiring. */
  expiresAt?: number;
  /** The call that runs, and how many are queued behind it. */
  call?: { tool: string; stage: string; since: number; waiting: number };
  states: string[];
  handoff: {
    state: string;
    /** The innermost state, such as `awaitingClose.offline`, or nothing while the handoff is hidden. */
    stage?: string;
    /** An open handoff claims the screen. */
    open: boolean;
    tab?: TabId;
    reason?: string;
    guarded?: boolean;
    withheld?: boolean;
    confirmation?: Confirmation;
    /** Present only while the handoff is open, which is as long as its token admits a viewer. */
    link?: ViewerLink;
    /** When it times out unless the person does something, in epoch ms. */
    endsAt?: number;
    ending?: Ending;
  };
}

interface BrowserOverview {
  name: string;
  state: string;
  running: boolean;
  states: string[];
  display?: DisplayFacts;
}

/** The state of all the machines as plain data, for whatever shows it. */
export interface Overview {
  states: string[];
  supervisor: 'running' | 'retiring' | 'retired' | 'stopping' | 'stopped';
  locked: boolean;
  /** The main browser's state, display and process. */
  browser: string;
  display?: DisplayFacts;
  chrome?: ChromeFacts;
  /** The main browser, then the named ones. */
  browsers: BrowserOverview[];
  onScreen: boolean;
  claims: number;
  /** Present only while the person's own claim lasts. */
  personLink?: ViewerLink;
  /** `pillion show` is opening a window, whose link is not known yet. */
  personOpening: boolean;
  tabs: number;
  lanes: LaneOverview[];
}

/** The overview, with what the machines do not know. */
export interface SupervisorStatus extends Overview {
  /** The display that is running, or else the one that would be chosen. */
  display: DisplayFacts;
  presenter: PresenterKind;
  /** The profile's folder, if Pillion starts the main browser. */
  profile?: string;
  lastStop?: { why: string; at: string };
  warnings: Fault[];
}
