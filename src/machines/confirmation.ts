import { assertEvent, assign, sendParent, setup } from 'xstate';
import type { Confirmation, ConfirmationNews, Decision } from '../core/guards/confirmation.ts';
import type { Ending } from '../core/handoff.ts';
import type { LaneId, TabId } from '../core/tabs.ts';
import { action, sequence, task } from './effect.ts';

/** A yes to a step that was stopped ends after this long, if the agent has not repeated the step. */
const YES_MS = 300_000;

/** What the person pressed, and for which request. */
export interface Answer {
  id: string;
  decision: Exclude<Decision, 'drop'>;
  note?: string;
}

export type ConfirmationEvent =
  | ConfirmationNews
  | ({ type: 'answer' } & Answer)
  /** The handoff that showed the questions has ended, whatever ended it. */
  | { type: 'handoff.ended' }
  /** The worker has gone, and its held requests have failed. */
  | { type: 'requests.lost' }
  | { type: 'yes.expired'; id: string };

/** The events that a confirmation sends to its lane. */
export type ConfirmationNotice =
  | { type: 'confirmation.asks'; tab: TabId; confirmation: Confirmation }
  | { type: 'confirmation.answered' }
  | { type: 'confirmation.lost' }
  | { type: 'confirmation.settled'; ending: Ending };

interface ConfirmationInput {
  lane: LaneId;
  browser: string;
}

export interface Verdict extends ConfirmationInput {
  id: string;
  decision: Decision;
}

interface ConfirmationContext extends ConfirmationInput {
  /** The requests that have no answer yet. The person is shown the first. */
  queue: { tab: TabId; confirmation: Confirmation }[];
  /** The person's answers in the present handoff. */
  answers: Answer[];
}

const toLane = (notice: ConfirmationNotice) => notice;

const confirmationSetup = setup({
  types: {} as { context: ConfirmationContext; events: ConfirmationEvent; input: ConfirmationInput },
  actors: {
    /** Applies an answer. After a yes it waits briefly for the site, so that a request that follows is asked at once. */
    decide: task<void, Verdict>(),
  },
  actions: {
    drop: action<Verdict>(),
    enqueue: assign(({ context, event }) => {
      assertEvent(event, 'request.held');
      return { queue: [...context.queue, { tab: event.tab, confirmation: event.confirmation }] };
    }),
    dequeue: assign(({ context, event }) => {
      assertEvent(event, ['request.gone', 'answer']);
      return { queue: context.queue.filter(({ confirmation }) => confirmation.id !== event.id) };
    }),
    ask: sequence(({ context: { queue }, enqueue }) => {
      if (queue[0]) enqueue.sendParent(toLane({ type: 'confirmation.asks', ...queue[0] }));
    }),
    keepAnswer: sequence(({ context: { answers, queue }, event, enqueue }) => {
      assertEvent(event, 'answer');
      const { id, decision, note } = event;
      enqueue.assign({ answers: [...answers, { id, decision, note }] });
      enqueue.sendParent(toLane({ type: 'confirmation.answered' }));
      if (decision !== 'deny' && !queue[0]?.confirmation.held)
        enqueue.raise({ type: 'yes.expired', id }, { delay: YES_MS });
    }),
    reportLoss: sequence(({ context: { queue }, enqueue }) => {
      if (queue.length > 0) enqueue.sendParent(toLane({ type: 'confirmation.lost' }));
      enqueue.sendParent(toLane({ type: 'confirmation.settled', ending: { outcome: 'withdrawn' } }));
    }),
    settle: sendParent(({ context: { answers } }) =>
      toLane({ type: 'confirmation.settled', ending: endingOf(answers) }),
    ),
  },
  guards: {
    aboutShownRequest: ({ context, event }) => 'id' in event && event.id === context.queue[0]?.confirmation.id,
    requestWaiting: ({ context }) => context.queue.length > 0,
  },
});

/** One no makes the handoff `cancelled`, so that the agent cannot overlook it among several yeses. */
function endingOf(answers: Answer[]): Ending {
  const note = answers.at(-1)?.note;
  const denied = answers.some(({ decision }) => decision === 'deny');
  return { outcome: denied ? 'cancelled' : answers.length > 0 ? 'done' : 'withdrawn', ...(note && { note }) };
}

const dropEveryRequest = confirmationSetup.enqueueActions(({ context: { lane, browser, queue }, enqueue }) => {
  for (const { confirmation } of queue)
    enqueue({ type: 'drop', params: { lane, browser, id: confirmation.id, decision: 'drop' } });
});

/** Puts a lane's held requests to the person one at a time. Only an answer that names a request can release it. */
export const confirmationMachine = confirmationSetup.createMachine({
  id: 'confirmation',
  context: ({ input }) => ({ ...input, queue: [], answers: [] }),
  initial: 'idle',
  on: {
    'yes.expired': {
      actions: {
        type: 'drop',
        params: ({ context: { lane, browser }, event: { id } }) => ({ lane, browser, id, decision: 'drop' as const }),
      },
    },
  },
  states: {
    idle: {
      description: 'Nothing is held',
      entry: assign({ queue: [], answers: [] }),
      on: { 'request.held': { target: 'open', actions: 'enqueue' } },
    },
    open: {
      description: 'A request waits for you',
      tags: 'open',
      initial: 'asking',
      on: {
        'request.held': { actions: 'enqueue' },
        'request.gone': { actions: 'dequeue' },
        'handoff.ended': { target: 'idle', actions: dropEveryRequest },
        'requests.lost': { target: 'idle', actions: ['reportLoss', dropEveryRequest] },
      },
      states: {
        asking: {
          entry: 'ask',
          on: {
            answer: { guard: 'aboutShownRequest', target: 'deciding', actions: ['keepAnswer', 'dequeue'] },
            'request.gone': { guard: 'aboutShownRequest', target: 'next', actions: 'dequeue' },
          },
        },
        deciding: {
          invoke: {
            src: 'decide',
            input: ({ context: { lane, browser }, event }) => {
              assertEvent(event, 'answer');
              return { lane, browser, id: event.id, decision: event.decision };
            },
            onDone: 'next',
            onError: 'next',
          },
        },
        next: {
          always: [
            { guard: 'requestWaiting', target: 'asking' },
            { target: '#confirmation.idle', actions: 'settle' },
          ],
        },
      },
    },
  },
});
