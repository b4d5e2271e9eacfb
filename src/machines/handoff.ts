import { and, assign, spawnChild, stopChild } from 'xstate';
import { type Fault, faultOf } from '../core/fault.ts';
import type { Ending } from '../core/handoff.ts';
import type { HandoffContext, HandoffNotice } from './handoff-context.ts';
import { handoffSetup } from './handoff-setup.ts';

const tell = (news: HandoffNotice) => ({ type: 'tell', params: news }) as const;
const end = (outcome: Ending['outcome']) =>
  ({ target: '#handoff.rehidden', actions: { type: 'end', params: { outcome } } }) as const;

const causeOf = ({ event }: { event: { cause: Fault } }) => event.cause;
const withContext = ({ context }: { context: HandoffContext }) => context;
const screen = { id: 'screen', input: withContext } as const;
const notify = { type: 'notify', params: withContext } as const;
const dismiss = { type: 'dismiss', params: withContext } as const;
const giveUp = tell({ type: 'handoff.ended' });
const oneMore = { type: 'countViewers', params: 1 } as const;
const oneLess = { type: 'countViewers', params: -1 } as const;
const arrival = { target: '#handoff.awaitingClose', actions: oneMore } as const;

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
export const handoffMachine = handoffSetup.createMachine({
  id: 'handoff',
  context: ({ input }) => ({ ...input, until: 'closed', viewers: 0, wallGone: false, waits: [] }),
  initial: 'hidden',
  on: {
    'wait.cancelled': { actions: 'forgetWait' },
    // Each question has a link of its own: the agent may hold the last one, and the person may be reading the last question.
    confirm: {
      guard: 'asksAnew',
      target: '.shown',
      actions: ['stopWatching', dismiss, 'begin'],
    },
  },
  states: {
    hidden: {
      description: 'The agent works, out of sight',
      entry: assign({ confirmation: undefined }),
      on: { show: { target: 'shown', actions: ['begin', 'join'] } },
    },
    shown: {
      description: 'The agent has called for you',
      entry: tell({ type: 'handoff.shown' }),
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
            input: withContext,
            onDone: {
              target: 'summoning',
              actions: [
                assign(({ event }) => event.output),
                { type: 'tell', params: ({ event }) => ({ type: 'handoff.tab', tab: event.output.tab }) },
              ],
            },
            onError: {
              target: '#handoff.hidden',
              actions: [giveUp, { type: 'refuseWaits', params: ({ event }) => faultOf(event.error) }],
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
              actions: ['stopWatching', dismiss, giveUp, { type: 'refuseWaits', params: causeOf }],
            },
            'viewer.connected': { ...arrival, actions: [oneMore, 'timeEveryWait'] },
          },
        },
        summoned: { entry: ['restartQuietClock', notify], on: { 'viewer.connected': arrival } },
      },
    },
    awaitingClose: {
      description: 'Your turn: the agent waits',
      invoke: { src: 'lookAway', input: withContext },
      entry: ['restartQuietClock', notify, tell({ type: 'handoff.taken' })],
      always: { guard: 'unblocked', ...end('unblocked') },
      on: {
        ...whileOpen,
        show: { actions: ['join', notify, stopChild('screen'), spawnChild('keepScreen', screen)] },
        'wait.over': { actions: [{ type: 'answerWait', params: 'awaitingClose' }, 'forgetWait'] },
        'viewer.connected': { target: '.connected', actions: oneMore },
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
      entry: ['stopWatching', dismiss],
      on: { resume: 'hidden', show: { target: 'shown', actions: ['begin', 'join'] } },
    },
  },
});
