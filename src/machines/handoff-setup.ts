import { assertEvent, assign, sendParent, setup } from 'xstate';
import type { Fault } from '../core/fault.ts';
import type { Confirmation } from '../core/guards/confirmation.ts';
import type { Ending, HandoffReport, Until, ViewerEvent, ViewerLink } from '../core/handoff.ts';
import type { Reply } from '../core/reply.ts';
import type { LaneId, TabId } from '../core/tabs.ts';
import type { Answer } from './confirmation.ts';
import { action, sequence, task, watcher } from './effect.ts';

/** What the agent asked for. */
export interface HandoffOptions {
  /** `undefined` opens a new tab. */
  tab?: TabId;
  reason?: string;
  /** Left out, an open handoff keeps its value. */
  until?: Until;
  notifyHuman?: boolean;
  /** The person sees the lane's own tabs, and never the whole browser. */
  guarded?: boolean;
  /** Whoever has the link can approve requests, so the agent must not be given it. */
  withheld?: boolean;
}

/** A call that waits for the handoff to end. */
export interface Wait {
  waitMs: number;
  reply: Reply<HandoffReport>;
}

export type HandoffEvent =
  | ({ type: 'show' } & HandoffOptions & Wait)
  /** The lane's `confirmation` machine has a request for the person, or has no more. */
  | { type: 'confirm'; tab: TabId; confirmation: Confirmation }
  | { type: 'settled'; ending: Ending }
  | { type: 'wait.over' | 'wait.cancelled'; reply: unknown }
  | { type: 'wall'; gone: boolean }
  | { type: 'screen.ready' }
  | { type: 'screen.dead'; cause: Fault }
  | { type: 'quiet' }
  | { type: 'withdraw' }
  | { type: 'tabs.closed' }
  | { type: 'tabs.lost' }
  /** The lane runs another call, so the last handoff's ending is no longer shown. */
  | { type: 'resume' }
  | ViewerEvent;

/** The events that a handoff sends to its lane. */
export type HandoffNotice =
  | { type: 'handoff.shown' }
  | { type: 'handoff.tab'; tab: TabId }
  | { type: 'handoff.taken' }
  | { type: 'handoff.answered'; answer: Answer }
  /** `unreported` is the ending, if no call was waiting to report it. */
  | { type: 'handoff.ended'; unreported?: Ending; confirmation?: Confirmation };

export interface HandoffInput {
  lane: LaneId;
  label?: string;
  browser: string;
  tenant?: string;
  timeoutMs: number;
  /** The time of day, in milliseconds since 1970. */
  now(): number;
}

/** An answer to waiting calls. Its effect adds what only the browser and the notifier know. */
export interface HandoffAnswer extends Pick<HandoffInput, 'lane' | 'browser'> {
  report: HandoffReport;
  replies: Reply<HandoffReport>[];
}

export interface HandoffContext extends HandoffInput, HandoffOptions {
  /** The request that the person is asked to allow. */
  confirmation?: Confirmation;
  link?: ViewerLink;
  /** When the handoff times out unless the person does something, in epoch milliseconds. */
  endsAt?: number;
  viewers: number;
  /** Whether the latest measurement found that the tab had a wall, and no longer has. */
  wallGone: boolean;
  /** What the note's field holds. It goes to the agent however the handoff ends. */
  note?: string;
  /** The person is typing the note, which an ending by itself would cut short. */
  writing?: boolean;
  waits: Wait[];
  ending?: Ending;
}

const RETURN_GRACE_MS = 5000;

