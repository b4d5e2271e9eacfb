import { type ActorRefFrom, assertEvent, assign, setup } from 'xstate';
import type { DisplayFacts } from '../core/browser-facts.ts';
import { type Fault, fault } from '../core/fault.ts';
import type { ViewerLink } from '../core/handoff.ts';
import type { Reply } from '../core/reply.ts';
import { restartDelay, STABLE_MS } from '../core/restart-policy.ts';
import { type LaneId, ORPHAN } from '../core/tabs.ts';
import { count, quote } from '../core/text.ts';
import { type BrowserEvent, type BrowserNews, browserMachine } from './browser.ts';
import { action, task } from './effect.ts';
import { laneMachine } from './lane.ts';
import { type LaneEvent, type LaneInput, type LaneNews, laneNotFound } from './lane-context.ts';
import { steps } from './steps.ts';

export interface Policy {
  maxLanes: number;
  maxTabs: number;
  handoffTimeoutMs: number;
  /** 0 is never. */
  idleStopMs: number;
}

export type NewLane = Pick<LaneInput, 'lane' | 'label' | 'isolated' | 'denied'>;

export interface SupervisorContext extends Policy {
  lanes: ReadonlyMap<LaneId, ActorRefFrom<typeof laneMachine>>;
  /** Why the most recent lanes ended. */
  ended: ReadonlyMap<LaneId, string>;
  /** Who claims the screen: lanes, and `PERSON`. */
  claims: string[];
  personLink?: ViewerLink;
  showing: Reply<ViewerLink>[];
  restarts: number;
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

const toBrowser = (event: BrowserEvent) => event;
const toLane = (event: LaneEvent) => event;
const liveLanes = ({ lanes }: SupervisorContext) => [...lanes.keys()].filter((lane) => lane !== ORPHAN);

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
    showPerson: task<ViewerLink, { link?: ViewerLink }>(),
  },
  actions: {
    sweepLane: action<LaneId>(),
    dismissPerson: action<{ link?: ViewerLink }>(),

    spawnLane: assign(({ context, spawn }, { lane, label, isolated, denied }: NewLane) => {
      const { maxTabs, handoffTimeoutMs } = context;
      const actor = spawn('lane', { id: lane, input: { lane, label, isolated, denied, maxTabs, handoffTimeoutMs } });
      return { lanes: new Map(context.lanes).set(lane, actor) };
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
        enqueue(() => event.reply.refuse(laneNotFound(lane, context.ended.get(lane))));
      }
    }),
    tellLanes: steps(({ context, enqueue }, event: LaneEvent) => {
      for (const actor of context.lanes.values()) enqueue.sendTo(actor, event);
    }),

    claim: assign(({ context }, holder: string) => ({ claims: [...new Set([...context.claims, holder])] })),
    release: assign(({ context }, holder: string) => ({ claims: context.claims.filter((other) => other !== holder) })),
    hideLane: steps(({ context, event, enqueue }) => {
      assertEvent(event, 'lane.hide');
      const { lane, reply } = event;
      const actor = context.lanes.get(lane);
      if (!actor) return enqueue(() => reply.refuse(laneNotFound(lane, context.ended.get(lane))));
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
      enqueue.assign({ restarts: delayMs === undefined ? 0 : context.restarts + 1 });
      enqueue.sendTo(
        'browser',
        toBrowser(delayMs === undefined ? { type: 'stop', cause: event.cause } : { type: 'restart', delayMs }),
      );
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
    noLanesLeft: ({ context }) => context.lanes.size === 0,
  },
  delays: { idleStop: ({ context }) => context.idleStopMs, lanesDeadline: 10_000, browserDeadline: 30_000 },
});
