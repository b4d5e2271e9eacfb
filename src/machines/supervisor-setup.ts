import { assertEvent, assign, setup } from 'xstate';
import { capabilitiesOf } from '../core/browser/capabilities.ts';
import { type Fault, fault } from '../core/fault.ts';
import { contextOptionsFor } from '../core/guards/rules.ts';
import type { ViewerLink } from '../core/handoff.ts';
import type { Reply } from '../core/reply.ts';
import type { Variables } from '../core/settings.ts';
import { type LaneId, ORPHAN } from '../core/tabs.ts';
import { count, quote } from '../core/text.ts';
import { type BrowserEvent, browserMachine } from './browser.ts';
import { action, sequence, task, watcher } from './effect.ts';
import { laneMachine } from './lane.ts';
import { type LaneEvent, laneNotFound, resourcesIn } from './lane-context.ts';
import type { EndingLane } from './lane-setup.ts';
import { decideRecovery, NOTHING_SPENT, STABLE_MS } from './restarts.ts';
import type { NewLane, SupervisorContext, SupervisorEvent, SupervisorInput } from './supervisor-context.ts';
import { actorOf, agentLanes, claimsOf, laneContext, openRefusal, ownerOf } from './supervisor-context.ts';

type EventOf<Type> = Extract<SupervisorEvent, { type: Type }>;

export const PERSON = 'person';
const REMEMBERED_LANES = 1000;
/** Timers do not follow the time of day through sleep, so a timed unlock is checked at least this often. */
const LOCK_CHECK_MS = 60_000;
export const stopping = fault('SUPERVISOR_RESTARTED', 'Pillion is stopping', 'call again to start it afresh');

export const retiring = fault(
  'SUPERVISOR_RESTARTED',
  'a newer Pillion is taking over, so this call did nothing',
  'call again; lanes and tabs are kept',
);

export const browserOf = (actorId: string) => /^browser:(.+)/.exec(actorId)?.[1];
const toBrowser = (event: BrowserEvent) => event;
const toLane = (event: LaneEvent) => event;
const isLocked = ({ lockedFrom, now }: SupervisorContext) => lockedFrom !== undefined && lockedFrom <= now();
const lanesIn = ({ lanes }: SupervisorContext, browser: string) =>
  [...lanes.values()].filter((actor) => actor.getSnapshot().context.browser === browser);

const unknownLane = ({ ended, whyUnknown }: SupervisorContext, lane: LaneId) =>
  laneNotFound(lane, ended.get(lane)?.why ?? whyUnknown);

/** The reply of an event that expects an answer. Two events carry a reply only to say which request they are about. */
function replyOf(event: SupervisorEvent | LaneEvent): Pick<Reply<never>, 'refuse'> | undefined {
  return 'reply' in event && event.type !== 'cancel' && event.type !== 'deadline.passed' ? event.reply : undefined;
}

/** Names lanes for the person at the terminal. */
function named(context: SupervisorContext, ids: LaneId[]): string {
  const describe = (lane: LaneId) => {
    const { label, tabs = [] } = laneContext(context, lane) ?? {};
    return `${lane}${label ? ` ${quote(label)}` : ''} with ${count(tabs.length, 'tab')}`;
  };
  return `${count(ids.length, 'lane')} (${ids.map(describe).join('; ')})`;
}

