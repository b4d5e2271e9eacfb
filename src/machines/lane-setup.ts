import { and, assertEvent, assign, sendParent, setup, stateIn } from 'xstate';
import type { Call, CallResult, Outcome, PostCallReport } from '../core/call.ts';
import type { Fault } from '../core/fault.ts';
import type { ContextOptions } from '../core/guards/rules.ts';
import { type Reply, UNHEARD } from '../core/reply.ts';
import { type LaneId, ORPHAN, type TabId, type TabInfo, tabLimit } from '../core/tabs.ts';
import { action, task } from './effect.ts';
import { handoffMachine } from './handoff.ts';
import type { HandoffEvent } from './handoff-context.ts';
import {
  callRefusal,
  chooseTab,
  type LaneContext,
  type LaneEvent,
  type LaneInput,
  type LaneNotice,
  laneNotFound,
  onlyAnswersDialog,
  ownsTabOf,
  running,
  tabRefusal,
} from './lane-context.ts';
import { steps } from './steps.ts';

/** One call, as its effects need it. `tab` is `undefined` until one has been opened. */
export interface Work {
  lane: LaneId;
  jar?: ContextOptions;
  call: Call;
  tab?: TabId;
  outcome?: Outcome;
  /** What is going on in the tabs may be the person's doing, and must be left alone. */
  personHasTabs?: boolean;
}

interface Listing {
  lane: LaneId;
  current?: TabId;
  reply: Reply<(TabInfo & { current: boolean })[]>;
}

export interface Closing {
  lane: LaneId;
  tabs: TabId[];
  reply?: Reply<void>;
}

export const PREPARE_DEADLINE_MS = 90_000;
const WARM_MS = 120_000;
const MAX_NOTICES = 10;
const SIGN_IN_POPUPS = 3;

const toHandoff = (event: HandoffEvent) => event;
const toSupervisor = (news: LaneNotice) => news;
const noted = ({ notices }: LaneContext, notice: string) => [...new Set([...notices, notice])].slice(-MAX_NOTICES);

