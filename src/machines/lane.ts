import { and, assign, emit, enqueueActions, not, or } from 'xstate';
import { capabilitiesOf } from '../core/browser/capabilities.ts';
import { connectionLost, RECONNECTED } from '../core/browser/connection-lost.ts';
import type { CallOutcome } from '../core/call.ts';
import { type Fault, fault, faultOf } from '../core/fault.ts';
import { type Confirmation, REQUEST_LOST } from '../core/guards/confirmation.ts';
import { NO_REPLY } from '../core/reply.ts';
import type { TabId } from '../core/tabs.ts';
import { quote } from '../core/text.ts';
import { causeOf, errorOf } from './effect.ts';
import type { LaneContext, QueuedCall } from './lane-context.ts';
import { callRefusal, chooseTab, firstContext, laneNotFound, lostTabs, running, urgentAnswer } from './lane-context.ts';
import { type CallWork, type LaneAddress, laneSetup } from './lane-setup.ts';

const address = ({ context: { lane, browser } }: { context: LaneContext }): LaneAddress => ({ lane, browser });

function workOf(context: LaneContext, { call }: QueuedCall): CallWork {
  return { ...address({ context }), call, tab: chooseTab(context, call.tab) };
}

function work({ context }: { context: LaneContext }): CallWork {
  const { tab, outcome } = context;
  return { ...workOf(context, running(context)), outcome, ...(tab && { tab }) };
}

const workOfYield = (args: { context: LaneContext }): CallWork => ({ ...work(args), personHasTabs: true });

const personHasControl = fault(
  'PERSON_HAS_CONTROL',
  'the person is using this lane',
  'call showBrowser with waitSeconds to wait for them, or hideBrowser to take it back',
);

const personTookControl = {
  ...personHasControl,
  what: 'the person took control, so this call was stopped; what it did so far stands',
};

const notForOrphan = fault(
  'BAD_ARGUMENT',
  'lane: "orphan" has no TTL and no handoff',
  'use it only to list, read and close tabs, and call openLane for the rest',
);

function handoffCancelled(note: string | undefined): Fault {
  const what = `the person cancelled the handoff${note ? ` with the note ${quote(note, 4000)}` : ''}, so this call did nothing`;
  return fault('HANDOFF_CANCELLED', what, 'heed that before you go on; the next call will run');
}

function withNoticesOf(
  outcome: CallOutcome & { notices?: string[] },
  { notices }: LaneContext,
): Pick<LaneContext, 'notices'> {
  return { notices: [...new Set([...notices, ...(outcome.notices ?? [])])] };
}

const next = { target: '#lane.open.calls.ready', actions: 'dequeue' } as const;
const refuse = (params: Fault) => ({ ...next, actions: [{ type: 'refuseCall', params }, 'dequeue'] }) as const;
const failed = { ...next, actions: [{ type: 'refuseCall', params: errorOf }, 'dequeue'] } as const;
const refuseCancelled = { type: 'refuseCall', params: causeOf } as const;
const cancelAtOnce = { guard: 'aboutRunningCall', target: next.target, actions: [refuseCancelled, 'dequeue'] } as const;
const cancelAndInterrupt = { guard: 'aboutRunningCall', target: 'cancelling', actions: refuseCancelled } as const;
const cutOff = { target: 'cancelling', actions: { type: 'refuseCall', params: connectionLost } } as const;
const expired = { guard: 'overdue', target: '#lane.closing', actions: 'explainExpiry' } as const;
const countOn = { target: 'counting', reenter: true } as const;
const neverReady = fault('DEADLINE', 'the tab was not ready before the deadline', 'call browserStatus');

