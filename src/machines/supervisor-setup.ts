import { type ActorRefFrom, assertEvent, assign, setup } from 'xstate';
import { MAIN_BROWSER } from '../core/browser/source.ts';
import { type Fault, fault } from '../core/fault.ts';
import type { ViewerLink } from '../core/handoff.ts';
import { type LaneId, ORPHAN } from '../core/tabs.ts';
import { count, quote } from '../core/text.ts';
import { type BrowserEvent, browserMachine } from './browser.ts';
import { action, task, watcher } from './effect.ts';
import { laneMachine } from './lane.ts';
import { type LaneEvent, laneNotFound } from './lane-context.ts';
import { judge, NOTHING_SPENT, STABLE_MS } from './restarts.ts';
import { steps } from './steps.ts';
import type { NewLane, Policy, SupervisorContext, SupervisorEvent } from './supervisor-context.ts';

export const PERSON = 'person';
const REMEMBERED_LANES = 1000;
export const stopping = fault('SUPERVISOR_RESTARTED', 'Pillion is stopping', 'call again to start it afresh');

export const retiring = fault(
  'SUPERVISOR_RESTARTED',
  'a newer Pillion is taking over, so this call did nothing',
  'call again; lanes and tabs are kept',
);

/** XState types a child by its id, and every browser's actor is of the main one's type. */
export const actorOf = (browser: string) => (browser === MAIN_BROWSER ? 'browser' : `browser:${browser}`) as 'browser';
export const browserOf = (actorId: string) => /^browser:(.+)/.exec(actorId)?.[1];
const toBrowser = (event: BrowserEvent) => event;
const toLane = (event: LaneEvent) => event;
const homeOf = (lane: ActorRefFrom<typeof laneMachine>) => lane.getSnapshot().context.browser;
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
  types: {} as {
    context: SupervisorContext;
    events: SupervisorEvent;
    input: Policy;
    children: { browser: 'browser' };
  },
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
      const spawned = lanes.map(({ lane, label, browser, jar, rules, past }) => {
        const input = { lane, label, browser, jar, rules, past, maxTabs, handoffTimeoutMs, now };
        return [lane, spawn('lane', { id: lane, input })] as const;
      });
      return { lanes: new Map([...context.lanes, ...spawned]) };
    }),
    refuseLane: ({ context, event }) => {
      assertEvent(event, 'lane.open');
      const next = 'end one of yours with destroyLane, wait for one to expire, or raise PILLION_MAX_LANES';
      event.reply.refuse(fault('LANE_LIMIT', `all ${context.maxLanes} lanes are open`, next));
    },
    takeOver: steps(({ context, event, enqueue }) => {
      assertEvent(event, 'inherit');
      const { survivors, borrowed = [], ended, whyUnknown } = event;
      const kept = survivors ? [MAIN_BROWSER, ...borrowed] : borrowed;
      enqueue.assign({ ended: new Map(ended), whyUnknown });
      for (const actor of context.lanes.values())
        enqueue.sendTo(actor, toLane({ type: kept.includes(homeOf(actor)) ? 'connection.lost' : 'tabs.lost' }));
      if (survivors) enqueue.sendTo('browser', toBrowser({ type: 'adopt', ...survivors }));
    }),
    forgetLane: steps(({ context, enqueue }, { lane, why }: { lane: LaneId; why: string }) => {
      const actor = context.lanes.get(lane);
      if (actor) enqueue.stopChild(actor);
      // Only a lane that has failed leaves calls behind.
      for (const { reply } of actor?.getSnapshot().context.queue ?? [])
        enqueue(() => reply.refuse(laneNotFound(lane, why)));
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
      assertEvent(event, ['browser.disconnected', 'browser.down']);
      const { browser } = event;
      const loss = toLane({ type: event.type === 'browser.down' ? 'tabs.lost' : 'connection.lost' });
      for (const actor of context.lanes.values()) if (homeOf(actor) === browser) enqueue.sendTo(actor, loss);
      const { order, spent } = judge(event, context.spent.get(browser) ?? NOTHING_SPENT);
      enqueue.cancel(`stable ${browser}`);
      enqueue.assign({ spent: new Map(context.spent).set(browser, spent) });
      enqueue.sendTo(actorOf(browser), order);
    }),
    awaitStability: steps(({ enqueue }, browser: string) =>
      enqueue.raise({ type: 'browser.stable', browser }, { id: `stable ${browser}`, delay: STABLE_MS }),
    ),
    restoreBudget: assign(({ context }, browser: string) => ({
      spent: new Map(context.spent).set(browser, NOTHING_SPENT),
    })),
    askBrowser: steps(({ event, enqueue }) => {
      assertEvent(event, 'browser.need');
      enqueue.sendTo(actorOf(event.browser), toBrowser(event));
    }),
    stopBrowsers: steps(({ context, enqueue }) => {
      const lingering = [MAIN_BROWSER, ...context.backends];
      enqueue.assign({ lingering });
      for (const name of lingering) enqueue.sendTo(actorOf(name), toBrowser({ type: 'stop', cause: stopping }));
    }),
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
    noBrowsersLeft: ({ context }) => context.lingering.length === 0,
    browserFailed: ({ event }) => 'actorId' in event && browserOf(event.actorId) !== undefined,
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
