import fc from 'fast-check';
import { expect, test } from 'vitest';
import { moves, play, unanswered } from './moves.js';
import { World } from './world.js';

const LANES = ['a', 'b', 'c'];
/** After one of these, little else can happen. */
const ENDINGS = ['stop', 'forceStop', 'newerBuild', 'destroy', 'anHour', 'clockJumpsAnHour'];
const PROGRESS = ['call', 'laneGoesOn', 'laneGoesOn', 'handoffGoesOn', 'browserGoesOn', 'show', 'viewerConnects'];
const usual = Object.keys(moves).filter((name) => !ENDINGS.includes(name) && !/Bug|Named|inherit/.test(name));

const move = fc.oneof(
  { weight: 30, arbitrary: fc.constantFrom(...usual) },
  { weight: 20, arbitrary: fc.constantFrom(...PROGRESS) },
  { weight: 1, arbitrary: fc.constantFrom(...ENDINGS) },
);
const steps = fc.array(fc.tuple(move, fc.constantFrom(...LANES)), { maxLength: 120, size: 'max' });

test('however calls, expiries, handoffs and crashes interleave, tabs, claims and answers stay right', () => {
  const holds = (steps) => {
    const world = play(new World(), [...LANES.map((lane) => ['openLane', lane]), ['browserRuns'], ...steps]);
    expect(unanswered(world)).toEqual([]);
  };
  fc.assert(fc.property(steps, holds), { seed: 1, numRuns: 150 });
});