/** The stages of the call at the head of the queue. */
const working = laneSetup.createStateConfig({
  entry: [{ type: 'sendToHandoff', params: { type: 'resume' } }, 'startCall'],
  initial: 'preparing',
  states: {
    preparing: {
      on: {
        cancel: cancelAtOnce,
        // Nothing has run, so the call chooses its tab again.
        'tabs.lost': { guard: (args) => lostTabs(args).length > 0, target: next.target },
        'handoff.taken': refuse(personHasControl),
        'deadline.passed': { guard: 'aboutRunningCall', ...refuse(neverReady) },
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
      tags: 'routine',
      entry: 'timeScript',
      always: {
        guard: 'answerUrgent',
        actions: enqueueActions(({ context, enqueue }) => {
          const answer = urgentAnswer(context);
          if (!answer) return;
          const [{ call, reply, deadline }, work] = [answer, workOf(context, answer)];
          const started = { id: context.callsStarted + 1, call, since: context.now() };
          enqueue.assign({
            callsStarted: started.id,
            queue: context.queue.filter((queued) => queued !== answer),
            dialogs: context.dialogs.filter((tab) => tab !== work.tab),
          });
          enqueue.emit({ type: 'call.started', lane: context.lane, ...started });
          enqueue({ type: 'runAside', params: { work, signal: deadline.signal, started, reply } });
        }),
      },
      on: {
        cancel: cancelAndInterrupt,
        'handoff.taken': 'yielding',
        'connection.lost': cutOff,
        'tabs.lost': cutOff,
        'deadline.passed': { guard: 'aboutRunningCall', target: 'timingOut' },
      },
      invoke: {
        src: 'runCall',
        input: work,
        onDone: { target: 'reporting', actions: assign({ outcome: ({ event }) => event.output }) },
        onError: failed,
      },
    },
    timingOut: {
      on: { cancel: cancelAndInterrupt },
      invoke: {
        src: 'interruptCall',
        input: work,
        onDone: { target: 'reporting', actions: assign({ outcome: ({ event }) => event.output }) },
        onError: failed,
      },
    },
    // In these two the call has had its reply already, so the lane's next reply says what was stopped.
    cancelling: {
      invoke: {
        src: 'interruptCall',
        input: work,
        onDone: { ...next, actions: [assign(({ context, event }) => withNoticesOf(event.output, context)), 'dequeue'] },
        onError: next,
      },
    },
    yielding: {
      entry: { type: 'refuseCall', params: personTookControl },
      invoke: {
        src: 'interruptCall',
        input: workOfYield,
        onDone: { ...next, actions: [assign(({ context, event }) => withNoticesOf(event.output, context)), 'dequeue'] },
        onError: next,
      },
    },
    // The call has run, and its outcome is worth waiting for even if its deadline passes now.
    reporting: {
      tags: 'routine',
      on: { cancel: cancelAtOnce },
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
});

const calls = laneSetup.createStateConfig({
  description: 'One at a time, in order',
  initial: 'resting',
  on: {
    'ask.call': [
      { guard: 'personHasControl', actions: ({ event }) => event.reply.refuse(personHasControl) },
      { actions: 'enqueue' },
    ],
    'dialog.changed': {
      actions: assign({
        dialogs: ({ context, event: { tab, open } }) => [
          ...context.dialogs.filter((other) => other !== tab && context.tabs.includes(other)),
          ...(open ? [tab] : []),
        ],
      }),
    },
    cancel: { actions: 'dropQueued' },
    'deadline.passed': { actions: 'dropQueued' },
    'lock.changed': [
      {
        guard: ({ event }) => event.locked,
        // Whatever a script left running would go on past the lock, so the script host is ended too.
        actions: [assign({ locked: true }), { type: 'endScripts', params: address }, 'stopCallsForLock'],
      },
      { actions: assign({ locked: false }) },
    ],
  },
  states: {
    resting: { always: { guard: 'callWaiting', target: 'ready' } },
    ready: {
      after: { warmth: { target: 'resting', actions: { type: 'rest', params: address } } },
      always: [
        { guard: and(['callWaiting', 'personHasControl']), actions: refuse(personHasControl).actions },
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
          actions: [
            { type: 'refuseCall', params: ({ context }) => callRefusal(context, running(context).call) },
            'forgetReportedNotices',
            'dequeue',
          ],
        },
        { guard: 'callWaiting', target: 'working' },
      ],
    },
    working,
  },
});

const loseRequests = { type: 'sendToConfirmation', params: { type: 'requests.lost' } } as const;
const askPerson = {
  type: 'sendToHandoff',
  params: ({ event }: { event: { tab: TabId; confirmation: Confirmation } }) => ({
    ...event,
    type: 'confirm' as const,
  }),
} as const;

const turn = laneSetup.createStateConfig({
  description: 'Who may use the tabs',
  initial: 'agent',
  on: {
    'ask.show': [
      { guard: 'orphan', actions: ({ event }) => event.reply.refuse(notForOrphan) },
      {
        guard: 'endingUnreported',
        actions: enqueueActions(({ context, event: { reply, ttlMinutes = context.ttlMinutes }, enqueue }) => {
          const { unreported, endedConfirmation: confirmation } = context;
          const report = { state: 'rehidden', ...unreported, confirmation } as const;
          enqueue.assign({ ttlMinutes, unreported: undefined });
          enqueue({ type: 'answerShow', params: { ...address({ context }), report, replies: [reply] } });
        }),
      },
      { actions: 'show' },
    ],
    'viewer.*': { actions: { type: 'sendToHandoff', params: ({ event }) => event } },
    withdraw: { actions: { type: 'sendToHandoff', params: { type: 'withdraw' } } },
    'request.*': { actions: { type: 'sendToConfirmation', params: ({ event }) => event } },
    'handoff.answered': {
      actions: { type: 'sendToConfirmation', params: ({ event }) => ({ type: 'answer', ...event.answer }) },
    },
    'confirmation.asks': { actions: askPerson },
    'confirmation.lost': { actions: { type: 'notice', params: REQUEST_LOST } },
    'confirmation.settled': {
      actions: { type: 'sendToHandoff', params: ({ event: { ending } }) => ({ type: 'settled', ending }) },
    },
    'connection.lost': { actions: loseRequests },
    'tabs.lost': { actions: loseRequests },
    'handoff.tab': { actions: { type: 'useTab', params: ({ event }) => event.tab } },
    'handoff.ended': {
      target: '.agent',
      actions: [
        'releaseScreen',
        { type: 'sendToConfirmation', params: { type: 'handoff.ended' } },
        assign(({ event }) => ({ unreported: event.unreported, endedConfirmation: event.confirmation })),
      ],
    },
  },
  states: {
    agent: { on: { 'handoff.shown': { target: 'offered', actions: 'claimScreen' } } },
    offered: { tags: 'handedOver', on: { 'handoff.taken': 'person' } },
    person: { tags: ['handedOver', 'shown'], on: { 'confirmation.answered': 'answered' } },
    answered: { tags: ['handedOver', 'shown'], on: { 'confirmation.asks': { target: 'person', actions: askPerson } } },
  },
});

const tabs = laneSetup.createStateConfig({
  description: 'What the lane owns',
  on: {
    'tab.opened': [
      {
        guard: or(['popupOverLimit', 'popupFarOverShare']),
        actions: [
          'trackTarget',
          {
            type: 'closeTabs',
            params: ({ context, event }) => ({ ...address({ context }), tabs: [event.tab], reply: NO_REPLY }),
          },
          { type: 'notice', params: '[TAB_LIMIT] a popup was closed, as there is no room for it -- close some tabs' },
        ],
      },
      { actions: ['trackTarget', 'adoptTab'] },
    ],
    'tab.closed': { actions: ['trackTarget', { type: 'forgetTabs', params: ({ event }) => [event.tab] }] },
    'connection.lost': {
      guard: 'hasTabs',
      actions: enqueueActions(({ event, enqueue }) => {
        enqueue({ type: 'notice', params: RECONNECTED });
        if (event.unreachable) enqueue({ type: 'sendToHandoff', params: { type: 'tabs.lost' } });
      }),
    },
    'tabs.lost': {
      guard: (args) => lostTabs(args).length > 0,
      actions: enqueueActions(({ context, event, enqueue }) => {
        const lost = lostTabs({ context, event });
        const names = lost.join(', ');
        if (lost.length === context.tabs.length)
          enqueue.assign({ notices: context.notices.filter((notice) => notice !== RECONNECTED) });
        const what = event.tabs
          ? `${names} went away while Pillion was not connected to Chrome`
          : `Chrome went away, and with it ${names}`;
        enqueue({ type: 'notice', params: what });
        enqueue({ type: 'forgetTabs', params: lost });
      }),
    },
    'ask.listTabs': {
      actions: { type: 'listTabs', params: ({ context, event: { reply } }) => ({ ...context, reply }) },
    },
    'ask.closeTabs': {
      actions: enqueueActions(({ context, event: { tabs: asked = context.tabs, reply }, enqueue }) => {
        const tabs = context.tabs.filter((tab) => asked.includes(tab));
        const answer = () => reply.answer({ closed: tabs.length, skipped: asked.length - tabs.length });
        enqueue({ type: 'forgetTabs', params: tabs });
        enqueue({ type: 'closeTabs', params: { ...address({ context }), tabs, reply: { ...reply, answer } } });
      }),
    },
    'ask.destroy': [
      {
        guard: 'orphan',
        actions: enqueueActions(({ event: { reply }, enqueue }) => enqueue.raise({ type: 'ask.closeTabs', reply })),
      },
      {
        target: '#lane.closing',
        actions: assign(({ event }) => ({ why: 'destroyLane ended it', destroyers: [event.reply] })),
      },
    ],
  },
});

const ttl = laneSetup.createStateConfig({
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
      tags: ['routine', 'expiring'],
      always: { guard: not('quiet'), target: 'held' },
      after: { ttl: [expired, countOn] },
      on: { 'clock.jumped': [expired, countOn] },
    },
    held: { tags: 'routine', exit: 'renew', always: { guard: 'quiet', target: 'counting' } },
  },
});