/** The actors, actions and guards that the chart in handoff.ts names. */
export const handoffSetup = setup({
  types: {} as { context: HandoffContext; events: HandoffEvent; input: HandoffInput },
  actors: {
    prepare: task<{ tab: TabId; link: ViewerLink }, HandoffContext>(),
    /** Checks the screen and shows it to the person, then sends `screen.ready`, or `screen.dead` if it fails. */
    presentScreen: watcher<HandoffContext>(),
    watchWall: watcher<HandoffContext>(),
  },
  actions: {
    dismiss: action<HandoffContext>(),
    notify: action<HandoffContext>(),
    answerShow: action<HandoffAnswer>(),
    begin: assign(({ event }) => {
      assertEvent(event, ['show', 'confirm']);
      const unset = { reason: undefined, link: undefined, ending: undefined, endsAt: undefined, writing: false };
      const confirmation = event.type === 'confirm' ? event.confirmation : undefined;
      const asking = { confirmation, notifyHuman: !!confirmation, guarded: !!confirmation, withheld: !!confirmation };
      return { ...unset, ...asking, tab: event.tab, until: 'closed' as const, viewers: 0, wallGone: false };
    }),
    join: assign(({ context, event }) => {
      assertEvent(event, 'show');
      const { reason = context.reason, until = context.until, reply, waitMs } = event;
      const [guarded, withheld] = [context.guarded || event.guarded, context.withheld || event.withheld];
      const notifyHuman = context.notifyHuman || event.notifyHuman || withheld;
      return { reason, until, notifyHuman, guarded, withheld, waits: [...context.waits, { reply, waitMs }] };
    }),
    timeEveryWait: sequence(({ context, enqueue }) => {
      for (const { reply, waitMs } of context.waits) enqueue.raise({ type: 'wait.over', reply }, { delay: waitMs });
    }),
    forgetWait: assign(({ context, event }) => {
      assertEvent(event, ['wait.over', 'wait.cancelled']);
      return { waits: context.waits.filter(({ reply }) => reply !== event.reply) };
    }),
    measureWall: assign(({ event }) => {
      assertEvent(event, 'wall');
      return { wallGone: event.gone };
    }),
    keepNote: assign(({ event }) => {
      assertEvent(event, 'viewer.note');
      return { note: event.note, writing: event.writing };
    }),
    restartQuietClock: sequence(({ context, enqueue }) => {
      enqueue.cancel('quiet');
      enqueue.assign({ endsAt: context.now() + context.timeoutMs });
      enqueue.raise({ type: 'quiet' }, { id: 'quiet', delay: context.timeoutMs });
    }),
    countViewers: assign(({ context }, change: number) => ({
      viewers: Math.max(0, context.viewers + change),
      writing: false,
    })),
    end: sequence(({ context: { waits, confirmation, note }, enqueue }, how: Ending) => {
      const ending = note ? { note, ...how } : how;
      enqueue.assign({ ending, note: undefined });
      enqueue.sendParent({
        type: 'handoff.ended',
        unreported: waits.length ? undefined : ending,
        confirmation,
      } satisfies HandoffNotice);
    }),
    passAnswer: sendParent(({ event }): HandoffNotice => {
      assertEvent(event, 'viewer.finished');
      const { outcome, request: id = '', always, note } = event;
      const decision = outcome === 'cancelled' ? 'deny' : always ? 'always' : 'allow';
      return { type: 'handoff.answered', answer: { id, decision, note } };
    }),
    sendToLane: sendParent((_, notice: HandoffNotice) => notice),
    stopWatching: sequence(({ enqueue }) => {
      enqueue.cancel('quiet');
      enqueue.stopChild('wall');
      enqueue.stopChild('screen');
    }),
    refuseWaits: sequence(({ context, enqueue }, cause: Fault) => {
      enqueue.assign({ waits: [] });
      for (const { reply } of context.waits) enqueue(() => reply.refuse(cause));
    }),
  },
  guards: {
    unblocked: ({ context: { until, wallGone, writing, confirmation } }) =>
      until === 'unblocked' && wallGone && !writing && !confirmation,
    asking: ({ context: { confirmation, ending } }) => !!confirmation && !ending,
    lastViewer: ({ context }) => context.viewers <= 1,
    viewerClosed: ({ event }) => event.type === 'viewer.left' && event.closed,
  },
  delays: { returnGrace: RETURN_GRACE_MS },
});
