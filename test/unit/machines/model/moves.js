import { fault, PillionError } from '../../../../src/core/fault.ts';

// All that can happen to the machines. A move is `(world, lane) => void`, and does nothing where it makes no sense.

const passing = fault('BROWSER_LOST', 'it went', 'call again');
const lasting = fault('CHROME_NOT_FOUND', 'there is none', 'install it');
const display = { kind: 'headless' };
const link = { token: 'token' };
const script = { kind: 'script', tool: 'script', timeoutSeconds: 50, traits: { mutates: 'script' }, policy: {} };
const asked = { kind: 'submit', url: 'https://shop.example/', details: [] };
const heldIn = (world, lane) => world.lane(lane)?.children.confirmation?.getSnapshot().context.queue ?? [];
const aboutHeld = (place, eventFor) => (world, lane) => {
  const held = heldIn(world, lane).at(place);
  if (held) world.tell(lane, eventFor(held.confirmation.id));
};
const show = { type: 'ask.show', until: 'closed', waitMs: 900_000 };

const ownTab = (world, { lane, tab }) => tab ?? world.openTab(lane);
/** Each machine's tasks, with what they give when they succeed. */
const TASKS = {
  browser: {
    startDisplay: () => display,
    launchChrome: () => ({ pid: 2 }),
    connect() {},
    reconnect() {},
    closeChrome() {},
    stopDisplay() {},
  },
  lane: {
    prepareCall: ownTab,
    runCall: () => ({ json: '1', logs: [] }),
    interruptCall: () => ({ fault: passing, logs: [] }),
    inspectTab: () => ({ notices: [] }),
    endLane() {},
  },
  handoff: { prepare: (world, input) => ({ tab: ownTab(world, input), link }) },
  confirmation: { decide() {} },
  supervisor: { showPerson: () => link },
};

const mine = (world, names, lane) =>
  world.effects(names).filter(({ input }) => !lane || [lane, 'orphan', undefined].includes(input?.lane));
const succeed = (machine) => (world, lane) => {
  for (const { name, input, self } of mine(world, Object.keys(TASKS[machine]), lane))
    self.send({ type: 'end', status: 'done', output: TASKS[machine][name](world, input) });
};
const failIn = (names, cause) => (world, lane) => {
  for (const { self } of mine(world, names, lane))
    self.send({ type: 'end', status: 'error', error: new PillionError(cause) });
};
const fail = (machine, cause = passing) => failIn(Object.keys(TASKS[machine]), cause);
const sense = (name, event) => (world, lane) => {
  for (const { self } of mine(world, [name], lane)) self._parent.send(event);
};
const tell = (event) => (world, lane) => world.tell(lane, event);
const ask = (event) => (world) => world.ask(event);
const askLane = (event) => (world, lane) => world.ask(event, lane);
const askOrphan = (event) => (world) => world.ask(event, 'orphan');
const pass = (seconds) => (world) => world.clock.increment(seconds * 1000);
const cancel = (type, place) => (world, lane) => {
  const request = world.open(type, lane).at(place);
  if (!request) return;
  request.abandoned = true;
  world.tell(lane, { type: 'cancel', reply: request.reply, cause: passing });
};
/** Those who wait on an actor that a bug has ended are left to their own deadlines. */
const withBug = (name, move) => (world, lane) => {
  world.buggy = name;
  for (const request of world.open()) request.abandoned ||= request.type !== 'ask.call';
  move(world, lane);
};
const breakBrowser = (id) =>
  withBug('browser', (world) => {
    const reply = { answer: () => JSON.parse('a bug') };
    const actor = world.snapshot.children[id];
    if (!world.over && actor?.getSnapshot().matches('running')) actor.send({ type: 'browser.need', reply });
  });

