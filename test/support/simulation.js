import { createActor, fromCallback, fromPromise, SimulatedClock } from 'xstate';
import { browserMachine } from '../../src/machines/browser.ts';
import { confirmationMachine } from '../../src/machines/confirmation.ts';
import { handoffMachine } from '../../src/machines/handoff.ts';
import { laneMachine } from '../../src/machines/lane.ts';
import { policyOf } from '../../src/machines/lane-record.ts';
import { overviewOf } from '../../src/machines/overview.ts';
import { supervisorMachine } from '../../src/machines/supervisor.ts';

const settle = () => new Promise(setImmediate);

/** Stands in for a call's `Deadline`. */
export function simulatedDeadline(clock, expire) {
  let timer;
  return {
    restart(seconds) {
      if (timer !== undefined) clock.clearTimeout(timer);
      timer = clock.setTimeout(expire, seconds * 1000);
    },
  };
}

/** The machines on a simulated clock. Each effect is logged, and succeeds at once unless `effects` replaces it. */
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

  const presentScreen = fromCallback(({ input, sendBack }) => {
    Promise.resolve(run('present', input)).then(
      () => sendBack({ type: 'screen.ready' }),
      ({ fault }) => sendBack({ type: 'screen.dead', cause: fault }),
    );
  });
  const answerShow = (_, { report, replies }) => {
    for (const reply of replies) reply.answer(report);
  };
  const emitted = [];
  const observeLane = ({ self }) => self.on('*', (event) => emitted.push(event));
  const handoff = handoffMachine.provide({
    actors: { ...tasks('prepare'), ...watcher('watchWall'), presentScreen },
    actions: { ...actions('dismiss notify'), answerShow },
  });
  const confirmation = confirmationMachine.provide({ actors: tasks('decide'), actions: actions('drop') });
  const lane = laneMachine.provide({
    actors: { handoff, confirmation, ...tasks('prepareCall runCall interruptCall inspectTab endLane') },
    actions: { ...actions('listTabs closeTabs rest endScripts'), answerShow, observeLane },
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
      actors: { browser, lane, ...tasks('showPerson'), ...watcher('heartbeat') },
      actions: { ...actions('dismissPerson sweepLane'), recordLane: (_, { lane, reply }) => reply.answer(lane) },
    }),
    {
      clock,
      input: {
        sources: new Map([['default', 'own']]),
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

  /** Sends a script, or with `more` another call. Its deadline runs on the simulated clock. */
  function call(timeoutSeconds = 50, more = {}) {
    const call = { kind: 'script', tool: 'script', timeoutSeconds, traits: { mutates: 'script' }, policy: {}, ...more };
    return ask({ type: 'ask.call', call }, (request) => {
      const deadline = simulatedDeadline(clock, () =>
        actor.send(toLane({ type: 'deadline.passed', reply: request.reply })),
      );
      deadline.restart(call.kind === 'script' ? 50 + timeoutSeconds : timeoutSeconds);
      return toLane({ ...request, deadline });
    });
  }

  return {
    log,
    emitted,
    policy: () => policyOf(actor.getSnapshot().context.lanes.get('a').getSnapshot()),
    send: (event) => settle(actor.send(event)),
    ask,
    askLane,
    open: () => ask({ type: 'lane.open', lane: 'a', rules: {} }),
    call,
    show: (more) => askLane({ type: 'ask.show', until: 'closed', waitMs: 900_000, ...more }),
    tell: (event) => settle(actor.send(toLane(event))),
    sense: (name, event) => settle(senders[name](event)),
    pass: (seconds) => settle(clock.increment(seconds * 1000)),
    overview: () => overviewOf(actor.getSnapshot()),
  };
}
