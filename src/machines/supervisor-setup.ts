import { type ActorRefFrom, assertEvent, assign, setup } from 'xstate';
import type { ChromeFacts, DisplayFacts } from '../core/browser-facts.ts';
import { type Fault, fault } from '../core/fault.ts';
import type { ViewerLink } from '../core/handoff.ts';
import type { Registry } from '../core/registry.ts';
import type { Reply } from '../core/reply.ts';
import { RECONNECT_BUDGET, restartDelay, STABLE_MS } from '../core/restart-policy.ts';
import { type LaneId, ORPHAN } from '../core/tabs.ts';
import { count, quote } from '../core/text.ts';
import { type BrowserEvent, type BrowserNews, browserMachine } from './browser.ts';
import { action, task, watcher } from './effect.ts';
import { laneMachine } from './lane.ts';
import { type LaneEvent, type LaneInput, type LaneNews, laneNotFound } from './lane-context.ts';
import { steps } from './steps.ts';

export interface Policy {
  maxLanes: number;
  maxTabs: number;
  handoffTimeoutMs: number;
  /** 0 is never. */
  idleStopMs: number;
  /** The time of day, in milliseconds since 1970. */
  now(): number;
}

/** What an earlier supervisor left. */
export interface Inheritance extends Pick<Registry, 'lanes' | 'ended'> {
  survivors?: { display: DisplayFacts; chrome: ChromeFacts };
  /** Why a lane is unknown, if records were lost. */
  whyUnknown?: string;
}

export type NewLane = Pick<LaneInput, 'lane' | 'label' | 'isolated' | 'denied' | 'past'>;

export interface SupervisorContext extends Policy {
  lanes: ReadonlyMap<LaneId, ActorRefFrom<typeof laneMachine>>;
  /** Why the most recent lanes ended. */
  ended: ReadonlyMap<LaneId, string>;
  /** Who claims the screen: lanes, and `PERSON`. */
  claims: string[];
  personLink?: ViewerLink;
  showing: Reply<ViewerLink>[];
  restarts: number;
  reconnects: number;
  whyUnknown?: string;
  /** Why everything stopped. */
  why?: string;
}

export interface Screen {
  onScreen: boolean;
  claims: number;
}

export type SupervisorEvent =
  | BrowserNews
  | LaneNews
  | { type: 'browser.need'; reply: Reply<DisplayFacts> }
  | { type: 'browser.stable' }
  | ({ type: 'inherit' } & Inheritance)
  | { type: 'clock.jumped' }
  | { type: 'retire' }
  | { type: `xstate.error.actor.${string}`; actorId: string; error: unknown }
  | ({ type: 'lane.open'; reply: Reply<LaneId> } & NewLane)
  | { type: 'lane.send'; lane: string; event: LaneEvent }
  | { type: 'lane.hide'; lane: string; reply: Reply<Screen> }
  | { type: 'person.show'; reply: Reply<ViewerLink> }
  | { type: 'person.hide'; force: boolean; reply: Reply<void> }
  | { type: 'person.done' }
  | { type: 'stop'; force: boolean; why: string; reply: Reply<void> };

export const PERSON = 'person';
const REMEMBERED_LANES = 1000;
export const stopping = fault('SUPERVISOR_RESTARTED', 'Pillion is stopping', 'call again to start it afresh');

export const retiring = fault(
  'SUPERVISOR_RESTARTED',
  'a newer Pillion is taking over, so this call did nothing',
  'call again; lanes and tabs are kept',
);
const unsteady = fault('BROWSER_LOST', 'the connection to Chrome keeps closing', 'run `pillion doctor`');

const toBrowser = (event: BrowserEvent) => event;
const toLane = (event: LaneEvent) => event;
const liveLanes = ({ lanes }: SupervisorContext) => [...lanes.keys()].filter((lane) => lane !== ORPHAN);