/** Everything that expects an answer. */
export const requests = {
  openLane(world, lane) {
    if (!world.lane(lane) && !world.snapshot.context.ended.has(lane)) world.ask({ type: 'lane.open', lane, rules: {} });
  },
  openAnother: (world) => requests.openLane(world, `another${world.requests.length}`),
  needBrowser: ask({ type: 'browser.need' }),
  probeBrowser: ask({ type: 'browser.probe' }),
  status: ask({ type: 'status' }),
  openScreen: ask({ type: 'screen.open', request: {} }),
  personWatches: ask({ type: 'person.watch' }),
  personShows: ask({ type: 'person.show' }),
  personHides: ask({ type: 'person.hide', force: false }),
  personHidesAll: ask({ type: 'person.hide', force: true }),
  stop: ask({ type: 'stop', force: false, why: 'asked' }),
  forceStop: ask({ type: 'stop', force: true, why: 'forced' }),
  hide: (world, lane) => world.ask({ type: 'lane.hide', lane }),
  call: askLane({ type: 'ask.call', call: script }),
  callInFirstTab: askLane({ type: 'ask.call', call: { ...script, tab: 't1' } }),
  answerDialog: askLane({ type: 'ask.call', call: { ...script, traits: { answersDialog: true } } }),
  setTtl: askLane({ type: 'ask.setTtl', minutes: 30 }),
  listTabs: askLane({ type: 'ask.listTabs' }),
  closeTabs: askLane({ type: 'ask.closeTabs', tabs: ['t1', 't2'] }),
  destroy: askLane({ type: 'ask.destroy' }),
  show: askLane(show),
  showFirstTab: askLane({ ...show, tab: 't1', waitMs: 1000, until: 'unblocked' }),
  showOrphan: askOrphan(show),
  setOrphanTtl: askOrphan({ type: 'ask.setTtl', minutes: 1 }),
  destroyOrphan: askOrphan({ type: 'ask.destroy' }),
};

