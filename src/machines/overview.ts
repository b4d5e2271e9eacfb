import type { SnapshotFrom, StateValue } from 'xstate';
import type { ChromeFacts, DisplayFacts } from '../core/browser/facts.ts';
import { MAIN_BROWSER } from '../core/browser/source.ts';
import type { ConfirmationRequest } from '../core/guards/confirmation.ts';
import type { Ending, ViewerLink } from '../core/handoff.ts';
import { type LaneId, ORPHAN, type TabId } from '../core/tabs.ts';
import type { supervisorMachine } from './supervisor.ts';
import { actorOf } from './supervisor-setup.ts';

export interface LaneOverview {
  lane: LaneId;
  label?: string;
  browser: string;
  isolated: boolean;
  tenant?: string;
  tabs: TabId[];
  currentTab?: TabId;
  /** In epoch ms, and only while the lane is quiet. */
  expiresAt?: number;
  /** The call that runs, and how many are queued behind it. */
  call?: { tool: string; since: number; waiting: number };
  /** The active states of the lane and its handoff, such as `handoff.awaitingClose`. */
  states: string[];
  handoff: {
    state: string;
    /** It claims the screen. */
    open: boolean;
    tab?: TabId;
    reason?: string;
    guarded?: boolean;
    withheld?: boolean;
    confirmation?: ConfirmationRequest;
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
  states: string[];
  display?: DisplayFacts;
}

export interface Overview {
  /** The active states of the supervisor and the browser, such as `browser.starting.chrome`. */
  states: string[];
  supervisor: string;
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
  tabs: number;
  lanes: LaneOverview[];
}

/** The whole system as plain facts, for whatever shows it. */
export function overviewOf(snapshot: SnapshotFrom<typeof supervisorMachine>): Overview {
  const { context } = snapshot;
  const browser = snapshot.children.browser?.getSnapshot();
  const lanes = [...context.lanes.values()].map((actor): LaneOverview => {
    const { context, value, children } = actor.getSnapshot();
    const { lane, label, browser, jar, tabs, byUse, deadline, queue, callSince: since = 0 } = context;
    const handoff = children.handoff?.getSnapshot();
    const { tab, reason, link, ending, endsAt, guarded, withheld, confirmation } = handoff?.context ?? {};
    const state = topState(handoff?.value ?? 'hidden');
    const open = state === 'shown' || state === 'awaitingClose';
    const states = [...activeStates('lane', value), ...activeStates('handoff', handoff?.value ?? 'hidden')];
    return {
      lane,
      label,
      browser,
      isolated: jar?.name === lane && !jar.seeded,
      tenant: jar?.tenant?.id,
      tabs,
      currentTab: byUse.at(-1),
      expiresAt: states.includes('lane.open.ttl.counting') ? deadline : undefined,
      call: queue[0] && { tool: queue[0].call.tool, since, waiting: queue.length - 1 },
      states,
      handoff: { state, open, tab, reason, ending, ...(open && { link, endsAt, guarded, withheld, confirmation }) },
    };
  });
  return {
    states: [...activeStates('supervisor', snapshot.value), ...activeStates('browser', browser?.value ?? 'stopped')],
    supervisor: topState(snapshot.value),
    browser: topState(browser?.value ?? 'stopped'),
    display: browser?.context.display,
    chrome: browser?.context.chrome,
    browsers: [MAIN_BROWSER, ...context.backends].map((name) => {
      const { value = 'stopped', context } = snapshot.children[actorOf(name)]?.getSnapshot() ?? {};
      return { name, state: topState(value), states: activeStates('browser', value), display: context?.display };
    }),
    onScreen: snapshot.matches({ running: { screen: 'shown' } }),
    claims: context.claims.length,
    personLink: context.personLink,
    tabs: lanes.reduce((sum, { tabs }) => sum + tabs.length, 0),
    lanes: lanes.filter(({ lane }) => lane !== ORPHAN),
  };
}

function topState(value: StateValue): string {
  return typeof value === 'string' ? value : Object.keys(value).join();
}

function activeStates(path: string, value: StateValue): string[] {
  if (typeof value === 'string') return [`${path}.${value}`];
  return Object.entries(value).flatMap(([key, inner = {}]) => [
    `${path}.${key}`,
    ...activeStates(`${path}.${key}`, inner),
  ]);
}
