import { createActor, SimulatedClock, StateMachine } from 'xstate';
import { MAIN_BROWSER } from '../../../../src/core/browser/source.ts';
import { action } from '../../../../src/machines/effect.ts';
import { overviewOf } from '../../../../src/machines/overview.ts';
import { supervisorMachine } from '../../../../src/machines/supervisor.ts';
import { simulatedDeadline } from '../../../support/simulation.js';

const worlds = new WeakMap();

/** An effect that does nothing until a move ends it. Unlike a promise, it lets a whole walk run in one turn. */
const heldEffect = (name) => ({
  getInitialSnapshot: (_, input) => ({ status: 'active', input }),
  start: ({ input }, { self, system }) => worlds.get(system).began(name, input, self),
  transition: (snapshot, { type, ...end }) => ({ ...snapshot, status: 'stopped', ...end }),
});

/** The machine and those under it, with whatever effects they name provided. */
function withEffects(machine) {
  const { actors, actions } = machine.implementations;
  const change = (all, make) => Object.fromEntries(Object.entries(all).map(([name, old]) => [name, make(name, old)]));
  const done = (name) => (args, params) => worlds.get(args.system).did(name, params);
  return machine.provide({
    actors: change(actors, (name, old) => (old instanceof StateMachine ? withEffects(old) : heldEffect(name))),
    actions: change(actions, (name, old) => (old === action() ? done(name) : old)),
  });
}

const withChildren = (machine) => [
  machine,
  ...Object.values(machine.implementations.actors)
    .filter((logic) => logic instanceof StateMachine)
    .flatMap(withChildren),
];

export const machines = withChildren(withEffects(supervisorMachine));

/** The real machines, on a simulated clock, among effects that the test controls. It throws when a rule is broken. */
export class World {
  clock = new SimulatedClock();
  /** How far the time of day has jumped. */
  jumpMs = 0;
  requests = [];
  /** The lane that each tab was opened for. */
  owners = new Map();
  /** The name of an action that is to throw, as a bug would. */
  buggy;
  broken = [];
  #effects = [];

  constructor({ inspect, named = [], ...policy } = {}) {
    const sources = new Map([[MAIN_BROWSER, 'own'], ...named.map((name) => [name, 'attach'])]);
    const now = () => this.clock.now() + this.jumpMs;
    const input = { sources, maxLanes: 3, maxTabs: 100, handoffTimeoutMs: 300_000, idleStopMs: 0, now, ...policy };
    this.actor = createActor(machines[0], { clock: this.clock, input, inspect });
    worlds.set(this.actor.system, this);
    this.actor.subscribe({ error: (error) => this.broken.push(`the supervisor failed: ${error.stack}`) });
    this.actor.start();
  }

  get snapshot() {
    return this.actor.getSnapshot();
  }

  get over() {
    return this.snapshot.status !== 'active';
  }

  lane(id) {
    return this.snapshot.context.lanes.get(id)?.getSnapshot();
  }

  send(event) {
    if (!this.over) this.actor.send(event);
  }

  tell(lane, event) {
    this.send({ type: 'lane.send', lane, event });
  }

  /** Sends a request to the supervisor, or through it to a lane. */
  ask(event, lane) {
    if (this.over) return;
    const request = { type: event.type, lane, answers: [], whileRunning: this.snapshot.matches('running') };
    const settle = (value) => request.answers.push(value ?? true);
    request.reply = { answer: settle, refuse: settle };
    this.requests.push(request);
    const expire = () => this.tell(lane, { type: 'deadline.passed', reply: request.reply });
    const deadline = event.type === 'ask.call' ? simulatedDeadline(this.clock, expire) : undefined;
    deadline?.restart(100);
    if (lane) this.tell(lane, { ...event, deadline, reply: request.reply });
    else this.send({ browser: MAIN_BROWSER, ...event, reply: request.reply });
  }

  open(type, lane) {
    const isOpen = (request) => request.answers.length === 0 && !request.abandoned;
    return this.requests.filter(
      (request) => isOpen(request) && (!type || (request.type === type && request.lane === lane)),
    );
  }

  openTab(lane, more) {
    const tab = `t${this.owners.size + 1}`;
    this.owners.set(tab, lane);
    this.tell(lane, { type: 'tab.opened', tab, popup: false, total: 0, ...more });
    return tab;
  }

  /** The effects that are under way, each `{name, input, self}`. */
  effects(names) {
    this.#effects = this.#effects.filter(({ self }) => self.getSnapshot().status === 'active');
    const wanted = ({ name, self }) => names.includes(name) && self._parent.getSnapshot().status === 'active';
    return this.#effects.filter(wanted);
  }

  began(name, input, self) {
    this.#effects.push({ name, input, self });
    this.#checkTabs(name, input);
  }

  did(name, params) {
    if (name === this.buggy) throw new Error('a bug');
    this.#checkTabs(name, params?.work ?? params);
    for (const reply of params?.replies ?? [params?.reply]) reply?.answer();
  }

  /** What must hold between any two moves. */
  check() {
    const { supervisor, onScreen, claims, lanes, states } = overviewOf(this.snapshot);
    const rule = (holds, what) => holds || this.broken.push(what);
    const tabs = lanes.flatMap(({ tabs }) => tabs);
    rule(new Set(tabs).size === tabs.length, 'a tab has two owners');
    for (const { lane, tabs } of lanes) this.#checkTabs('a lane', { lane, tabs });
    for (const { type, answers } of this.requests) rule(answers.length <= 1, `${type} was answered twice`);
    if (supervisor === 'running') {
      const isOpen = ({ handoff }) => ['shown', 'awaitingClose'].includes(handoff.state);
      const due = lanes.filter(isOpen).length + Number(!states.includes('supervisor.running.person.away'));
      rule(this.buggy || claims === due, `there are ${claims} claims for ${due} claimants`);
      rule(onScreen === claims > 0, 'the screen does not follow the claims');
    }
    for (const { why } of this.snapshot.context.ended.values()) rule(this.buggy || !why.includes('failed'), why);
    if (this.broken.length > 0) throw new Error(this.broken.join('\n'));
  }

  #checkTabs(name, { lane, tab, current, tabs = [] } = {}) {
    for (const each of [tab, current, ...tabs]) {
      if (each && this.owners.get(each) !== lane) this.broken.push(`${name} in ${lane} was given ${each}`);
    }
  }
}