export const moves = {
  ...requests,
  aMoment: pass(1),
  seconds: pass(10),
  aMinute: pass(60),
  minutes: pass(300),
  anHour: pass(3600),
  anHourWithTheClockSetBack(world) {
    world.jumpMs -= 3_600_000;
    moves.anHour(world);
  },
  clockJumpsALittle: (world) => world.send({ type: 'clock.jumped' }),
  clockJumpsAnHour(world) {
    world.jumpMs += 3_600_000;
    world.send({ type: 'clock.jumped' });
  },

  browserGoesOn: succeed('browser'),
  browserFails: fail('browser'),
  browserFailsForGood: fail('browser', lasting),
  browserRuns(world) {
    requests.needBrowser(world);
    for (let step = 0; step < 3; step++) moves.browserGoesOn(world);
  },
  chromeDies: sense('watchForLoss', { type: 'lost', cause: passing }),
  watcherFails: failIn(['watchForLoss'], passing),
  connectionCloses: sense('watchForLoss', { type: 'disconnected' }),
  connectionKeepsClosing(world) {
    for (let time = 0; time < 12 && world.effects(['watchForLoss']).length > 0; time++) {
      moves.connectionCloses(world);
      if (world.effects(['reconnect']).length > 0) moves.browserGoesOn(world);
    }
  },
  inherit(world) {
    if (world.requests.length === 0)
      world.send({ type: 'inherit', lanes: [], ended: [], survivors: { display, chrome: { pid: 2 } } });
  },
  chromeIsClosed: (world) => world.send({ type: 'chrome.closed', browser: 'default' }),
  needNamedBrowser: ask({ type: 'browser.need', browser: 'other' }),

  laneGoesOn: succeed('lane'),
  laneFails: fail('lane'),
  cancelFirstCall: cancel('ask.call', 0),
  cancelLastCall: cancel('ask.call', -1),
  popupOpens: (world, lane) => world.openTab(lane, { popup: true }),
  popupTooMany: (world, lane) => world.openTab(lane, { popup: true, total: 100 }),
  tabCloses(world, lane) {
    const [tab] = world.lane(lane)?.context.tabs ?? [];
    if (tab) world.tell(lane, { type: 'tab.closed', tab });
  },
  dialogOpensAndIsAnswered(world, lane) {
    const [tab] = world.lane(lane)?.context.tabs ?? [];
    if (tab) world.tell(lane, { type: 'dialog.changed', tab, open: true });
    requests.answerDialog(world, lane);
  },
  tabsAreLost: tell({ type: 'tabs.lost' }),
  connectionIsLost: tell({ type: 'connection.lost' }),
  workerReports(world, lane) {
    world.tell(lane, { type: 'resources.changed', resources: { lastRef: 1000 } });
    world.tell(lane, { type: 'step.done', lane, index: 0, step: { do: 'wait' } });
    world.tell(lane, { type: 'aside.ended', started: {} });
  },

  lock: (world) => world.send({ type: 'lock.changed', lockedFrom: 0 }),
  unlock: (world) => world.send({ type: 'lock.changed' }),
  unlockForAWhile: (world) => world.send({ type: 'lock.changed', lockedFrom: world.snapshot.context.now() + 30_000 }),

  needsApproval(world, lane) {
    const [tab] = world.lane(lane)?.context.tabs ?? [];
    const confirmation = { ...asked, id: crypto.randomUUID() };
    if (tab) world.tell(lane, { type: 'request.held', tab, confirmation });
  },
  viewerAllows: aboutHeld(0, (request) => ({ type: 'viewer.finished', outcome: 'done', request })),
  viewerDenies: aboutHeld(0, (request) => ({ type: 'viewer.finished', outcome: 'cancelled', request })),
  lastRequestGoes: aboutHeld(-1, (id) => ({ type: 'request.gone', id })),
  answerIsApplied: succeed('confirmation'),
  answerFails: fail('confirmation'),
  handoffGoesOn: succeed('handoff'),
  handoffFails: fail('handoff'),
  cancelWait: cancel('ask.show', 0),
  screenIsReady: sense('presentScreen', { type: 'screen.ready' }),
  screenDies: sense('presentScreen', { type: 'screen.dead', cause: passing }),
  wallGoes: sense('watchWall', { type: 'wall', gone: true }),
  viewerConnects: tell({ type: 'viewer.connected' }),
  viewerTypes: tell({ type: 'viewer.input' }),
  viewerWritesNote: tell({ type: 'viewer.note', note: 'so far', writing: true }),
  viewerCloses: tell({ type: 'viewer.left', closed: true }),
  viewerDrops: tell({ type: 'viewer.left', closed: false }),
  viewerIsDone: tell({ type: 'viewer.finished', outcome: 'done' }),
  viewerCancels: tell({ type: 'viewer.finished', outcome: 'cancelled', note: 'no' }),
  personTakesOver(world, lane) {
    for (const name of ['show', 'handoffGoesOn', 'viewerConnects', 'cancelWait']) moves[name](world, lane);
  },

  screenOpens: succeed('supervisor'),
  screenFails: fail('supervisor'),
  personIsDone: (world) => world.send({ type: 'person.done' }),
  desktopIsFound: (world) => world.send({ type: 'desktop.found', desktop: {} }),
  newerBuild: (world) => world.send({ type: 'retire' }),

  laneHasABug: withBug('listTabs', (world, lane) => world.tell(lane, { type: 'ask.listTabs', reply: { refuse() {} } })),
  handoffHasABug: withBug('dismiss', tell({ type: 'withdraw' })),
  browserHasABug: breakBrowser('browser'),
  namedBrowserHasABug: breakBrowser('browser:other'),
};

/** Plays the moves, each `[name, lane]`, checking the rules after each. */
export function play(world, steps) {
  for (const [name, lane] of steps) {
    moves[name](world, lane);
    world.check();
  }
  return world;
}

/** Lets all work succeed and all time pass. Gives the requests that have still had no answer. */
export function unanswered(world) {
  const work = ['browserGoesOn', 'laneGoesOn', 'handoffGoesOn', 'answerIsApplied', 'screenIsReady', 'screenOpens'];
  for (let round = 1; round <= 200 && world.open().length > 0 && !world.over; round++) {
    for (const name of round % 8 ? work : [round < 32 ? 'aMoment' : 'anHour']) moves[name](world);
  }
  world.check();
  // What was still waiting when the process ended is failed by the relay, when the socket closes.
  const waits = ['ask.call', 'ask.show', 'ask.destroy', 'browser.need'];
  const cutOff = ({ type, whileRunning }) =>
    world.over && waits.includes(type) && (whileRunning || type === 'browser.need');
  return world
    .open()
    .filter((request) => !cutOff(request))
    .map(({ type }) => type);
}