/** The actors, actions and guards that the chart in supervisor.ts names. */
export const supervisorSetup = setup({
  types: {} as {
    context: SupervisorContext;
    events: SupervisorEvent;
    input: SupervisorInput;
    children: { browser: 'browser' };
  },
  actors: {
    browser: browserMachine,
    lane: laneMachine,
    heartbeat: watcher(),
    showPerson: task<ViewerLink, { link?: ViewerLink }>(),
  },
  actions: {
    /** Answers once the lane is in lanes.json. If that cannot be written, it refuses and ends the lane. */
    recordLane: action<{ lane: LaneId; reply: Reply<LaneId> }>(),
    /** Closes what a lane whose machine has failed left in the browser. */
    sweepLane: action<EndingLane | undefined>(),
    reportStatus: action<EventOf<'status'>>(),
    openScreen: action<EventOf<'screen.open'> & { browser: string }>(),
    openControlRoom: action<{ reply: Reply<ViewerLink> }>(),
    useDesktop: action<{ desktop: Variables }>(),
    dismissPerson: action<{ link?: ViewerLink }>(),

    spawnLanes: assign(({ context, spawn }, lanes: NewLane[]) => {
      const { sources, maxTabs, handoffTimeoutMs, now } = context;
      const shared = { locked: isLocked(context), maxTabs, handoffTimeoutMs, now };
      const spawned = lanes.flatMap(({ lane, label, browser, isolated = false, rules, past }) => {
        const contextOptions = past ? past.jar : contextOptionsFor(lane, isolated, rules);
        const source = sources.get(browser);
        const input = source && { lane, label, browser, source, contextOptions, rules, past, ...shared };
        return input ? [[lane, spawn('lane', { id: lane, input })] as const] : [];
      });
      return { lanes: new Map([...context.lanes, ...spawned]) };
    }),
    refuseLane: ({ context, event }) => {
      assertEvent(event, 'lane.open');
      const cause = openRefusal(context, event);
      if (cause) event.reply.refuse(cause);
    },
    takeOver: sequence(({ context, event, enqueue }) => {
      assertEvent(event, 'inherit');
      const { lanes, survivors, ended, whyUnknown } = event;
      enqueue.assign({ ended: new Map(ended.map(([lane, why]) => [lane, { why }])), whyUnknown });
      // The orphan lane starts afresh, but its tabs keep their ids when the new connection reports them.
      const resources = resourcesIn(lanes.find(({ lane }) => lane === ORPHAN));
      enqueue.sendTo(ORPHAN, toLane({ type: 'resources.changed', resources }));
      for (const [name, source] of context.sources) {
        const gone = capabilitiesOf(source).launched && !survivors;
        const losses = gone ? (['tabs.lost', 'chrome.closed'] as const) : (['connection.lost'] as const);
        for (const actor of lanesIn(context, name)) for (const type of losses) enqueue.sendTo(actor, toLane({ type }));
      }
      if (survivors) enqueue.sendTo('browser', toBrowser({ type: 'adopt', ...survivors }));
    }),
    forgetLane: sequence(({ context, enqueue }, { lane, why }: { lane: LaneId; why: string }) => {
      const actor = context.lanes.get(lane);
      if (actor) enqueue.stopChild(actor);
      // Only a lane that has failed leaves calls behind.
      for (const { reply } of actor?.getSnapshot().context.queue ?? [])
        enqueue(() => reply.refuse(laneNotFound(lane, why)));
      enqueue.assign({
        lanes: new Map([...context.lanes].filter(([other]) => other !== lane)),
        ended: new Map(
          [...context.ended, [lane, { why, owner: ownerOf(context, lane) }] as const].slice(-REMEMBERED_LANES),
        ),
        claims: context.claims.filter((other) => other !== lane),
      });
    }),
    route: sequence(({ context, event: envelope, enqueue }) => {
      assertEvent(envelope, 'lane.send');
      const { lane, event } = envelope;
      const actor = context.lanes.get(lane);
      if (actor) enqueue.sendTo(actor, event);
      else enqueue(() => replyOf(event)?.refuse(unknownLane(context, lane)));
    }),
    refuse: ({ event }, cause: Fault) => replyOf(event.type === 'lane.send' ? event.event : event)?.refuse(cause),
    sendToLanes: sequence(({ context, enqueue }, event: LaneEvent) => {
      for (const actor of context.lanes.values()) enqueue.sendTo(actor, event);
    }),
    forgetChrome: sequence(({ context, enqueue }, browser: string) => {
      for (const actor of lanesIn(context, browser)) enqueue.sendTo(actor, toLane({ type: 'chrome.closed' }));
    }),
    setLock: assign(({ event }) => {
      assertEvent(event, 'lock.changed');
      return { lockedFrom: event.lockedFrom };
    }),

    claim: assign(({ context }, holder: string) => ({ claims: [...new Set([...context.claims, holder])] })),
    release: assign(({ context }, holder: string) => ({ claims: context.claims.filter((other) => other !== holder) })),
    hideLane: sequence(({ context, event, enqueue }) => {
      assertEvent(event, 'lane.hide');
      const { lane, tenant, reply } = event;
      const actor = context.lanes.get(lane);
      if (!actor) return enqueue(() => reply.refuse(unknownLane(context, lane)));
      const claims = claimsOf(context, tenant).filter((other) => other !== lane).length;
      enqueue.sendTo(actor, toLane({ type: 'withdraw' }));
      enqueue(() => reply.answer({ onScreen: claims > 0, claims }));
    }),
    answerHide: sequence(({ context, event, enqueue }) => {
      assertEvent(event, 'person.hide');
      const holders = context.claims.filter((holder) => holder !== PERSON);
      const held = holders.map((lane) => context.lanes.get(lane));
      if (event.force) for (const actor of held) if (actor) enqueue.sendTo(actor, toLane({ type: 'withdraw' }));
      if (event.force || held.length === 0) return enqueue(() => event.reply.answer());
      const what = `the screen is still claimed by ${named(context, holders)}`;
      enqueue(() => event.reply.refuse(fault('IN_USE', what, 'finish in the viewer, or run `pillion hide --force`')));
    }),
    settleShowing: sequence(({ context, enqueue }, result: ViewerLink | Fault) => {
      for (const reply of context.showing)
        enqueue(() => ('code' in result ? reply.refuse(result) : reply.answer(result)));
      enqueue.assign({ showing: [] });
    }),
    refuseStop: sequence(({ context, event, enqueue }) => {
      assertEvent(event, 'stop');
      const lanes = agentLanes(context);
      const claims = context.claims.length;
      const losses = [lanes.length && named(context, lanes), claims && `${count(claims, 'claim')} on the screen`];
      const what = `stopping would end ${losses.filter(Boolean).join(' and ')}`;
      enqueue(() =>
        event.reply.refuse(fault('IN_USE', what, 'run `pillion stop --force` to stop anyway; logins are kept')),
      );
    }),

    applyRestartPolicy: sequence(({ context, event, enqueue }) => {
      assertEvent(event, ['browser.disconnected', 'browser.down']);
      const { browser } = event;
      const unreachable = event.type === 'browser.down';
      // Only the link to a borrowed browser is known to be down, so the next connection says which tabs are left.
      const ended = unreachable && capabilitiesOf(context.sources.get(browser) ?? 'own').launched;
      const loss = toLane(ended ? { type: 'tabs.lost' } : { type: 'connection.lost', unreachable });
      for (const actor of lanesIn(context, browser)) enqueue.sendTo(actor, loss);
      const { command, spent } = decideRecovery(event, context.spent.get(browser) ?? NOTHING_SPENT);
      enqueue.cancel(`stable ${browser}`);
      enqueue.assign({ spent: new Map(context.spent).set(browser, spent) });
      enqueue.sendTo(actorOf(browser), command);
    }),
    awaitStability: sequence(({ enqueue }, browser: string) =>
      enqueue.raise({ type: 'browser.stable', browser }, { id: `stable ${browser}`, delay: STABLE_MS }),
    ),
    restoreBudget: assign(({ context }, browser: string) => ({
      spent: new Map(context.spent).set(browser, NOTHING_SPENT),
    })),
    askBrowser: sequence(({ event, enqueue }) => {
      assertEvent(event, ['browser.need', 'browser.probe']);
      enqueue.sendTo(actorOf(event.browser), toBrowser(event));
    }),
    stopBrowsers: sequence(({ context, enqueue }) => {
      const lingering = [...context.sources.keys()];
      enqueue.assign({ lingering });
      for (const name of lingering) enqueue.sendTo(actorOf(name), toBrowser({ type: 'stop', cause: stopping }));
    }),
  },
  guards: {
    mayOpenLane: ({ context, event }) => event.type === 'lane.open' && !openRefusal(context, event),
    lockSet: ({ context }) => context.lockedFrom !== undefined,
    lockDue: ({ context }) => isLocked(context),
    claimed: ({ context }) => context.claims.length > 0,
    inUse: ({ context }) => agentLanes(context).length + context.claims.length > 0,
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
    lockCheck: ({ context: { lockedFrom = 0, now } }) => Math.max(0, Math.min(lockedFrom - now(), LOCK_CHECK_MS)),
    lanesDeadline: 10_000,
    browserDeadline: 30_000,
    drainDeadline: 5000,
    drainCheck: 50,
  },
});
