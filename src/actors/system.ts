import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { type Actor, createActor, type InspectionEvent, toPromise } from 'xstate';
import { awakeNow } from '../core/awake.ts';
import type { DisplayFacts } from '../core/browser/facts.ts';
import type { CdpEvent } from '../core/cdp-api.ts';
import { dropOldest } from '../core/drop-oldest.ts';
import { type Fault, faultOf } from '../core/fault.ts';
import type { Rules } from '../core/guards/rules.ts';
import type { Reply } from '../core/reply.ts';
import type { Settings, Variables } from '../core/settings.ts';
import type { LaneId } from '../core/tabs.ts';
import type { LaneEvent, LaneRequest } from '../machines/lane-context.ts';
import { type Overview, overviewOf } from '../machines/overview.ts';
import type { supervisorMachine } from '../machines/supervisor.ts';
import type { SupervisorEvent } from '../machines/supervisor-context.ts';
import { type AskOptions, ask } from './ask.ts';
import { awakeClock } from './awake-clock.ts';
import { displayOf } from './borrowed/locate.ts';
import type { Cdp } from './cdp.ts';
import { chooseDisplay } from './display/choose.ts';
import type { VncOutlet } from './display/vnc-outlet.ts';
import { createServices, type Services } from './effects/services.ts';
import { supervisorIn } from './effects/supervisor.ts';
import type { Heartbeat } from './heartbeat.ts';
import type { Paths } from './paths.ts';
import type { Presenter } from './presenter.ts';
import { RecentSteps } from './recent-steps.ts';
import { LaneRegistry } from './records/lane-registry.ts';
import { Lock } from './records/read-only-lock.ts';
import { openRecords, type Records } from './records/records.ts';
import type { Secrets } from './secrets/secrets.ts';

const BROWSER_DEADLINE_MS = 120_000;
/** A change that no reply reports is written within this time. */
const KEEP_MS = 50;
const JUMP_MS = 1000;
const REMEMBERED_OWNERS = 1000;

/** The running actors, as the MCP server, the viewer and the CLI reach them. Emits `change` after any transition. */
export class System extends EventEmitter<{ change: []; seen: [InspectionEvent]; news: [CdpEvent] }> {
  readonly paths: Paths;
  readonly settings: Settings;
  readonly presenter: Presenter;
  readonly screen: VncOutlet;
  readonly heartbeat: Heartbeat;
  readonly secrets: Secrets;
  readonly lock: Lock;
  readonly recentSteps = new RecentSteps();
  /** Admits `pillion watch` to the control room, for as long as this supervisor runs. */
  readonly watchToken = randomBytes(24).toString('base64url');
  readonly lastStop?: { why: string; at: string };
  /** Gives the reason, when the supervisor has stopped and all that it started is gone, or has left that to a newer one. */
  readonly stopped: Promise<string>;
  readonly #actor: Actor<typeof supervisorMachine>;
  readonly #services: Services;
  readonly #records: Records;
  readonly #registry: LaneRegistry;
  /** The tenants of the latest lanes: only its own is told why one ended. */
  readonly #owners = new Map<LaneId, string>();
  #keeping?: ReturnType<typeof setTimeout>;
  #clockOffset = Date.now() - awakeNow();

  constructor(paths: Paths, variables: Variables, viewerUrl: (token: string) => Promise<string>) {
    super();
    this.setMaxListeners(0);
    this.#records = openRecords(paths, variables);
    const { store, log, settings, lastStop, inheritance } = this.#records;
    const services = createServices(this.#records, viewerUrl, {
      needBrowser: (browser, signal) =>
        ask((reply) => this.send({ type: 'browser.need', browser, reply }), {
          deadlineMs: BROWSER_DEADLINE_MS,
          signal,
        }),
      browserOf: (lane) => this.#actor.getSnapshot().context.lanes.get(lane)?.getSnapshot().context.browser,
    });
    this.#services = services;
    this.paths = paths;
    this.settings = settings;
    this.lastStop = lastStop;
    this.presenter = services.presenter;
    this.screen = services.display.screen;
    this.heartbeat = services.heartbeat;
    this.secrets = services.secrets;
    this.#registry = new LaneRegistry(store, services);

