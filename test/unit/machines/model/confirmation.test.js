import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Approvals } from '../../../../src/workers/cdp/services/policy/approvals.ts';
import { moves } from './moves.js';
import { World } from './world.js';

// The real machines and the worker's real approvals, with messages between them that may be late. The model is the list
// of the requests on which the person has pressed Allow while they were shown.

const AROUND =
  `handoffGoesOn handoffGoesOn screenIsReady screenDies handoffFails viewerConnects viewerConnects viewerCloses
  viewerDrops hide show seconds minutes call laneGoesOn`.split(/\s+/);

class Lane extends World {
  /** Each request's outcome by its address: `held`, then `sent` or `failed`. */
  outcomes = new Map();
  allowed = new Set();
  /** Every question that a viewer has shown, since a slow viewer may answer an old one. */
  seen = [];
  toWorker = [];
  toMachine = [];
  #giveUp = [];
  #delivered = new WeakSet();

  constructor() {
    super();
    for (const name of ['openLane', 'browserRuns', 'popupOpens']) moves[name](this, 'a');
    this.startWorker();
  }

  startWorker() {
    this.approvals = new Approvals();
    this.approvals.on('news', (news) => this.toMachine.push(news));
  }

  did(name, params) {
    if (name === 'drop') this.toWorker.push(() => this.approvals.decide(params.id, params.decision));
    super.did(name, params);
  }

  get shown() {
    const handoff = this.lane('a')?.children.handoff.getSnapshot();
    return handoff?.matches('awaitingClose') ? handoff.context.confirmation : undefined;
  }

  pageSends() {
    const url = `https://shop.test/${this.outcomes.size}`;
    const abandoned = new Promise((resolve) => this.#giveUp.push(resolve));
    this.outcomes.set(url, 'held');
    const held = this.approvals.hold({ kind: 'write', method: 'POST', url, details: [] }, { tab: 't1', abandoned });
    void held.then((goes) => this.outcomes.set(url, goes ? 'sent' : 'failed'));
  }

  pageGivesUp = () => this.#giveUp.pop()?.();
  agentActs = () => this.approvals.beginCall({ causesRequests: true }, 't1')();
  workerHears = () => this.toWorker.shift()?.();
  machineHears = () => this.toMachine.length > 0 && this.tell('a', this.toMachine.shift());
  allow = () => this.#press('done', this.shown);
  deny = () => this.#press('cancelled', this.shown);
  allowLate = () => this.#press('done', this.seen.at(-2));
  doneWithoutRequest = () => this.tell('a', { type: 'viewer.finished', outcome: 'done' });

  /** The bridge fails what the worker was holding. */
  workerDies() {
    this.approvals.end();
    [this.toWorker, this.toMachine] = [[], []];
    this.startWorker();
    this.tell('a', { type: 'connection.lost' });
    for (const { self } of this.effects(['decide'])) self.send({ type: 'end', status: 'error' });
  }

  async play(name) {
    if (name in this) this[name]();
    else moves[name](this, 'a');
    await null;
    for (const { self, input } of this.effects(['decide'])) {
      if (this.#delivered.has(self)) continue;
      this.#delivered.add(self);
      this.toWorker.push(() => {
        void this.approvals.decide(input.id, input.decision);
        if (self.getSnapshot().status === 'active') self.send({ type: 'end', status: 'done' });
      });
    }
    if (this.shown && this.shown !== this.seen.at(-1)) this.seen.push(this.shown);
    this.check();
  }

  #press(outcome, confirmation) {
    if (!confirmation) return;
    if (outcome === 'done' && confirmation.id === this.shown?.id) this.allowed.add(confirmation.url);
    this.tell('a', { type: 'viewer.finished', outcome, request: confirmation.id });
  }
}

const OWN = ['pageGivesUp', 'agentActs', 'deny', 'allowLate', 'doneWithoutRequest', 'workerDies'];
const PROGRESS = ['pageSends', 'machineHears', 'workerHears', 'handoffGoesOn', 'viewerConnects', 'allow'];
const move = fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...PROGRESS) }, fc.constantFrom(...OWN, ...AROUND));

test('only a request that the person allowed while it was shown is sent, and none is held for ever', async () => {
  let sentInAll = 0;
  const holds = async (names) => {
    const lane = new Lane();
    for (const name of names) await lane.play(name);
    const having = (outcome) => [...lane.outcomes].flatMap(([url, is]) => (is === outcome ? url : []));
    for (let round = 0; round < 60 && having('held').length > 0; round++)
      for (const name of ['machineHears', 'workerHears', 'handoffGoesOn', 'screenIsReady', 'aMinute'])
        await lane.play(name);
    expect(having('held')).toEqual([]);
    expect(having('sent').filter((url) => !lane.allowed.has(url))).toEqual([]);
    sentInAll += having('sent').length;
  };
  await fc.assert(fc.asyncProperty(fc.array(move, { maxLength: 80, size: 'max' }), holds), { seed: 1, numRuns: 150 });
  expect(sentInAll).toBeGreaterThan(30);
});
