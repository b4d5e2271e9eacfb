import { and, assign, spawnChild, stopChild } from 'xstate';
import type { Ending, HandoffReport } from '../core/handoff.ts';
import { causeOf, errorOf } from './effect.ts';
import { type HandoffAnswer, type HandoffContext, type HandoffNotice, handoffSetup } from './handoff-setup.ts';

const sendToLane = (notice: HandoffNotice) => ({ type: 'sendToLane', params: notice }) as const;
const end = (outcome: Ending['outcome'], cause?: Ending['cause']) =>
  ({ target: '#handoff.rehidden', actions: { type: 'end', params: { outcome, ...(cause && { cause }) } } }) as const;

const withContext = ({ context }: { context: HandoffContext }) => context;
const screen = { id: 'screen', input: withContext } as const;
const notify = { type: 'notify', params: withContext } as const;
const dismiss = { type: 'dismiss', params: withContext } as const;
const giveUp = sendToLane({ type: 'handoff.ended' });
const oneMore = { type: 'countViewers', params: 1 } as const;
const oneLess = { type: 'countViewers', params: -1 } as const;
const arrival = { target: '#handoff.awaitingClose', actions: oneMore } as const;

/** Answers the call whose wait has run out, while the handoff goes on. */
const answerWait = (state: HandoffReport['state']) =>
  ({
    type: 'answerShow',
    params: ({ context, event }: { context: HandoffContext; event: { reply: unknown } }): HandoffAnswer => {
      const { lane, browser, waits, tab, link, withheld, confirmation } = context;
      const replies = waits.map(({ reply }) => reply).filter((reply) => reply === event.reply);
      return { lane, browser, replies, report: { state, tab, link, withheld, confirmation } };
    },
  }) as const;

const answerEveryWait = {
  type: 'answerShow',
  params: ({ context }: { context: HandoffContext }): HandoffAnswer => {
    const { lane, browser, waits, link, confirmation, ending } = context;
    const replies = waits.map(({ reply }) => reply);
    return { lane, browser, replies, report: { state: 'rehidden', link, confirmation, ...ending } };
  },
} as const;

/** What the handoff does in both of its open states. */
const whileOpen = {
  // Each showBrowser call checks the screen again, and its wait starts only once the screen works.
  'screen.ready': { actions: 'timeEveryWait' },
  'screen.dead': { actions: { type: 'refuseWaits', params: causeOf } },
  wall: { actions: 'measureWall' },
  'viewer.input': { actions: 'restartQuietClock' },
  quiet: end('timeout'),
  withdraw: end('withdrawn'),
  settled: {
    target: '#handoff.rehidden',
    actions: { type: 'end', params: ({ event }: { event: { ending: Ending } }) => event.ending },
  },
  'tabs.closed': end('closed', 'tabClosed'),
  'tabs.lost': end('withdrawn', 'browserLost'),
} as const;

/** Hands one lane's tabs to the person, and decides when and how that ends. */
export const handoffMachine = handoffSetup.createMachine({
  id: 'handoff',
  context: ({ input }) => ({ ...input, until: 'closed', viewers: 0, wallGone: false, waits: [] }),
  initial: 'hidden',
  on: {
    'wait.cancelled': { actions: 'forgetWait' },
    confirm: [
      { guard: 'asking', actions: assign({ confirmation: ({ event }) => event.confirmation }) },
      // The first request gets a new link, because the agent may have the old one.
      { target: '.shown', actions: ['stopWatching', dismiss, 'begin'] },
    ],
  },
  states: {
    hidden: {
      description: 'The agent works, out of sight',
      tags: 'idle',
      entry: assign({ confirmation: undefined }),
      on: { show: { target: 'shown', actions: ['begin', 'join'] } },
    },
    shown: {
      description: 'The agent has called for you',
      tags: 'open',
      entry: sendToLane({ type: 'handoff.shown' }),
      always: { guard: 'unblocked', ...end('unblocked') },
      on: {
        ...whileOpen,
        show: { actions: ['join', notify, stopChild('screen'), spawnChild('presentScreen', screen)] },
        'wait.over': { actions: [answerWait('shown'), 'forgetWait'] },
      },
      initial: 'preparing',
      states: {
        preparing: {
          on: { show: { actions: 'join' } },
          invoke: {
            src: 'prepare',
            input: withContext,
            onDone: {
              target: 'presenting',
              actions: [
                assign(({ event }) => event.output),
                { type: 'sendToLane', params: ({ event }) => ({ type: 'handoff.tab', tab: event.output.tab }) },
              ],
            },
            onError: {
              target: '#handoff.hidden',
              actions: [giveUp, { type: 'refuseWaits', params: errorOf }],
            },
          },
        },
        presenting: {
          entry: [spawnChild('watchWall', { id: 'wall', input: withContext }), spawnChild('presentScreen', screen)],
          on: {
            show: { actions: 'join' },
            'screen.ready': { target: 'presented', actions: 'timeEveryWait' },
            'screen.dead': {
              target: '#handoff.hidden',
              actions: ['stopWatching', dismiss, giveUp, { type: 'refuseWaits', params: causeOf }],
            },
            'viewer.connected': { ...arrival, actions: [oneMore, 'timeEveryWait'] },
          },
        },
        presented: { entry: ['restartQuietClock', notify], on: { 'viewer.connected': arrival } },
      },
    },
    awaitingClose: {
      description: 'Your turn: the agent waits',
      tags: 'open',
      entry: ['restartQuietClock', notify, sendToLane({ type: 'handoff.taken' })],
      always: { guard: 'unblocked', ...end('unblocked') },
      on: {
        ...whileOpen,
        show: { actions: ['join', notify, stopChild('screen'), spawnChild('presentScreen', screen)] },
        'wait.over': { actions: [answerWait('awaitingClose'), 'forgetWait'] },
        'viewer.connected': { target: '.connected', actions: oneMore },
        'viewer.note': { actions: 'keepNote' },
        'viewer.finished': [
          { guard: 'asking', actions: 'passAnswer' },
          {
            target: 'rehidden',
            actions: {
              type: 'end',
              params: ({ event: { outcome, note } }) => (note ? { outcome, note } : { outcome }),
            },
          },
        ],
      },
      initial: 'connected',
      states: {
        connected: {
          on: {
            'viewer.left': [
              { guard: and(['lastViewer', 'viewerClosed']), target: 'leaving', actions: oneLess },
              { guard: 'lastViewer', target: 'offline', actions: oneLess },
              { actions: oneLess },
            ],
          },
        },
        leaving: {
          description: 'Closed or reloading',
          // A call that only goes on waiting must not open the window again.
          on: { show: { actions: ['join', 'timeEveryWait'] } },
          after: { returnGrace: end('closed') },
        },
        offline: { description: 'Off the network, and waited for' },
      },
    },
    rehidden: {
      description: 'Handed back to the agent',
      tags: 'ended',
      entry: ['stopWatching', answerEveryWait, dismiss, assign({ waits: [] })],
      on: { resume: 'hidden', show: { target: 'shown', actions: ['begin', 'join'] } },
    },
  },
});