const unknownLane = ({ ended, whyUnknown }: SupervisorContext, lane: LaneId) =>
  laneNotFound(lane, ended.get(lane) ?? whyUnknown);

/** Names lanes for the person at the terminal. */
function named({ lanes }: SupervisorContext, ids: LaneId[]): string {
  const describe = (lane: LaneId) => {
    const { label, tabs = [] } = lanes.get(lane)?.getSnapshot().context ?? {};
    return `${lane}${label ? ` ${quote(label)}` : ''} with ${count(tabs.length, 'tab')}`;
  };
  return `${count(ids.length, 'lane')} (${ids.map(describe).join('; ')})`;
}

/** The words in which the supervisor's chart, in supervisor.ts, is written. */
export const supervisorSetup = setup({
  types: {} as { context: SupervisorContext; events: SupervisorEvent; input: Policy; children: { browser: 'browser' } },
  actors: {
    browser: browserMachine,
    lane: laneMachine,
    keepPulse: watcher(),
    showPerson: task<ViewerLink, { link?: ViewerLink }>(),
  },
  actions: {
    sweepLane: action<LaneId>(),
    dismissPerson: action<{ link?: ViewerLink }>(),

    spawnLanes: assign(({ context, spawn }, lanes: NewLane[]) => {
      const { maxTabs, handoffTimeoutMs, now } = context;
      const spawned = lanes.map(({ lane, label, isolated, denied, past }) => {
        const input = { lane, label, isolated, denied, past, maxTabs, handoffTimeoutMs, now };
        return [lane, spawn('lane', { id: lane, input })] as const;
      });
      return { lanes: new Map([...context.lanes, ...spawned]) };
    }),
    takeOver: steps(({ context, event, enqueue }) => {
      assertEvent(event, 'inherit');
      const { survivors, ended, whyUnknown } = event;
      enqueue.assign({ ended: new Map(ended), whyUnknown });
      for (const actor of context.lanes.values())
        enqueue.sendTo(actor, toLane({ type: survivors ? 'connection.lost' : 'tabs.lost' }));
      if (survivors) enqueue.sendTo('browser', toBrowser({ type: 'adopt', ...survivors }));
    }),
    forgetLane: steps(({ context, enqueue }, { lane, why }: { lane: LaneId; why: string }) => {
      const actor = context.lanes.get(lane);
      if (actor) enqueue.stopChild(actor);
      enqueue.assign({
        lanes: new Map([...context.lanes].filter(([other]) => other !== lane)),
        ended: new Map([...context.ended, [lane, why] as const].slice(-REMEMBERED_LANES)),
        claims: context.claims.filter((other) => other !== lane),
      });
    }),
    route: steps(({ context, event: envelope, enqueue }) => {
      assertEvent(envelope, 'lane.send');
      const { lane, event } = envelope;
      const actor = context.lanes.get(lane);
      if (actor) enqueue.sendTo(actor, event);
      else if (event.type !== 'cancel' && 'reply' in event) {
        enqueue(() => event.reply.refuse(unknownLane(context, lane)));
      }
    }),
    refuse: ({ event: seen }, cause: Fault) => {
      const event = seen.type === 'lane.send' ? seen.event : seen;
      if (event.type !== 'cancel' && 'reply' in event) event.reply.refuse(cause);
    },
    tellLanes: steps(({ context, enqueue }, event: LaneEvent) => {
      for (const actor of context.lanes.values()) enqueue.sendTo(actor, event);
    }),

    claim: assign(({ context }, holder: string) => ({ claims: [...new Set([...context.claims, holder])] })),
    release: assign(({ context }, holder: string) => ({ claims: context.claims.filter((other) => other !== holder) })),
    hideLane: steps(({ context, event, enqueue }) => {
      assertEvent(event, 'lane.hide');
      const { lane, reply } = event;
      const actor = context.lanes.get(lane);
      if (!actor) return enqueue(() => reply.refuse(unknownLane(context, lane)));
      const claims = context.claims.filter((other) => other !== lane).length;
      enqueue.sendTo(actor, toLane({ type: 'withdraw' }));
      enqueue(() => reply.answer({ onScreen: claims > 0, claims }));
    }),
    answerHide: steps(({ context, event, enqueue }) => {
      assertEvent(event, 'person.hide');
      const holders = context.claims.filter((holder) => holder !== PERSON);
      const held = holders.map((lane) => context.lanes.get(lane));
      if (event.force) for (const actor of held) if (actor) enqueue.sendTo(actor, toLane({ type: 'withdraw' }));
      if (event.force || held.length === 0) return enqueue(() => event.reply.answer());
      const what = `the screen is still claimed by ${named(context, holders)}`;
      enqueue(() => event.reply.refuse(fault('IN_USE', what, 'finish in the viewer, or run `pillion hide --force`')));
    }),
    settleShowing: steps(({ context, enqueue }, result: ViewerLink | Fault) => {
      for (const reply of context.showing)
        enqueue(() => ('code' in result ? reply.refuse(result) : reply.answer(result)));
      enqueue.assign({ showing: [] });
    }),
    refuseStop: steps(({ context, event, enqueue }) => {
      assertEvent(event, 'stop');
      const lanes = liveLanes(context);
      const claims = context.claims.length;
      const losses = [lanes.length && named(context, lanes), claims && `${count(claims, 'claim')} on the screen`];
      const what = `stopping would end ${losses.filter(Boolean).join(' and ')}`;
      enqueue(() =>
        event.reply.refuse(fault('IN_USE', what, 'run `pillion stop --force` to stop anyway; logins are kept')),
      );
    }),

    applyRestartPolicy: steps(({ context, event, enqueue }) => {
      assertEvent(event, 'browser.down');
      const delayMs = restartDelay(event.cause, context.restarts);
      enqueue.cancel('stable');
      // Giving up clears the count, so that a later call tries afresh.
      enqueue.assign({ restarts: delayMs === undefined ? 0 : context.restarts + 1, reconnects: 0 });
      enqueue.sendTo(
        'browser',
        toBrowser(delayMs === undefined ? { type: 'stop', cause: event.cause } : { type: 'restart', delayMs }),
      );
    }),
    applyReconnectPolicy: steps(({ context: { reconnects }, enqueue }) => {
      const again = reconnects < RECONNECT_BUDGET;
      enqueue.cancel('stable');
      enqueue.assign({ reconnects: reconnects + 1 });
      enqueue.sendTo('browser', toBrowser(again ? { type: 'reconnect' } : { type: 'lost', cause: unsteady }));
    }),
    awaitStability: steps(({ enqueue }) =>
      enqueue.raise({ type: 'browser.stable' }, { id: 'stable', delay: STABLE_MS }),
    ),
    tellBrowser: steps(({ enqueue }, event: BrowserEvent) => enqueue.sendTo('browser', event)),
  },
  guards: {
    roomForLane: ({ context }) => liveLanes(context).length < context.maxLanes,
    claimed: ({ context }) => context.claims.length > 0,
    inUse: ({ context }) => liveLanes(context).length + context.claims.length > 0,
    forced: ({ event }) => event.type === 'stop' && event.force,
    idleStopOn: ({ context }) => context.idleStopMs > 0,
    asksLane: ({ event }) => event.type === 'lane.send' && event.event.type.startsWith('ask.'),
    callsDone: ({ context }) =>
      [...context.lanes.values()].every((lane) => lane.getSnapshot().context.queue.length === 0),
    noLanesLeft: ({ context }) => context.lanes.size === 0,
  },
  delays: {
    idleStop: ({ context }) => context.idleStopMs,
    lanesDeadline: 10_000,
    browserDeadline: 30_000,
    drainDeadline: 5000,
    drainCheck: 50,
  },
});
