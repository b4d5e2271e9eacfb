import { and, assertEvent, assign, cancel, sendParent, setup, spawnChild, stopChild } from 'xstate';
import { type Fault, faultOf } from '../core/fault.ts';
import { type Deed, sameDeed } from '../core/guards/deed.ts';
import type { JarSpec } from '../core/guards/rules.ts';
import type { Ending, HandoffReport, Until, ViewerEvent, ViewerLink } from '../core/handoff.ts';
import type { Reply } from '../core/reply.ts';
import type { LaneId, TabId } from '../core/tabs.ts';
import { action, task, watcher } from './effect.ts';
import { steps } from './steps.ts';

interface ShowRequest {
  /** `undefined` opens a new tab. */
  tab?: TabId;
  reason?: string;
  until: Until;
  notifyHuman?: boolean;
  /** The person sees the lane's own tabs, and never the whole browser. */
  guarded?: boolean;
  /** Whoever holds the link can approve things, so no agent may. */
  withheld?: boolean;
  waitMs: number;
  reply: Reply<HandoffReport>;
}

/** A call has stopped for the person's yes. */
export interface Confirm {
  type: 'confirm';
  tab: TabId;
  deed: Deed;
}

export type HandoffEvent =
  | ({ type: 'show' } & ShowRequest)
  | Confirm
  | { type: 'wait.over' | 'wait.cancelled'; reply: unknown }
  | { type: 'wall'; gone: boolean }
  | { type: 'screen.ready' }
  | { type: 'screen.dead'; cause: Fault }
  | { type: 'quiet' }
  | { type: 'withdraw' }
  | { type: 'tabs.closed' }
  | { type: 'resume' }
  | ViewerEvent;

/** What the handoff tells its lane. */
export type HandoffNews =
  | { type: 'handoff.shown' }
  | { type: 'handoff.tab'; tab: TabId }
  | { type: 'handoff.taken' }
  /** `unreported` is the ending, if no waiting call could be told of it. */
  | { type: 'handoff.ended'; unreported?: Ending };

interface HandoffInput {
  lane: LaneId;
  label?: string;
  jar?: JarSpec;
  timeoutMs: number;
}

interface HandoffContext extends HandoffInput {
  tab?: TabId;
  reason?: string;
  until: Until;
  notifyHuman?: boolean;
  guarded?: boolean;
  withheld?: boolean;
  /** What `done` approves. */
  deed?: Deed;
  link?: ViewerLink;
  /** When the quiet clock runs out, in epoch ms. */
  endsAt?: number;
  viewers: number;
  /** The last measurement: a wall was there, and has stayed gone. */
  wallGone: boolean;
  waits: Pick<ShowRequest, 'reply' | 'waitMs'>[];
  ending?: Ending;
}

const RETURN_GRACE_MS = 5000;
const tell = (news: HandoffNews) => news;
const end = (outcome: Ending['outcome']) =>
  ({ target: '#handoff.rehidden', actions: { type: 'end', params: { outcome } } }) as const;

const causeOf = ({ event }: { event: { cause: Fault } }) => event.cause;
const withContext = ({ context }: { context: HandoffContext }) => context;
const screen = { id: 'screen', input: withContext } as const;
const notify = { type: 'notify', params: withContext } as const;
const dismiss = { type: 'dismiss', params: withContext } as const;
const arrival = { target: '#handoff.awaitingClose', actions: { type: 'countViewers', params: 1 } } as const;

/** What the handoff does in both of its open states. */
const whileOpen = {
  // Each call checks the screen anew, and its wait starts to count once that is alive.
  'screen.ready': { actions: 'timeEveryWait' },
  'screen.dead': { actions: { type: 'refuseWaits', params: causeOf } },
  wall: { actions: 'measureWall' },
  'viewer.input': { actions: 'restartQuietClock' },
  quiet: end('timeout'),
  withdraw: end('withdrawn'),
  'tabs.closed': end('closed'),
} as const;

