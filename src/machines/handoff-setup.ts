import { assertEvent, assign, sendParent, setup } from 'xstate';
import type { Fault } from '../core/fault.ts';
import { isSameRequest } from '../core/guards/confirmation.ts';
import type { Ending, HandoffReport, ViewerLink } from '../core/handoff.ts';
import type { TabId } from '../core/tabs.ts';
import { action, task, watcher } from './effect.ts';
import type { HandoffContext, HandoffEvent, HandoffInput, HandoffNotice } from './handoff-context.ts';
import { steps } from './steps.ts';

const RETURN_GRACE_MS = 5000;

/** The words in which the handoff's chart, in handoff.ts, is written. */
export const handoffSetup = setup({
  types: {} as { context: HandoffContext; events: HandoffEvent; input: HandoffInput },
  actors: {
    prepare: task<{ tab: TabId; link: ViewerLink }, HandoffContext>(),
    /** Mends the screen and gets it to the person, then tells if it dies. */
    keepScreen: watcher<HandoffContext>(),
    watchWall: watcher<HandoffContext>(),
    lookAway: watcher<HandoffContext>(),
  },
  actions: {
    dismiss: action<HandoffContext>(),
    notify: action<HandoffContext>(),
    approve: action<HandoffContext>(),
    begin: assign(({ event }) => {
      assertEvent(event, ['show', 'confirm']);
      const unset = { reason: undefined, link: undefined, ending: undefined, endsAt: undefined };
      const confirmation = event.type === 'confirm' ? event.confirmation : undefined;
      const asking = { confirmation, notifyHuman: !!confirmation, guarded: !!confirmation, withheld: !!confirmation };
      return { ...unset, ...asking, tab: event.tab, until: 'closed' as const, viewers: 0, wallGone: false };
    }),
    join: assign(({ context, event }) => {
      assertEvent(event, 'show');
      const { reason = context.reason, until, reply, waitMs } = event;
      const [guarded, withheld] = [context.guarded || event.guarded, context.withheld || event.withheld];
      const notifyHuman = context.notifyHuman || event.notifyHuman || withheld;
      return { reason, until, notifyHuman, guarded, withheld, waits: [...context.waits, { reply, waitMs }] };
    }),
    timeEveryWait: steps(({ context, enqueue }) => {
      for (const { reply, waitMs } of context.waits) enqueue.raise({ type: 'wait.over', reply }, { delay: waitMs });
    }),
    answerWait: steps(({ context, event, enqueue }, state: HandoffReport['state']) => {
      assertEvent(event, 'wait.over');
      const wait = context.waits.find(({ reply }) => reply === event.reply);
      const { tab, link, withheld, confirmation } = context;
      if (wait) enqueue(() => wait.reply.answer({ state, tab, link, withheld, confirmation }));
    }),
    forgetWait: assign(({ context, event }) => {
      assertEvent(event, ['wait.over', 'wait.cancelled']);
      return { waits: context.waits.filter(({ reply }) => reply !== event.reply) };
    }),
    measureWall: assign(({ event }) => {
      assertEvent(event, 'wall');
      return { wallGone: event.gone };
    }),
    restartQuietClock: steps(({ context, enqueue }) => {
      enqueue.cancel('quiet');
      enqueue.assign({ endsAt: context.now() + context.timeoutMs });
      enqueue.raise({ type: 'quiet' }, { id: 'quiet', delay: context.timeoutMs });
    }),
    countViewers: assign(({ context }, change: number) => ({ viewers: Math.max(0, context.viewers + change) })),
    end: steps(({ context: { waits, link, confirmation }, enqueue }, ending: Ending) => {
      enqueue.assign({ ending, waits: [] });
      enqueue.sendParent({
        type: 'handoff.ended',
        unreported: waits.length ? undefined : ending,
        confirmation,
      } satisfies HandoffNotice);
      for (const { reply } of waits) enqueue(() => reply.answer({ state: 'rehidden', link, confirmation, ...ending }));
    }),
    tell: sendParent((_, news: HandoffNotice) => news),
    stopWatching: steps(({ enqueue }) => {
      enqueue.cancel('quiet');
      enqueue.stopChild('wall');
      enqueue.stopChild('screen');
    }),
    refuseWaits: steps(({ context, enqueue }, cause: Fault) => {
      enqueue.assign({ waits: [] });
      for (const { reply } of context.waits) enqueue(() => reply.refuse(cause));
    }),
  },
  guards: {
    unblocked: ({ context }) => context.until === 'unblocked' && context.wallGone && !context.confirmation,
    asksAnew: ({ context: { confirmation, ending, link }, event }) =>
      event.type === 'confirm' && !(confirmation && link && !ending && isSameRequest(confirmation, event.confirmation)),
    lastViewer: ({ context }) => context.viewers <= 1,
    viewerClosed: ({ event }) => event.type === 'viewer.left' && event.closed,
  },
  delays: { returnGrace: RETURN_GRACE_MS },
});
