import { and, assign, enqueueActions, not, or } from 'xstate';
import { connectionLost, RECONNECTED } from '../core/browser/connection-lost.ts';
import { fault, faultOf } from '../core/fault.ts';
import { count } from '../core/text.ts';
import {
  chooseTab,
  firstContext,
  handoffCancelled,
  type LaneContext,
  laneNotFound,
  notForOrphan,
  personHasControl,
  personTookControl,
  running,
} from './lane-context.ts';
import { laneSetup, PREPARE_DEADLINE_MS, type Work } from './lane-setup.ts';

function work({ context }: { context: LaneContext }): Work {
  const { lane, jar, outcome } = context;
  const { call } = running(context);
  return { lane, jar, call, outcome, tab: context.tab ?? chooseTab(context, call.tab) };
}

const next = { target: '#lane.open.calls.ready', actions: 'dequeue' } as const;
const failed = {
  target: next.target,
  actions: [
    { type: 'refuseCall', params: ({ event }: { event: { error: unknown } }) => faultOf(event.error) },
    'dequeue',
  ],
} as const;
const cutOff = { target: 'cancelling', actions: { type: 'refuseCall', params: connectionLost } } as const;
const expired = {
  guard: 'overdue',
  target: '#lane.closing',
  actions: {
    type: 'explainEnd',
    params: ({ context }: { context: LaneContext }) =>
      `it expired after ${count(context.ttlMinutes, 'minute')} of quiet`,
  },
} as const;
const countOn = { target: 'counting', reenter: true } as const;
const neverReady = fault(
  'DEADLINE',
  `the tab was not ready within ${PREPARE_DEADLINE_MS / 1000} s`,
  'call browserStatus',
);