/** The words in which the lane's chart, in lane.ts, is written. */
export const laneSetup = setup({
  types: {} as { context: LaneContext; events: LaneEvent; input: LaneInput; children: { handoff: 'handoff' } },
  actors: {
    handoff: handoffMachine,
    prepareCall: task<TabId, Work>(),
    runCall: task<Outcome, Work>(),
    interruptCall: task<Outcome, Work>(),
    inspectTab: task<PostCallReport, Work>(),
    endLane: task<void, LaneId>(),
  },
  actions: {
    listTabs: action<Listing>(),
    closeTabs: action<Closing>(),
    runAside: action<{ work: Work; reply: Reply<CallResult> }>(),
    rest: action<LaneId>(),

    enqueue: assign(({ context, event }) => {
      assertEvent(event, 'ask.call');
      return { queue: [...context.queue, { call: event.call, reply: event.reply }] };
    }),
    dequeue: assign(({ context }) => ({ queue: context.queue.slice(1), tab: undefined, outcome: undefined })),
    refuseCall: steps(({ context, enqueue }, cause: Fault | undefined) => {
      if (!cause) return;
      enqueue(() => running(context).reply.refuse(cause));
      // The call may keep its place while its work is being stopped.
      enqueue.assign({ queue: context.queue.with(0, { ...running(context), reply: UNHEARD }) });
    }),
    refuseWithNotices: steps(({ context, enqueue }) => {
      const cause = callRefusal(context);
      if (cause) enqueue(() => running(context).reply.refuse(cause));
      if (cause?.code === 'TAB_NOT_FOUND') enqueue.assign({ notices: [] });
    }),
    answerCall: steps(({ context, enqueue }, postCall: PostCallReport) => {
      const { tab, outcome, unreported: handoff } = context;
      const notices = [...context.notices, ...postCall.notices];
      if (tab && outcome) {
        enqueue(() => running(context).reply.answer({ tab, outcome, handoff, postCall: { ...postCall, notices } }));
      }
      enqueue.assign({ notices: [], unreported: undefined });
    }),
    dropCancelled: steps(({ context, event, enqueue }) => {
      assertEvent(event, 'cancel');
      enqueue.assign({ queue: context.queue.filter(({ reply }, place) => place === 0 || reply !== event.reply) });
      enqueue.sendTo('handoff', toHandoff({ type: 'wait.cancelled', reply: event.reply }));
    }),
    refuseEverything: steps(({ context, enqueue }) => {
      for (const { reply } of context.queue) enqueue(() => reply.refuse(laneNotFound(context.lane, context.why)));
      enqueue.assign({ queue: [] });
    }),

    adoptTab: assign(({ context, event }) => {
      assertEvent(event, 'tab.opened');
      // A new connection announces the tabs that it takes up.
      if (context.tabs.includes(event.tab)) return {};
      return { tabs: [...context.tabs, event.tab], byUse: [event.tab, ...context.byUse] };
    }),
    useTab: assign(({ context: { byUse, tabs } }, tab: TabId) => ({
      byUse: tabs.includes(tab) ? [...byUse.filter((other) => other !== tab), tab] : byUse,
    })),
    forgetTabs: steps(({ context, event, enqueue }, gone: TabId[]) => {
      const left = (tabs: TabId[]) => tabs.filter((tab) => !gone.includes(tab));
      enqueue.assign({ tabs: left(context.tabs), byUse: left(context.byUse) });
      if (context.tabs.length === 0 || left(context.tabs).length > 0) return;
      enqueue.sendTo('handoff', toHandoff({ type: event.type === 'tab.closed' ? 'tabs.closed' : 'withdraw' }));
    }),
    notice: assign(({ context }, notice: string) => ({ notices: noted(context, notice) })),

    renew: assign({ deadline: ({ context }) => context.now() + context.ttlMinutes * 60_000 }),
    explainEnd: assign((_, why: string) => ({ why })),

    show: steps(({ context, event, enqueue, self }) => {
      assertEvent(event, 'ask.show');
      const { unreported, endedConfirmation: confirmation } = context;
      const { type: _, ...request } = event;
      const { reply } = request;
      // A call that only waits may name a tab that has closed since, as a sign-in popup does.
      const begins = !unreported && self.getSnapshot().matches({ open: { turn: 'agent' } });
      const refusal = begins && event.tab !== undefined && tabRefusal(context, event.tab);
      if (refusal) return enqueue(() => reply.refuse(refusal));
      enqueue.assign({ ttlMinutes: event.ttlMinutes ?? context.ttlMinutes, unreported: undefined });
      if (unreported) return enqueue(() => reply.answer({ state: 'rehidden', ...unreported, confirmation }));
      enqueue.sendTo('handoff', toHandoff({ ...request, type: 'show', tab: chooseTab(context, event.tab) }));
    }),
    tellHandoff: steps(({ enqueue }, event: HandoffEvent) => enqueue.sendTo('handoff', event)),
    claimScreen: sendParent(({ context: { lane } }) => toSupervisor({ type: 'lane.claimed', lane })),
    releaseScreen: sendParent(({ context: { lane } }) => toSupervisor({ type: 'lane.released', lane })),
    announceEnd: steps(({ context: { lane, why = 'it ended', tabs, destroyers }, enqueue }) => {
      enqueue.sendParent(toSupervisor({ type: 'lane.ended', lane, why }));
      for (const reply of destroyers) enqueue(() => reply.answer({ closed: tabs.length }));
    }),
  },
  guards: {
    callWaiting: ({ context }) => context.queue.length > 0,
    personHasControl: stateIn({ open: { turn: 'person' } }),
    handoffCancelled: ({ context }) => context.unreported?.outcome === 'cancelled',
    callRefused: ({ context }) => callRefusal(context) !== undefined,
    // The call ahead of it may be waiting for that very dialog.
    answersDialog: ({ context, event }) =>
      event.type === 'ask.call' &&
      context.queue.length > 0 &&
      onlyAnswersDialog(event.call) &&
      ownsTabOf(context, event.call),
    cancelsRunningCall: ({ context, event }) => event.type === 'cancel' && event.reply === context.queue[0]?.reply,
    hasTabs: ({ context }) => context.tabs.length > 0,
    overdue: ({ context }) => context.now() >= context.deadline,
    orphan: ({ context }) => context.lane === ORPHAN,
    popupOverLimit: and([
      stateIn({ open: { turn: 'agent' } }),
      ({ context: { lane, tabs, maxTabs }, event }) =>
        event.type === 'tab.opened' &&
        event.popup &&
        lane !== ORPHAN &&
        (!!event.surplus || !!tabLimit(tabs, event.total, maxTabs)),
    ]),
    // A key that kept a handoff open could otherwise fill the browser.
    popupFarOverShare: ({ event }) =>
      event.type === 'tab.opened' && event.popup && (event.surplus ?? 0) > SIGN_IN_POPUPS,
    quiet: and([
      stateIn({ open: { turn: 'agent' } }),
      ({ context }) => context.queue.length === 0 && context.lane !== ORPHAN,
    ]),
  },
  delays: {
    ttl: ({ context: { deadline, now, ttlMinutes } }) => Math.max(0, Math.min(deadline - now(), ttlMinutes * 60_000)),
    timeout: ({ context }) => running(context).call.timeoutSeconds * 1000,
    prepareDeadline: PREPARE_DEADLINE_MS,
    warmth: WARM_MS,
  },
});
