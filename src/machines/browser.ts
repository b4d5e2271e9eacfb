import { assertEvent, assign, sendParent, setup } from 'xstate';
import type { ChromeFacts, DisplayFacts } from '../core/browser/facts.ts';
import { type Fault, fault } from '../core/fault.ts';
import { NO_REPLY, type Reply } from '../core/reply.ts';
import { action, causeOf, errorOf, sequence, task, watcher } from './effect.ts';

export type BrowserEvent =
  | { type: 'browser.need'; reply: Reply<DisplayFacts> }
  /** Asks whether Chrome is answering, and starts it if it has stopped. */
  | { type: 'browser.probe'; reply: Reply<boolean> }
  | { type: 'adopt'; display: DisplayFacts; chrome: ChromeFacts }
  | { type: 'disconnected' }
  | { type: 'reconnect' }
  | { type: 'lost'; cause: Fault }
  | { type: 'restart'; delayMs: number }
  | { type: 'stop'; cause: Fault };

/** The events that a browser sends to the supervisor. */
export type BrowserNotice = { browser: string } & Notice;

type Notice =
  | { type: 'browser.running' }
  | { type: 'browser.disconnected' }
  | { type: 'browser.down'; cause: Fault }
  | { type: 'browser.stopped' };

interface Context {
  name: string;
  display?: DisplayFacts;
  chrome?: ChromeFacts;
  waiting: Reply<DisplayFacts>[];
  delayMs: number;
}

const START_DEADLINE_MS = 45_000;
const sendToSupervisor = (notice: Notice) => ({ type: 'sendToSupervisor', params: notice }) as const;
const input = ({ context }: { context: Context }) => context;
const tooSlow = fault('DEADLINE', `Chrome did not start within ${START_DEADLINE_MS / 1000} s`, 'run `pillion doctor`');
const failed = { target: '#browser.down', actions: { type: 'reportDown', params: errorOf } } as const;
const lost = { target: '#browser.down', actions: { type: 'reportDown', params: causeOf } } as const;

/** The display, Chrome and the connection: started in that order, stopped in reverse. */
export const browserMachine = setup({
  types: {} as { context: Context; events: BrowserEvent; input: { name: string } },
  actors: {
    startDisplay: task<DisplayFacts, Context>(),
    launchChrome: task<ChromeFacts, Context>(),
    connect: task<void, Context>(),
    reconnect: task<void, Context>(),
    watchForLoss: watcher<Context>(),
    closeChrome: task<void, Context>(),
    stopDisplay: task<void, Context>(),
  },
  actions: {
    ping: action<{ name: string; reply: Reply<boolean> }>(),
    wait: assign(({ context, event }) => {
      assertEvent(event, 'browser.need');
      return { waiting: [...context.waiting, event.reply] };
    }),
    answerWaiting: sequence(({ context: { waiting, display }, enqueue }) => {
      if (display) for (const reply of waiting) enqueue(() => reply.answer(display));
      enqueue.assign({ waiting: [] });
    }),
    refuseWaiting: sequence(({ context, event, enqueue }) => {
      assertEvent(event, 'stop');
      for (const reply of context.waiting) enqueue(() => reply.refuse(event.cause));
      enqueue.assign({ waiting: [] });
    }),
    reportDown: sendParent(({ context }, cause: Fault) => ({ type: 'browser.down', cause, browser: context.name })),
    sendToSupervisor: sendParent(
      ({ context }, notice: Notice): BrowserNotice => ({ ...notice, browser: context.name }),
    ),
  },
  guards: { needed: ({ context }) => context.waiting.length > 0 },
  delays: { startDeadline: START_DEADLINE_MS, backOff: ({ context }) => context.delayMs },
}).createMachine({
  id: 'browser',
  context: ({ input }) => ({ ...input, waiting: [], delayMs: 0 }),
  initial: 'stopped',
  on: {
    'browser.need': { actions: 'wait' },
    'browser.probe': { actions: ({ event }) => event.reply.answer(false) },
    stop: { target: '.stopping', actions: 'refuseWaiting' },
  },
  states: {
    stopped: {
      description: 'Chrome starts when a call needs it',
      always: { guard: 'needed', target: 'starting' },
      on: {
        adopt: { target: 'reconnecting', actions: assign(({ event: { display, chrome } }) => ({ display, chrome })) },
        'browser.probe': { actions: [({ event }) => event.reply.answer(false), assign({ waiting: [NO_REPLY] })] },
        stop: { actions: sendToSupervisor({ type: 'browser.stopped' }) },
      },
    },
    starting: {
      description: 'The display, then Chrome, then the connection',
      initial: 'display',
      after: { startDeadline: { target: 'down', actions: { type: 'reportDown', params: tooSlow } } },
      states: {
        display: {
          invoke: {
            src: 'startDisplay',
            input,
            onDone: { target: 'chrome', actions: assign({ display: ({ event }) => event.output }) },
            onError: failed,
          },
        },
        chrome: {
          invoke: {
            src: 'launchChrome',
            input,
            onDone: { target: 'connection', actions: assign({ chrome: ({ event }) => event.output }) },
            onError: failed,
          },
        },
        connection: { invoke: { src: 'connect', input, onDone: '#browser.running', onError: failed } },
      },
    },
    running: {
      description: 'Chrome is up, out of sight',
      tags: 'connected',
      entry: ['answerWaiting', sendToSupervisor({ type: 'browser.running' })],
      invoke: { src: 'watchForLoss', input, onError: failed },
      on: {
        'browser.need': { actions: ['wait', 'answerWaiting'] },
        'browser.probe': {
          actions: { type: 'ping', params: ({ context: { name }, event: { reply } }) => ({ name, reply }) },
        },
        disconnected: 'disconnected',
        lost,
      },
    },
    disconnected: {
      description: 'The supervisor decides whether to keep this Chrome',
      entry: sendToSupervisor({ type: 'browser.disconnected' }),
      on: { reconnect: 'reconnecting', lost },
    },
    reconnecting: {
      description: 'Takes up a running Chrome, tabs and all',
      tags: 'replacesConnection',
      invoke: { src: 'reconnect', input, onDone: 'running', onError: failed },
    },
    down: {
      description: 'The supervisor decides whether to try again',
      on: { restart: { target: 'backingOff', actions: assign({ delayMs: ({ event }) => event.delayMs }) } },
    },
    backingOff: {
      description: 'Clears up and pauses before the next start',
      tags: 'replacesChrome',
      initial: 'clearing',
      states: {
        clearing: { invoke: { src: 'closeChrome', input, onDone: 'pausing', onError: 'pausing' } },
        pausing: { entry: assign({ chrome: undefined }), after: { backOff: '#browser.starting' } },
      },
    },
    stopping: {
      description: 'Closes Chrome so that it keeps its logins, then the display',
      initial: 'chrome',
      on: { stop: { actions: 'refuseWaiting' } },
      states: {
        chrome: { invoke: { src: 'closeChrome', input, onDone: 'display', onError: 'display' } },
        display: {
          invoke: { src: 'stopDisplay', input, onDone: '#browser.stopped', onError: '#browser.stopped' },
          exit: [assign({ chrome: undefined, display: undefined }), sendToSupervisor({ type: 'browser.stopped' })],
        },
      },
    },
  },
});