/** One agent's share of the browser: the tabs it owns, its calls in order, and its time to live. */
export const laneMachine = laneSetup.createMachine({
  id: 'lane',
  context: ({ input }) => firstContext(input),
  invoke: [
    { id: 'confirmation', src: 'confirmation', input: address },
    {
      id: 'handoff',
      src: 'handoff',
      input: ({ context: { lane, browser, label, rules, handoffTimeoutMs: timeoutMs, now } }) => {
        return { lane, browser, label, tenant: rules.tenant?.id, timeoutMs, now };
      },
      onError: {
        target: '.closing',
        actions: assign({ why: ({ event }) => `its handoff failed: ${faultOf(event.error).what}` }),
      },
    },
  ],
  entry: { type: 'observeLane', params: address },
  // A lane that is closing must still know what it has in the browser, in case a new connection has to close that.
  on: {
    'tab.opened': { actions: 'trackTarget' },
    'tab.closed': { actions: 'trackTarget' },
    'resources.changed': { actions: { type: 'changeResources', params: ({ event }) => event.resources } },
    // `lastRef` stays, so that an old ref never comes to mean a new element.
    'chrome.closed': { actions: { type: 'changeResources', params: { targets: {}, context: undefined } } },
    'step.done': { actions: emit(({ event }) => event) },
    'aside.ended': { actions: 'finishAside' },
  },
  initial: 'open',
  states: {
    open: {
      tags: 'open',
      type: 'parallel',
      on: { end: { target: 'closing', actions: assign({ why: ({ event }) => event.why }) } },
      states: { calls, turn, tabs, ttl },
    },

    closing: {
      description: 'Stops its script and closes its tabs',
      entry: ['refuseEverything', { type: 'sendToHandoff', params: { type: 'withdraw' } }],
      on: {
        'ask.*': { actions: ({ context, event }) => event.reply.refuse(laneNotFound(context.lane, context.why)) },
        'handoff.ended': { actions: 'releaseScreen' },
      },
      invoke: {
        src: 'endLane',
        input: ({ context }) => context,
        onDone: 'closed',
        onError: {
          target: 'closed',
          actions: enqueueActions(({ context: { source, resources, destroyers }, enqueue }) => {
            const tabs = Object.keys(resources.targets);
            // If Pillion's own Chrome cannot be reached, it has ended, and its tabs with it.
            if (capabilitiesOf(source).launched || tabs.length === 0) return;
            for (const reply of destroyers) enqueue(() => reply.answer({ closed: 0, leftOpen: tabs }));
            enqueue.assign({ destroyers: [] });
          }),
        },
      },
    },
    closed: { entry: 'announceEnd' },
  },
});
