import { and, assertEvent, assign, not, sendParent, setup, stateIn } from 'xstate';
import type { Call, CallEvent, CallOutcome, CallResult, PostCallReport, StartedCall } from '../core/call.ts';
import type { Fault } from '../core/fault.ts';
import { lockRefusal } from '../core/guards/call-policy.ts';
import type { LaneResources } from '../core/lane-policy.ts';
import { NO_REPLY, type Reply } from '../core/reply.ts';
import { ORPHAN, type TabId, type TabInfo, tabLimit } from '../core/tabs.ts';
import { count } from '../core/text.ts';
import { type ConfirmationEvent, confirmationMachine } from './confirmation.ts';
import { action, sequence, task } from './effect.ts';
import { handoffMachine } from './handoff.ts';
import type { HandoffAnswer, HandoffEvent } from './handoff-setup.ts';
import type { LaneContext, LaneEvent, LaneInput, LaneNotice } from './lane-context.ts';
import {
  callRefusal,
  chooseTab,
  laneNotFound,
  queuedTooLong,
  running,
  tabRefusal,
  urgentAnswer,
} from './lane-context.ts';

/** Names a lane, and the browser in which an effect is to act for it. */
export type LaneAddress = Pick<LaneInput, 'lane' | 'browser'>;

/** One call, as its effects need it. `tab` is `undefined` until one has been opened. */
export interface CallWork extends LaneAddress {
  call: Call;
  tab?: TabId;
  outcome?: CallOutcome;
  /** The person is using the tabs, so an interruption must not stop what runs in them. */
  personHasTabs?: boolean;
}

export type EndingLane = Pick<LaneContext, 'lane' | 'browser' | 'resources'>;

/** After this long without a call, a lane's tabs may be throttled and its script host ended. */
const WARM_MS = 120_000;
const MAX_NOTICES = 10;
/** How many popups a sign-in may open during a handoff, beyond the tenant's limit of tabs. */
const SIGN_IN_POPUPS = 3;

const toHandoff = (event: HandoffEvent) => event;
const toSupervisor = (notice: LaneNotice) => notice;
const emitted = (event: CallEvent) => event;

