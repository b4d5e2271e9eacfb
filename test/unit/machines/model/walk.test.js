import { expect, test, vi } from 'vitest';
import { fromTransition } from 'xstate';
import { getShortestPaths, getStateNodes } from 'xstate/graph';
import { overviewOf } from '../../../../src/machines/overview.ts';
import { play, requests, unanswered } from './moves.js';
import { machines, World } from './world.js';

// Each walk tries its moves in every order, until no new state comes up. A new state or transition in any machine needs
// a move that reaches it, in moves.js and in one of these walks.

const WALKS = {
  'the browser': {
    moves: `needBrowser browserGoesOn browserFails browserFailsForGood chromeDies watcherFails connectionCloses
      connectionKeepsClosing inherit aMoment aMinute browserHasABug`,
  },
  'a named browser': { policy: { named: ['other'] }, moves: 'needNamedBrowser browserGoesOn namedBrowserHasABug' },
  'stopping and retiring': {
    start: 'openLane browserRuns call',
    moves: 'forceStop newerBuild laneGoesOn browserGoesOn browserFails aMoment aMinute',
  },
  'the lock': { start: 'openLane call', moves: 'lock unlock unlockForAWhile aMinute laneGoesOn' },
  'a lane that is closing': {
    start: 'openLane popupOpens',
    moves: 'destroy laneGoesOn popupOpens tabCloses workerReports chromeIsClosed',
  },
  'giving up': { start: 'needBrowser', moves: 'browserFailsForGood forceStop laneGoesOn' },
  'the screen': {
    policy: { idleStopMs: 10_000, maxLanes: 1 },
    moves: 'openLane personShows screenOpens screenFails personIsDone personHides seconds desktopIsFound',
  },
  "a lane's calls": {
    start: 'openLane',
    moves: `call laneGoesOn laneFails cancelFirstCall cancelLastCall tabsAreLost connectionIsLost aMinute minutes`,
  },
  "a lane's tabs and time": {
    start: 'openLane',
    moves:
      'call popupOpens popupTooMany tabCloses anHour anHourWithTheClockSetBack clockJumpsALittle clockJumpsAnHour laneFails laneHasABug',
  },
  'a dialog': { start: 'openLane call', moves: 'laneGoesOn dialogOpensAndIsAnswered' },
  'a call and a handoff': {
    start: 'openLane popupOpens call',
    moves: 'call laneGoesOn laneFails personTakesOver viewerCancels',
  },
  'an approval': {
    start: 'openLane popupOpens',
    moves: `needsApproval handoffGoesOn screenIsReady viewerConnects viewerAllows viewerDenies lastRequestGoes
      answerIsApplied answerFails connectionIsLost tabsAreLost hide`,
  },
  'a yes that is not used': {
    start: 'openLane popupOpens needsApproval handoffGoesOn viewerConnects viewerAllows',
    moves: 'call answerIsApplied minutes',
  },
  'a note, and the loss of Chrome': {
    start: 'openLane popupOpens showFirstTab handoffGoesOn',
    moves: 'viewerConnects viewerWritesNote tabsAreLost',
  },
  'a handoff': {
    start: 'openLane popupOpens showFirstTab',
    moves: `handoffGoesOn handoffFails screenIsReady screenDies wallGoes viewerConnects viewerTypes viewerCloses viewerDrops
      viewerIsDone tabCloses cancelWait seconds minutes handoffHasABug`,
  },
};

// XState warns of each event that a lane sends to its handoff after a bug has ended that.
vi.spyOn(console, 'warn').mockImplementation(() => {});

const taken = new Set();
const entered = new Set();
function inspect({ _transitions = [], snapshot }) {
  for (const transition of _transitions) taken.add(transition);
  for (const node of snapshot?._nodes ?? []) entered.add(node);
}

/** The active states, and as much else as any guard looks at. Past `tooMany`, more of the same teaches nothing. */
function describe(world) {
  const { states, lanes } = overviewOf(world.snapshot);
  const named = world.snapshot.children['browser:other']?.getSnapshot().value;
  const { context: { queue = [], tabs = [], unreported } = {}, children } = world.lane('a') ?? {};
  const { viewers = 0, waits = [], wallGone } = children?.handoff?.getSnapshot().context ?? {};
  const held = children?.confirmation?.getSnapshot().context.queue.length ?? 0;
  const active = JSON.stringify([states, named, lanes.map(({ states }) => states)]);
  const key = [active, queue.length, tabs.length, unreported?.outcome === 'cancelled', viewers, waits.length, wallGone];
  const tooMany = Math.max(queue.length, tabs.length, viewers, waits.length, held) > 2;
  return { active, key: [key, held].join(), end: world.over || tooMany || !!world.buggy };
}

test.for(Object.keys(WALKS))('in every state of %s, every request is answered or refused, once', (name) => {
  const { policy, start = '', moves } = WALKS[name];
  const words = (text) => text.split(/\s+/).filter(Boolean);
  const after = (path) => {
    try {
      const steps = [...words(start), ...path].map((move) => [move, 'a']);
      const world = play(new World({ ...policy, inspect }), steps);
      const state = describe(world);
      expect(unanswered(world)).toEqual([]);
      return { path, ...state };
    } catch (cause) {
      throw new Error(`after ${start} ${path.join(' ')}: ${cause.message}`, { cause });
    }
  };
  // A running actor cannot be copied, so a state is the moves that lead to it.
  const logic = fromTransition(({ path }, { type }) => after([...path, type]), after([]));
  const reached = getShortestPaths(logic, {
    events: words(moves).map((type) => ({ type })),
    serializeState: ({ context }) => context.key,
    stopWhen: ({ context }) => context.end,
  }).map(({ state }) => state.context);

  const distinct = new Map(reached.map(({ active, path }) => [active, path]));
  expect(distinct.size).toBeGreaterThan(2);
  for (const path of distinct.values()) for (const request in requests) after([...path, request]);
});

test('those walks have entered every state of the machines, and taken every transition', () => {
  expect(machines.map(({ id }) => id)).toEqual(
    expect.arrayContaining(['supervisor', 'browser', 'lane', 'handoff', 'confirmation']),
  );
  const nodes = machines.flatMap((machine) => [machine.root, ...getStateNodes(machine)]);
  const missed = nodes.flatMap((node) =>
    [...node.transitions.values(), node.always ?? []].flatMap((choices) =>
      choices.flatMap((transition, place) =>
        taken.has(transition) ? [] : `${node.id} on ${transition.eventType || 'always'}, choice ${place + 1}`,
      ),
    ),
  );
  expect([...nodes.filter((node) => !entered.has(node)).map(({ id }) => id), ...missed]).toEqual([]);
});
