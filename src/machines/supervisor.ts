import { assign, enqueueActions, not, or } from 'xstate';
import { MAIN_BROWSER } from '../core/browser/source.ts';
import { fault, faultOf } from '../core/fault.ts';
import { ORPHAN } from '../core/tabs.ts';
import { errorOf } from './effect.ts';
import { actorOf, laneContext } from './supervisor-context.ts';
import { browserOf, PERSON, retiring, stopping, supervisorSetup } from './supervisor-setup.ts';

const refusedWhileStopping = { actions: { type: 'refuse', params: stopping } } as const;
const refusedWhileRetiring = { actions: { type: 'refuse', params: retiring } } as const;
const announceLock = (locked: boolean) => ({ type: 'sendToLanes', params: { type: 'lock.changed', locked } }) as const;

const work = supervisorSetup.createStateConfig({
  description: 'Stops everything after a long idle time',
  initial: 'idle',
  states: {
    idle: {
      always: { guard: 'inUse', target: 'busy' },
      after: { idleStop: { guard: 'idleStopOn', target: '#supervisor.stopping', actions: assign({ why: 'idle' }) } },
    },
    busy: { always: { guard: not('inUse'), target: 'idle' } },
  },
});

const screen = supervisorSetup.createStateConfig({
  description: 'Shown while anyone claims it',
  initial: 'hidden',
  states: {
    hidden: { always: { guard: 'claimed', target: 'shown' } },
    shown: { tags: 'onScreen', invoke: { src: 'heartbeat' }, always: { guard: not('claimed'), target: 'hidden' } },
  },
});

const lock = supervisorSetup.createStateConfig({
  description: 'Set by pillion lock',
  initial: 'unlocked',
  on: { 'lock.changed': { actions: 'setLock' } },
  states: {
    unlocked: { always: { guard: 'lockSet', target: 'timed' } },
    timed: {
      description: 'Locks again at a set time',
      always: [
        { guard: 'lockDue', target: 'locked', actions: announceLock(true) },
        { guard: not('lockSet'), target: 'unlocked' },
      ],
      on: { 'lock.changed': { target: 'timed', reenter: true, actions: 'setLock' } },
      after: { lockCheck: { target: 'timed', reenter: true } },
    },
    locked: { tags: 'locked', always: { guard: not('lockDue'), target: 'unlocked', actions: announceLock(false) } },
  },
});

const person = supervisorSetup.createStateConfig({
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
        { type: 'settleShowing', params: fault('CANCELLED', 'the screen was hidden again', 'run `pillion show`') },
        { type: 'dismissPerson', params: ({ context }) => ({ link: context.personLink }) },
        assign({ personLink: undefined }),
        { type: 'release', params: PERSON },
      ],
    },
    opening: {
      tags: 'personOpening',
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
        onError: { target: 'away', actions: { type: 'settleShowing', params: errorOf } },
      },
    },
    looking: {},
  },
});

/** Decides which lanes exist, who claims the screen, whether the browser is locked, and when things restart or stop. */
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
    for (const name of context.sources.keys())
      if (name !== MAIN_BROWSER) enqueue.spawnChild('browser', { id: actorOf(name), input: { name } });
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
          { type: 'sweepLane', params: ({ context, event }) => laneContext(context, event.actorId) },
          {
            type: 'forgetLane',
            params: ({ event }) => ({ lane: event.actorId, why: `it failed: ${faultOf(event.error).what}` }),
          },
        ],
      },
    ],
    'lane.hide': { actions: 'hideLane' },
    'chrome.closed': { actions: { type: 'forgetChrome', params: ({ event }) => event.browser } },
    'browser.probe': { actions: ({ event }) => event.reply.answer(false) },
    status: { actions: { type: 'reportStatus', params: ({ event }) => event } },
    'screen.open': {
      actions: {
        type: 'openScreen',
        params: ({ context, event }) => ({
          ...event,
          browser: laneContext(context, event.request.lane ?? ORPHAN)?.browser ?? MAIN_BROWSER,
        }),
      },
    },
    'person.watch': { actions: { type: 'openControlRoom', params: ({ event }) => event } },
    'desktop.found': { actions: { type: 'useDesktop', params: ({ event }) => event } },
  },
  initial: 'running',
  states: {
    running: {
      tags: 'serving',
      type: 'parallel',
      entry: { type: 'spawnLanes', params: [{ lane: ORPHAN, browser: MAIN_BROWSER, rules: {} }] },
      on: {
        'browser.need': { actions: 'askBrowser' },
        'browser.probe': { actions: 'askBrowser' },
        'browser.running': { actions: { type: 'awaitStability', params: ({ event }) => event.browser } },
        'browser.stable': { actions: { type: 'restoreBudget', params: ({ event }) => event.browser } },
        'browser.disconnected': { actions: 'applyRestartPolicy' },
        'browser.down': { actions: 'applyRestartPolicy' },
        inherit: {
          actions: [
            {
              type: 'spawnLanes',
              params: ({ event }) => event.lanes.flatMap((past) => (past.lane === ORPHAN ? [] : { ...past, past })),
            },
            'takeOver',
          ],
        },
        'clock.jumped': { actions: { type: 'sendToLanes', params: { type: 'clock.jumped' } } },
        retire: 'retiring',
        'lane.open': [
          {
            guard: 'mayOpenLane',
            actions: [
              { type: 'spawnLanes', params: ({ event }) => [event] },
              { type: 'recordLane', params: ({ event }) => event },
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
      states: { work, screen, lock, person },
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
    retired: { tags: 'retired', type: 'final' },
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
          entry: { type: 'sendToLanes', params: { type: 'end', why: 'Pillion was stopped' } },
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