/** The actors, actions and guards that the chart in lane.ts names. */
export const laneSetup = setup({
  types: {} as {
    context: LaneContext;
    events: LaneEvent;
    emitted: CallEvent;
    input: LaneInput;
    children: { handoff: 'handoff'; confirmation: 'confirmation' };
  },
  actors: {
    handoff: handoffMachine,
    confirmation: confirmationMachine,
    prepareCall: task<TabId, CallWork>(),
    runCall: task<CallOutcome, CallWork>(),
    interruptCall: task<CallOutcome, CallWork>(),
    inspectTab: task<PostCallReport, CallWork>(),
    endLane: task<void, EndingLane>(),
  },
  actions: {
    /** Subscribes to the lane, to pass on its emitted events and to send the worker each change of its policy. */
    observeLane: action<LaneAddress>(),
    listTabs: action<LaneAddress & { byUse: TabId[]; reply: Reply<(TabInfo & { current: boolean })[]> }>(),
    closeTabs: action<LaneAddress & { tabs: TabId[]; reply: Reply<void> }>(),
    runAside: action<{ work: CallWork; signal: AbortSignal; started: StartedCall; reply: Reply<CallResult> }>(),
    answerShow: action<HandoffAnswer>(),
    rest: action<LaneAddress>(),
    endScripts: action<LaneAddress>(),

    enqueue: assign(({ context, event }) => {
      assertEvent(event, 'ask.call');
      return { queue: [...context.queue, event] };
    }),
    startCall: sequence(({ context, enqueue }) => {
      // A call that starts over, because its tab was lost before anything ran, is still the same call.
      if (context.started) return;
      const { call } = running(context);
      const started = { id: context.callsStarted + 1, call, since: context.now() };
      const changed = call.kind === 'page' && call.policy.confirm.join() !== context.confirm.join();
      const confirm = changed ? call.policy.confirm : context.confirm;
      enqueue.assign({ started, callsStarted: started.id, confirm });
      enqueue.emit(emitted({ type: 'call.started', lane: context.lane, ...started }));
    }),
    // The docs promise a script its whole `timeoutSeconds`, however long Chrome and the script host took to start.
    timeScript: ({ context }) => {
      const { call, deadline } = running(context);
      if (call.kind === 'script') deadline.restart(call.timeoutSeconds);
    },
    dequeue: assign(({ context }) => ({ queue: context.queue.slice(1), tab: undefined, outcome: undefined })),
    refuseCall: sequence(({ context, enqueue }, fault: Fault | undefined) => {
      if (!fault) return;
      const { lane, started, queue } = context;
      enqueue(() => running(context).reply.refuse(fault));
      if (started) enqueue.emit(emitted({ type: 'call.finished', lane, ...started, fault }));
      // The call may keep its place in the queue while its work is being stopped.
      enqueue.assign({ started: undefined, queue: queue.with(0, { ...running(context), reply: NO_REPLY }) });
    }),
    forgetReportedNotices: assign(({ context }) =>
      tabRefusal(context, running(context).call.tab) ? { notices: [] } : {},
    ),
    answerCall: sequence(({ context, enqueue }, postCall: PostCallReport) => {
      const { lane, started, tab, outcome, unreported: handoff } = context;
      enqueue.assign({ notices: [], unreported: undefined, started: undefined });
      if (!started || !tab || !outcome) return;
      const notices = [...context.notices, ...postCall.notices];
      const result = { tab, outcome, handoff, postCall: { ...postCall, notices } };
      enqueue(() => running(context).reply.answer(result));
      enqueue.emit(emitted({ type: 'call.finished', lane, ...started, result }));
    }),
    finishAside: sequence(({ context: { lane }, event, enqueue }) => {
      assertEvent(event, 'aside.ended');
      const { started, result, fault } = event;
      enqueue.emit(emitted({ type: 'call.finished', lane, ...started, result, fault }));
    }),
    // The last call goes first, so that stopping the running call does not start one that must also stop.
    stopCallsForLock: sequence(({ context, enqueue }) => {
      for (const { call, reply } of context.queue.toReversed()) {
        const cause = lockRefusal(call);
        if (cause) enqueue.raise({ type: 'cancel', reply, cause });
      }
    }),
    dropQueued: sequence(({ context, event, enqueue }) => {
      assertEvent(event, ['cancel', 'deadline.passed']);
      const dropped = context.queue.slice(1).find(({ reply }) => reply === event.reply);
      if (dropped) enqueue(() => dropped.reply.refuse(event.type === 'cancel' ? event.cause : queuedTooLong));
      enqueue.assign({ queue: context.queue.filter((queued) => queued !== dropped) });
      enqueue.sendTo('handoff', toHandoff({ type: 'wait.cancelled', reply: event.reply }));
    }),
    refuseEverything: sequence(({ context: { lane, why, queue, started }, enqueue }) => {
      const fault = laneNotFound(lane, why);
      for (const { reply } of queue) enqueue(() => reply.refuse(fault));
      if (started) enqueue.emit(emitted({ type: 'call.finished', lane, ...started, fault }));
      enqueue.assign({ queue: [], started: undefined });
    }),

    changeResources: assign(({ context }, change: Partial<LaneResources>) => ({
      resources: { ...context.resources, ...change },
    })),
    trackTarget: assign(({ context: { resources }, event }) => {
      assertEvent(event, ['tab.opened', 'tab.closed']);
      const { [event.tab]: _, ...others } = resources.targets;
      const targets = event.type === 'tab.opened' ? { ...others, [event.tab]: event.targetId } : others;
      return { resources: { ...resources, targets } };
    }),
    adoptTab: assign(({ context, event }) => {
      assertEvent(event, 'tab.opened');
      // A new connection reports the tabs that it adopts, which the lane already has.
      if (context.tabs.includes(event.tab)) return {};
      return { tabs: [...context.tabs, event.tab], byUse: [event.tab, ...context.byUse] };
    }),
    useTab: assign(({ context: { byUse, tabs } }, tab: TabId) => ({
      byUse: tabs.includes(tab) ? [...byUse.filter((other) => other !== tab), tab] : byUse,
    })),
    forgetTabs: sequence(({ context, event, enqueue }, gone: TabId[]) => {
      const left = (tabs: TabId[]) => tabs.filter((tab) => !gone.includes(tab));
      enqueue.assign({ tabs: left(context.tabs), byUse: left(context.byUse) });
      if (context.tabs.length === 0 || left(context.tabs).length > 0) return;
      const type = event.type === 'tab.closed' ? 'tabs.closed' : event.type === 'tabs.lost' ? 'tabs.lost' : 'withdraw';
      enqueue.sendTo('handoff', toHandoff({ type }));
    }),
    notice: assign(({ context }, notice: string) => ({
      notices: [...new Set([...context.notices, notice])].slice(-MAX_NOTICES),
    })),

    renew: assign({ expiresAt: ({ context }) => context.now() + context.ttlMinutes * 60_000 }),
    explainExpiry: assign({ why: ({ context }) => `it expired after ${count(context.ttlMinutes, 'minute')} of quiet` }),

    show: sequence(({ context, event, enqueue, self }) => {
      assertEvent(event, 'ask.show');
      const { type: _, ...request } = event;
      // A call that only waits may name a tab that has closed since, as a sign-in popup does.
      const begins = !self.getSnapshot().hasTag('handedOver');
      const refusal = begins && event.tab !== undefined && tabRefusal(context, event.tab);
      if (refusal) return enqueue(() => event.reply.refuse(refusal));
      enqueue.assign({ ttlMinutes: event.ttlMinutes ?? context.ttlMinutes });
      enqueue.sendTo('handoff', toHandoff({ ...request, type: 'show', tab: chooseTab(context, event.tab) }));
    }),
    sendToHandoff: sequence(({ enqueue }, event: HandoffEvent) => enqueue.sendTo('handoff', event)),
    sendToConfirmation: sequence(({ enqueue }, event: ConfirmationEvent) => enqueue.sendTo('confirmation', event)),
    claimScreen: sendParent(({ context: { lane } }) => toSupervisor({ type: 'lane.claimed', lane })),
    releaseScreen: sendParent(({ context: { lane } }) => toSupervisor({ type: 'lane.released', lane })),
    announceEnd: sequence(({ context: { lane, why = 'it ended', tabs, destroyers }, enqueue }) => {
      enqueue.sendParent(toSupervisor({ type: 'lane.ended', lane, why }));
      for (const reply of destroyers) enqueue(() => reply.answer({ closed: tabs.length }));
    }),
  },
  guards: {
    // Just after the person's answer, a call waits to see whether another request follows.
    callWaiting: and([({ context }) => context.queue.length > 0, not(stateIn({ open: { turn: 'answered' } }))]),
    personHasControl: stateIn({ open: { turn: 'person' } }),
    handoffCancelled: ({ context }) => context.unreported?.outcome === 'cancelled',
    endingUnreported: ({ context }) => context.unreported !== undefined,
    callRefused: ({ context }) => callRefusal(context, running(context).call) !== undefined,
    answerUrgent: ({ context }) => urgentAnswer(context) !== undefined,
    aboutRunningCall: ({ context, event }) => 'reply' in event && event.reply === context.queue[0]?.reply,
    hasTabs: ({ context }) => context.tabs.length > 0,
    overdue: ({ context }) => context.now() >= context.expiresAt,
    orphan: ({ context }) => context.lane === ORPHAN,
    popupOverLimit: and([
      stateIn({ open: { turn: 'agent' } }),
      ({ context: { lane, tabs, maxTabs }, event }) =>
        event.type === 'tab.opened' &&
        event.popup &&
        lane !== ORPHAN &&
        (!!event.surplus || !!tabLimit(tabs, event.total, maxTabs)),
    ]),
    // Popups may pass the limits during a handoff, but a tenant that kept one open could then fill the browser.
    popupFarOverShare: ({ event }) =>
      event.type === 'tab.opened' && event.popup && (event.surplus ?? 0) > SIGN_IN_POPUPS,
    quiet: and([
      stateIn({ open: { turn: 'agent' } }),
      ({ context }) => context.queue.length === 0 && context.lane !== ORPHAN,
    ]),
  },
  delays: {
    ttl: ({ context: { expiresAt, now, ttlMinutes } }) => Math.max(0, Math.min(expiresAt - now(), ttlMinutes * 60_000)),
    warmth: WARM_MS,
  },
});
