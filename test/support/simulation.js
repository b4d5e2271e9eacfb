import { createActor, fromCallback, fromPromise, SimulatedClock } from 'xstate';
import { browserMachine } from '../../src/machines/browser.ts';
import { handoffMachine } from '../../src/machines/handoff.ts';
import { laneMachine } from '../../src/machines/lane.ts';
import { overviewOf } from '../../src/machines/overview.ts';
import { supervisorMachine } from '../../src/machines/supervisor.ts';

const settle = () => new Promise(setImmediate);

/** The four machines on a simulated clock. Each effect is logged, and succeeds at once unless `effects` replaces it. */
export function simulate(policy = {}, effects = {}) {
  const log = [];
  const usual = {
    startDisplay: () => ({ kind: 'headless' }),
    prepareCall: () => 't1',
    runCall: () => ({ json: '1', logs: [] }),
    interruptCall: () => ({ fault: { code: 'SCRIPT_TIMEOUT' }, logs: [] }),
    inspectTab: () => ({ notices: [] }),
    prepare: () => ({ tab: 't1', link: { token: 'token' } }),
    showPerson: () => ({ token: 'own' }),
  };
  const run = (name, input) => log.push(name) && (effects[name] ?? usual[name])?.(input);
  const each = (names, make) => Object.fromEntries(names.split(' ').map((name) => [name, make(name)]));
  const tasks = (names) => each(names, (name) => fromPromise(async ({ input }) => run(name, input)));
  const actions = (names) => each(names, (name) => (_, params) => run(name, params));
  const senders = {};
  const watcher = (name) => ({
    [name]: fromCallback(({ sendBack }) => void Object.assign(senders, { [name]: sendBack })),
  });

  const keepScreen = fromCallback(({ input, sendBack }) => {
    Promise.resolve(run('present', input)).then(
      () => sendBack({ type: 'screen.ready' }),
      ({ fault }) => sendBack({ type: 'screen.dead', cause: fault }),
    );
  });
  const handoff = handoffMachine.provide({
    actors: { ...tasks('prepare'), ...watcher('watchWall'), keepScreen, lookAway: fromCallback(() => {}) },
    actions: actions('dismiss notify approve'),
  });
  const lane = laneMachine.provide({
    actors: { handoff, ...tasks('prepareCall runCall interruptCall inspectTab endLane') },
    actions: actions('listTabs closeTabs rest'),
  });
  const browser = browserMachine.provide({
    actors: {
      ...tasks('startDisplay launchChrome connect reconnect closeChrome stopDisplay'),
      ...watcher('watchForLoss'),
    },
  });
  const clock = new SimulatedClock();
  const actor = createActor(
    supervisorMachine.provide({
      actors: { browser, lane, ...tasks('showPerson'), ...watcher('keepPulse') },
      actions: actions('dismissPerson sweepLane'),
    }),
    {
      clock,
      input: {
        backends: [],
        maxLanes: 5,
        maxTabs: 100,
        handoffTimeoutMs: 300_000,
        idleStopMs: 0,
        now: () => clock.now(),
        ...policy,
      },
    },
  ).start();

  /** Sends a request. What comes back gets a `value` or a `fault` once the request is answered. */
  async function ask(event, wrap = (request) => request) {
    const reply = {
      answer: (value = true) => Object.assign(reply, { value }),
      refuse: (fault) => Object.assign(reply, { fault }),
    };
    actor.send(wrap({ browser: 'default', ...event, reply }));
    await settle();
    return reply;
  }
  const toLane = (event) => ({ type: 'lane.send', lane: 'a', event });
  const askLane = (event) => ask(event, toLane);
  return {
    log,
    ask,
    askLane,
    open: () => ask({ type: 'lane.open', lane: 'a', rules: {} }),
    call: (timeoutSeconds = 50) => askLane({ type: 'ask.call', call: { tool: 'script', timeoutSeconds } }),
    show: (more) => askLane({ type: 'ask.show', until: 'closed', waitMs: 900_000, ...more }),
    tell: (event) => settle(actor.send(toLane(event))),
    sense: (name, event) => settle(senders[name](event)),
    pass: (seconds) => settle(clock.increment(seconds * 1000)),
    overview: () => overviewOf(actor.getSnapshot()),
  };
}