/** One lane's turn-taking with the person. */
export const handoffMachine = setup({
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
      const deed = event.type === 'confirm' ? event.deed : undefined;
      const asking = { deed, notifyHuman: !!deed, guarded: !!deed, withheld: !!deed };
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
      const { tab, link, withheld, deed } = context;
      if (wait) enqueue(() => wait.reply.answer({ state, tab, link, withheld, deed }));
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
      enqueue.assign({ endsAt: Date.now() + context.timeoutMs });
      enqueue.raise({ type: 'quiet' }, { id: 'quiet', delay: context.timeoutMs });
    }),
    countViewers: assign(({ context }, change: number) => ({ viewers: Math.max(0, context.viewers + change) })),
    end: steps(({ context: { waits, link, deed }, enqueue }, ending: Ending) => {
      enqueue.assign({ ending, waits: [] });
      enqueue.sendParent(tell({ type: 'handoff.ended', unreported: waits.length ? undefined : ending }));
      for (const { reply } of waits) enqueue(() => reply.answer({ state: 'rehidden', link, deed, ...ending }));
    }),
    giveUp: sendParent(tell({ type: 'handoff.ended' })),
    refuseWaits: steps(({ context, enqueue }, cause: Fault) => {
      enqueue.assign({ waits: [] });
      for (const { reply } of context.waits) enqueue(() => reply.refuse(cause));
    }),
  },
  guards: {
    unblocked: ({ context }) => context.until === 'unblocked' && context.wallGone && !context.deed,
    asksAnew: ({ context: { deed, ending, link }, event }) =>
      event.type === 'confirm' && !(deed && link && !ending && sameDeed(deed, event.deed)),
    lastViewer: ({ context }) => context.viewers <= 1,
    viewerClosed: ({ event }) => event.type === 'viewer.left' && event.closed,
  },
  delays: { returnGrace: RETURN_GRACE_MS },
}).createMachine({
  id: 'handoff',
  context: ({ input }) => ({ ...input, until: 'closed', viewers: 0, wallGone: false, waits: [] }),
  initial: 'hidden',
  on: {
    'wait.cancelled': { actions: 'forgetWait' },
    // Each question has a link of its own: the agent may hold the last one, and the person may be reading the last question.
    confirm: {
      guard: 'asksAnew',
      target: '.shown',
      actions: [cancel('quiet'), stopChild('wall'), stopChild('screen'), dismiss, 'begin'],
    },
  },
  states: {
    hidden: {
      description: 'The agent works, out of sight',
      entry: assign({ deed: undefined }),
      on: { show: { target: 'shown', actions: ['begin', 'join'] } },
    },
    shown: {
      description: 'The agent has called for you',
      entry: sendParent(tell({ type: 'handoff.shown' })),
      always: { guard: 'unblocked', ...end('unblocked') },
      on: {
        ...whileOpen,
        show: { actions: ['join', notify, stopChild('screen'), spawnChild('keepScreen', screen)] },
        'wait.over': { actions: [{ type: 'answerWait', params: 'shown' }, 'forgetWait'] },
      },
      initial: 'preparing',
      states: {
        preparing: {
          on: { show: { actions: 'join' } },
          invoke: {
            src: 'prepare',
            input: ({ context }) => context,
            onDone: {
              target: 'summoning',
              actions: [
                assign(({ event }) => event.output),
                sendParent(({ event }) => tell({ type: 'handoff.tab', tab: event.output.tab })),
              ],
            },
            onError: {
              target: '#handoff.hidden',
              actions: ['giveUp', { type: 'refuseWaits', params: ({ event }) => faultOf(event.error) }],
            },
          },
        },
        summoning: {
          entry: [spawnChild('watchWall', { id: 'wall', input: withContext }), spawnChild('keepScreen', screen)],
          on: {
            show: { actions: 'join' },
            'screen.ready': { target: 'summoned', actions: 'timeEveryWait' },
            'screen.dead': {
              target: '#handoff.hidden',
              actions: [
                stopChild('wall'),
                stopChild('screen'),
                dismiss,
                'giveUp',
                { type: 'refuseWaits', params: causeOf },
              ],
            },
            'viewer.connected': { ...arrival, actions: [arrival.actions, 'timeEveryWait'] },
          },
        },
        summoned: { entry: ['restartQuietClock', notify], on: { 'viewer.connected': arrival } },
      },
    },
    awaitingClose: {
      description: 'Your turn: the agent waits',
      invoke: { src: 'lookAway', input: withContext },
      entry: ['restartQuietClock', notify, sendParent(tell({ type: 'handoff.taken' }))],
      always: { guard: 'unblocked', ...end('unblocked') },
      on: {
        ...whileOpen,
        show: { actions: ['join', notify, stopChild('screen'), spawnChild('keepScreen', screen)] },

        'wait.over': { actions: [{ type: 'answerWait', params: 'awaitingClose' }, 'forgetWait'] },
        'viewer.connected': { target: '.connected', actions: { type: 'countViewers', params: 1 } },
        'viewer.finished': {
          target: 'rehidden',
          actions: [
            { type: 'end', params: ({ event: { outcome, note } }) => (note ? { outcome, note } : { outcome }) },
            { type: 'approve', params: withContext },
          ],
        },
      },
      initial: 'connected',
      states: {
        connected: {
          on: {
            'viewer.left': [
              {
                guard: and(['lastViewer', 'viewerClosed']),
                target: 'leaving',
                actions: { type: 'countViewers', params: -1 },
              },
              { guard: 'lastViewer', target: 'offline', actions: { type: 'countViewers', params: -1 } },
              { actions: { type: 'countViewers', params: -1 } },
            ],
          },
        },
        leaving: { description: 'Closed or reloading', after: { returnGrace: end('closed') } },
        offline: { description: 'Off the network, and waited for' },
      },
    },
    rehidden: {
      description: 'Handed back to the agent',
      entry: [cancel('quiet'), stopChild('wall'), stopChild('screen'), dismiss],
      on: { resume: 'hidden', show: { target: 'shown', actions: ['begin', 'join'] } },
    },
  },
});
