import { assign, enqueueActions, not, or } from 'xstate';
import { MAIN_BROWSER } from '../core/browser/source.ts';
import { fault, faultOf } from '../core/fault.ts';
import { ORPHAN } from '../core/tabs.ts';
import { actorOf, browserOf, PERSON, retiring, stopping, supervisorSetup } from './supervisor-setup.ts';

const refusedWhileStopping = { actions: { type: 'refuse', params: stopping } } as const;
const refusedWhileRetiring = { actions: { type: 'refuse', params: retiring } } as const;

/** Policy only: which lanes exist, who claims the screen, when Chrome restarts and when everything stops. */
export const supervisorMachine = supervisorSetup.createMachine({
  id: 'supervisor',
  context: ({ input }) => ({
    ...input,
    lanes: new Map(),
    ended: new Map(),
    claims: [],
    showing: [],
    spent: new Map(),
    lingering: [],
  }),
  entry: enqueueActions(({ context, enqueue }) => {
    for (const name of context.backends) enqueue.spawnChild('browser', { id: actorOf(name), input: { name } });
  }),
  invoke: {
    id: 'browser',
    src: 'browser',
    input: { name: MAIN_BROWSER },
    onError: { target: '.stopped', actions: assign({ why: ({ event }) => `a fault: ${faultOf(event.error).what}` }) },
  },
  on: {
    'lane.send': { actions: 'route' },
    'lane.ended': { actions: { type: 'forgetLane', params: ({ event }) => event } },
    'lane.claimed': { actions: { type: 'claim', params: ({ event }) => event.lane } },
    'lane.released': { actions: { type: 'release', params: ({ event }) => event.lane } },
    // A named browser or a lane that fails takes only itself down.
    'xstate.error.actor.*': [
      {
        guard: 'browserFailed',
        actions: enqueueActions(({ event: { actorId: id }, enqueue }) => {
          const name = browserOf(id) ?? id;
          enqueue.stopChild(id);
          enqueue.spawnChild('browser', { id: actorOf(name), input: { name } });
        }),
      },
      {
        actions: [
          { type: 'sweepLane', params: ({ event }) => event.actorId },
          {
            type: 'forgetLane',
            params: ({ event }) => ({ lane: event.actorId, why: `it failed: ${faultOf(event.error).what}` }),
          },
        ],
      },
    ],
    'lane.hide': { actions: 'hideLane' },
  },
  initial: 'running',
  states: {
    running: {
      type: 'parallel',
      entry: { type: 'spawnLanes', params: [{ lane: ORPHAN, browser: MAIN_BROWSER, rules: {} }] },
      on: {
        'browser.need': { actions: 'askBrowser' },
        'browser.running': { actions: { type: 'awaitStability', params: ({ event }) => event.browser } },
        'browser.stable': { actions: { type: 'restoreBudget', params: ({ event }) => event.browser } },
        'browser.disconnected': { actions: 'applyRestartPolicy' },
        'browser.down': { actions: 'applyRestartPolicy' },
        inherit: {
          actions: [
            {
              type: 'spawnLanes',
              params: ({ event }) =>
                event.lanes.filter(({ lane }) => lane !== ORPHAN).map((past) => ({ ...past, past })),
            },
            'takeOver',
          ],
        },
        'clock.jumped': { actions: { type: 'tellLanes', params: { type: 'clock.jumped' } } },
        retire: 'retiring',
        'lane.open': [
          {
            guard: 'roomForLane',
            actions: [
              { type: 'spawnLanes', params: ({ event }) => [event] },
              ({ event }) => event.reply.answer(event.lane),
            ],
          },
          { actions: 'refuseLane' },
        ],
        stop: [
          {
            guard: or(['forced', not('inUse')]),
            target: 'stopping',
            actions: [assign({ why: ({ event }) => event.why }), ({ event }) => event.reply.answer()],
          },
          { actions: 'refuseStop' },
        ],
      },
      states: {
        work: {
          description: 'Stops everything after a long idle time',
          initial: 'idle',
          states: {
            idle: {
              always: { guard: 'inUse', target: 'busy' },
              after: {
                idleStop: { guard: 'idleStopOn', target: '#supervisor.stopping', actions: assign({ why: 'idle' }) },
              },
            },
            busy: { always: { guard: not('inUse'), target: 'idle' } },
          },
        },
        screen: {
          description: 'Shown while anyone claims it',
          initial: 'hidden',
          states: {
            hidden: { always: { guard: 'claimed', target: 'shown' } },
            shown: { invoke: { src: 'keepPulse' }, always: { guard: not('claimed'), target: 'hidden' } },
          },
        },
        person: {
          description: 'Your own claim, from pillion show',
          initial: 'away',
          on: {
            'person.show': {
              target: '.opening',
              actions: assign({ showing: ({ context, event }) => [...context.showing, event.reply] }),
            },
            'person.hide': { target: '.away', actions: 'answerHide' },
            'person.done': '.away',
          },
          states: {
            away: {
              entry: [
                {
                  type: 'settleShowing',
                  params: fault('CANCELLED', 'the screen was hidden again', 'run `pillion show`'),
                },
                { type: 'dismissPerson', params: ({ context }) => ({ link: context.personLink }) },
                assign({ personLink: undefined }),
                { type: 'release', params: PERSON },
              ],
            },
            opening: {
              entry: { type: 'claim', params: PERSON },
              invoke: {
                src: 'showPerson',
                input: ({ context }) => ({ link: context.personLink }),
                onDone: {
                  target: 'looking',
                  actions: [
                    assign({ personLink: ({ event }) => event.output }),
                    { type: 'settleShowing', params: ({ event }) => event.output },
                  ],
                },
                onError: {
                  target: 'away',
                  actions: { type: 'settleShowing', params: ({ event }) => faultOf(event.error) },
                },
              },
            },
            looking: {},
          },
        },
      },
    },
    retiring: {
      description: 'Lets running calls end, then leaves all to a newer build',
      entry: [{ type: 'settleShowing', params: retiring }, assign({ personLink: undefined })],
      on: {
        'lane.send': { guard: 'asksLane', ...refusedWhileRetiring },
        'browser.need': { actions: 'askBrowser' },
        'person.hide': refusedWhileRetiring,
        'person.show': refusedWhileRetiring,
        'lane.open': refusedWhileRetiring,
        stop: refusedWhileRetiring,
      },
      after: { drainDeadline: 'retired' },
      initial: 'draining',
      states: {
        draining: {
          after: {
            drainCheck: [
              { guard: 'callsDone', target: '#supervisor.retired' },
              { target: 'draining', reenter: true },
            ],
          },
        },
      },
    },
    retired: { type: 'final' },
    stopping: {
      description: 'Lanes first, then the browser',
      entry: [
        { type: 'settleShowing', params: stopping },
        assign({ personLink: undefined }),
        { type: 'release', params: PERSON },
      ],
      on: {
        stop: { actions: ({ event }) => event.reply.answer() },
        'person.hide': { actions: ({ event }) => event.reply.answer() },
        'person.show': refusedWhileStopping,
        'lane.open': refusedWhileStopping,
        'browser.need': refusedWhileStopping,
      },
      initial: 'lanes',
      states: {
        lanes: {
          entry: { type: 'tellLanes', params: { type: 'end', why: 'Pillion was stopped' } },
          always: { guard: 'noLanesLeft', target: 'browser' },
          after: { lanesDeadline: 'browser' },
        },
        browser: {
          entry: 'stopBrowsers',
          on: {
            'browser.stopped': {
              actions: assign({
                lingering: ({ context, event }) => context.lingering.filter((name) => name !== event.browser),
              }),
            },
          },
          always: { guard: 'noBrowsersLeft', target: '#supervisor.stopped' },
          after: { browserDeadline: '#supervisor.stopped' },
        },
      },
    },
    stopped: { type: 'final' },
  },
});