/** One agent's share of the browser: the tabs it owns, its calls in order, and its time to live. */
export const laneMachine = laneSetup.createMachine({
  id: 'lane',
  context: ({ input }) => firstContext(input),
  invoke: {
    id: 'handoff',
    src: 'handoff',
    input: ({ context: { lane, label, jar, handoffTimeoutMs, now } }) => ({
      lane,
      label,
      jar,
      timeoutMs: handoffTimeoutMs,
      now,
    }),
    onError: {
      target: '.closing',
      actions: assign({ why: ({ event }) => `its handoff failed: ${faultOf(event.error).what}` }),
    },
  },
  initial: 'open',
  states: {
    open: {
      type: 'parallel',
      on: { end: { target: 'closing', actions: assign({ why: ({ event }) => event.why }) } },
      states: {
        calls: {
          description: 'One at a time, in order',
          initial: 'resting',
          on: {
            'ask.call': [
              { guard: 'personHasControl', actions: ({ event }) => event.reply.refuse(personHasControl) },
              {
                guard: 'answersDialog',
                actions: {
                  type: 'runAside',
                  params: ({ context, event: { call, reply } }) => ({
                    work: { lane: context.lane, jar: context.jar, call, tab: chooseTab(context, call.tab) },
                    reply,
                  }),
                },
              },
              { actions: 'enqueue' },
            ],
            cancel: { actions: 'dropCancelled' },
          },
          states: {
            resting: { always: { guard: 'callWaiting', target: 'ready' } },
            ready: {
              after: {
                warmth: { target: 'resting', actions: { type: 'rest', params: ({ context }) => context.lane } },
              },
              always: [
                {
                  guard: and(['callWaiting', 'personHasControl']),
                  actions: [{ type: 'refuseCall', params: personHasControl }, 'dequeue'],
                },
                {
                  guard: and(['callWaiting', 'handoffCancelled']),
                  actions: [
                    { type: 'refuseCall', params: ({ context }) => handoffCancelled(context.unreported?.note) },
                    assign({ unreported: undefined }),
                    'dequeue',
                  ],
                },
                {
                  guard: and(['callWaiting', 'callRefused']),
                  actions: ['refuseWithNotices', 'dequeue'],
                },
                { guard: 'callWaiting', target: 'working' },
              ],
            },
            working: {
              entry: [
                { type: 'tellHandoff', params: { type: 'resume' } },
                assign({ callSince: ({ context }) => context.now() }),
              ],
              initial: 'preparing',
              states: {
                preparing: {
                  on: {
                    cancel: { guard: 'cancelsRunningCall', ...next },
                    // Nothing has run, so the call chooses its tab again.
                    'tabs.lost': { guard: 'hasTabs', target: next.target },
                    'handoff.taken': {
                      target: next.target,
                      actions: [{ type: 'refuseCall', params: personHasControl }, 'dequeue'],
                    },
                  },
                  after: {
                    prepareDeadline: {
                      target: next.target,
                      actions: [{ type: 'refuseCall', params: neverReady }, 'dequeue'],
                    },
                  },
                  invoke: {
                    src: 'prepareCall',
                    input: work,
                    onDone: {
                      target: 'running',
                      actions: [
                        assign({ tab: ({ event }) => event.output }),
                        { type: 'useTab', params: ({ event }) => event.output },
                      ],
                    },
                    onError: failed,
                  },
                },
                running: {
                  on: {
                    cancel: { guard: 'cancelsRunningCall', target: 'cancelling' },
                    'handoff.taken': 'yielding',
                    'connection.lost': cutOff,
                    'tabs.lost': cutOff,
                  },
                  after: { timeout: 'timingOut' },
                  invoke: {
                    src: 'runCall',
                    input: work,
                    onDone: { target: 'reporting', actions: assign({ outcome: ({ event }) => event.output }) },
                    onError: failed,
                  },
                },
                timingOut: {
                  on: { cancel: { guard: 'cancelsRunningCall', target: 'cancelling' } },
                  invoke: {
                    src: 'interruptCall',
                    input: work,
                    onDone: { target: 'reporting', actions: assign({ outcome: ({ event }) => event.output }) },
                    onError: failed,
                  },
                },
                cancelling: { invoke: { src: 'interruptCall', input: work, onDone: next, onError: next } },
                yielding: {
                  entry: { type: 'refuseCall', params: personTookControl },
                  invoke: {
                    src: 'interruptCall',
                    input: (args) => ({ ...work(args), personHasTabs: true }),
                    onDone: next,
                    onError: next,
                  },
                },
                reporting: {
                  on: { cancel: { guard: 'cancelsRunningCall', ...next } },
                  invoke: {
                    src: 'inspectTab',
                    input: work,
                    onDone: {
                      target: next.target,
                      actions: [{ type: 'answerCall', params: ({ event }) => event.output }, 'dequeue'],
                    },
                    onError: failed,
                  },
                },
              },
            },
          },
        },

        turn: {
          description: 'Who may use the tabs',
          initial: 'agent',
          on: {
            'ask.show': [
              { guard: 'orphan', actions: ({ event }) => event.reply.refuse(notForOrphan) },
              { actions: 'show' },
            ],
            'viewer.*': { actions: { type: 'tellHandoff', params: ({ event }) => event } },
            confirm: { actions: { type: 'tellHandoff', params: ({ event }) => event } },
            withdraw: { actions: { type: 'tellHandoff', params: { type: 'withdraw' } } },
            'handoff.tab': { actions: { type: 'useTab', params: ({ event }) => event.tab } },
            'handoff.ended': {
              target: '.agent',
              actions: [
                'releaseScreen',
                assign(({ event }) => ({ unreported: event.unreported, endedConfirmation: event.confirmation })),
              ],
            },
          },
          states: {
            agent: { on: { 'handoff.shown': { target: 'offered', actions: 'claimScreen' } } },
            offered: { on: { 'handoff.taken': 'person' } },
            person: {},
          },
        },

        tabs: {
          description: 'What the lane owns',
          on: {
            'tab.opened': [
              {
                guard: or(['popupOverLimit', 'popupFarOverShare']),
                actions: [
                  { type: 'closeTabs', params: ({ context, event }) => ({ lane: context.lane, tabs: [event.tab] }) },
                  {
                    type: 'notice',
                    params: '[TAB_LIMIT] a popup was closed, as there is no room for it -- close some tabs',
                  },
                ],
              },
              { actions: 'adoptTab' },
            ],
            'tab.closed': { actions: { type: 'forgetTabs', params: ({ event }) => [event.tab] } },
            'connection.lost': { guard: 'hasTabs', actions: { type: 'notice', params: RECONNECTED } },
            'tabs.lost': {
              guard: 'hasTabs',
              actions: [
                assign({ notices: ({ context }) => context.notices.filter((notice) => notice !== RECONNECTED) }),
                { type: 'notice', params: ({ context }) => `Chrome went away, and with it ${context.tabs.join(', ')}` },
                { type: 'forgetTabs', params: ({ context }) => context.tabs },
              ],
            },
            'ask.listTabs': {
              actions: {
                type: 'listTabs',
                params: ({ context, event }) => ({
                  lane: context.lane,
                  current: context.byUse.at(-1),
                  reply: event.reply,
                }),
              },
            },
            'ask.closeTabs': {
              actions: enqueueActions(({ context, event: { tabs: asked = context.tabs, reply }, enqueue }) => {
                const tabs = context.tabs.filter((tab) => asked.includes(tab));
                const answer = () => reply.answer({ closed: tabs.length, skipped: asked.length - tabs.length });
                enqueue({ type: 'forgetTabs', params: tabs });
                enqueue({
                  type: 'closeTabs',
                  params: { lane: context.lane, tabs, reply: { answer, refuse: reply.refuse } },
                });
              }),
            },
            'ask.destroy': [
              {
                guard: 'orphan',
                actions: enqueueActions(({ event: { reply }, enqueue }) =>
                  enqueue.raise({ type: 'ask.closeTabs', reply }),
                ),
              },
              {
                target: '#lane.closing',
                actions: assign(({ event }) => ({ why: 'destroyLane ended it', destroyers: [event.reply] })),
              },
            ],
          },
        },

        ttl: {
          description: 'Ends the lane after enough quiet',
          initial: 'counting',
          on: {
            'ask.setTtl': [
              { guard: 'orphan', actions: ({ event }) => event.reply.refuse(notForOrphan) },
              {
                target: '.held',
                actions: [assign({ ttlMinutes: ({ event }) => event.minutes }), ({ event }) => event.reply.answer()],
              },
            ],
            // Passing through `held` starts the count afresh.
            'ask.*': '.held',
            withdraw: '.held',
          },
          states: {
            counting: {
              always: { guard: not('quiet'), target: 'held' },
              after: { ttl: [expired, countOn] },
              on: { 'clock.jumped': [expired, countOn] },
            },
            held: { exit: 'renew', always: { guard: 'quiet', target: 'counting' } },
          },
        },
      },
    },

    closing: {
      description: 'Stops its script and closes its tabs',
      entry: ['refuseEverything', { type: 'tellHandoff', params: { type: 'withdraw' } }],
      on: {
        'ask.*': { actions: ({ context, event }) => event.reply.refuse(laneNotFound(context.lane, context.why)) },
        'handoff.ended': { actions: 'releaseScreen' },
      },
      invoke: { src: 'endLane', input: ({ context }) => context.lane, onDone: 'closed', onError: 'closed' },
    },
    closed: { entry: 'announceEnd' },
  },
});