    this.#actor = createActor(supervisorIn(services), {
      input: {
        backends: settings.PILLION_BROWSERS.map(([name]) => name),
        maxLanes: settings.PILLION_MAX_LANES,
        maxTabs: settings.PILLION_MAX_TABS,
        handoffTimeoutMs: settings.PILLION_HANDOFF_TIMEOUT * 1000,
        idleStopMs: settings.PILLION_IDLE_STOP * 1000,
        now: () => Date.now(),
      },
      clock: awakeClock,
      inspect: (seen) => this.#inspect(seen),
    });
    for (const { cdp } of services.all.values())
      cdp.on('news', (news) => ('tab' in news ? this.tellLane(news.lane, news) : this.emit('news', news)));
    // What a script left running would go on past the lock.
    this.lock = new Lock(paths).on('closed', () => {
      for (const lane of this.#actor.getSnapshot().context.lanes.keys()) void services.of(lane).scripts.end(lane);
    });
    this.heartbeat.on('beat', () => {
      this.checkClock();
      this.keepLanes();
      log.trimOutputs();
    });

    this.stopped = toPromise(this.#actor.start())
      .then(
        () => this.#actor.getSnapshot().context.why ?? 'unknown',
        (error) => `a fault: ${faultOf(error).what}`,
      )
      .then((why) => this.#end(services, why).then(() => why));
    this.send({ type: 'inherit', ...inheritance });
  }

  get running(): boolean {
    return this.#actor.getSnapshot().matches('running');
  }

  get warnings(): Fault[] {
    return this.#records.store.warnings;
  }

  /** The worker of the browser that holds a lane, or else of the main browser. */
  cdpOf(lane: LaneId | undefined): Cdp {
    return this.#services.of(lane).cdp;
  }

  /** What a lane was opened under, if there is such a lane. */
  rulesOf(lane: LaneId): Rules | undefined {
    return this.#actor.getSnapshot().context.lanes.get(lane)?.getSnapshot().context.rules;
  }

  ownerOf(lane: LaneId): string | undefined {
    return this.rulesOf(lane)?.tenant?.id ?? this.#owners.get(lane);
  }

  noteOwner(lane: LaneId, tenant: string): void {
    dropOldest(this.#owners.set(lane, tenant), REMEMBERED_OWNERS);
  }

  async countWedged(lanes?: LaneId[]): Promise<number> {
    const reached = [...this.#services.all.values()].filter(({ cdp }) => cdp.connected);
    const counts = await Promise.all(reached.map(({ cdp }) => cdp.call('countWedged', lanes).catch(() => 0)));
    return counts.reduce((sum, count) => sum + count, 0);
  }

  send(event: SupervisorEvent): void {
    this.#actor.send(event);
  }

  tellLane(lane: string, event: LaneEvent): void {
    this.send({ type: 'lane.send', lane, event });
  }

  /** What an answer reports is on disk before the caller hears of it. */
  ask<Value>(event: (reply: Reply<Value>) => SupervisorEvent, options: AskOptions): Promise<Value> {
    this.checkClock();
    return ask<Value>((reply) => this.send(event(reply)), options).finally(() =>
      // Every call renews its lane by a little, which no answer reports.
      this.#registry.keep(this.#actor.getSnapshot(), true),
    );
  }

  askLane<Value>(lane: string, request: (reply: Reply<Value>) => LaneRequest, options: AskOptions): Promise<Value> {
    const abandon = (reply: unknown) => this.tellLane(lane, { type: 'cancel', reply });
    return this.ask((reply) => ({ type: 'lane.send', lane, event: request(reply) }), { ...options, abandon });
  }

  /** Lanes expire by the time of day, which their timers do not follow through sleep or a change of the clock. */
  checkClock(): void {
    const offset = Date.now() - awakeNow();
    if (Math.abs(offset - this.#clockOffset) < JUMP_MS) return;
    this.#clockOffset = offset;
    this.send({ type: 'clock.jumped' });
  }

  /** Gives the reason if the lanes cannot be written down. */
  keepLanes(): Fault | undefined {
    clearTimeout(this.#keeping);
    this.#keeping = undefined;
    return this.#registry.keep(this.#actor.getSnapshot());
  }

  overview(): Overview {
    return overviewOf(this.#actor.getSnapshot());
  }

  /** The display that is running, or the one that would be chosen. */
  display(): DisplayFacts {
    const { PILLION_BROWSER: source, PILLION_DISPLAY: wanted } = this.settings;
    return this.overview().display ?? (source === 'own' ? chooseDisplay(wanted) : displayOf(source));
  }

  #inspect(seen: InspectionEvent): void {
    this.#records.log.noteTransition(seen);
    this.recentSteps.note(seen);
    this.emit('seen', seen);
    if (seen.type !== '@xstate.snapshot') return;
    this.#keeping ??= setTimeout(() => this.keepLanes(), KEEP_MS).unref();
    // Listeners must not run, and perhaps throw, in the middle of a transition.
    if (this.listenerCount('change') > 0) queueMicrotask(() => this.emit('change'));
  }

  async #end({ presenter, chrome, display }: Services, why: string): Promise<void> {
    const { store, log } = this.#records;
    const retired = this.#actor.getSnapshot().matches('retired');
    this.keepLanes();
    // The machine has closed these already, unless it failed or found a killed supervisor's leftovers.
    await Promise.all([presenter.dismissAll(), retired || chrome.close().finally(() => display.stop())]);
    if (!retired) store.keep('last-stop.json', { version: 1, why, at: new Date().toISOString() });
    await log.close();
  }
}
