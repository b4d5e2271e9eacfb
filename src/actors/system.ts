import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { type Actor, createActor, toPromise } from 'xstate';
import type { DisplayFacts } from '../core/browser-facts.ts';
import { faultOf } from '../core/fault.ts';
import type { Reply } from '../core/reply.ts';
import type { Settings } from '../core/settings.ts';
import type { LaneEvent, LaneRequest } from '../machines/lane-context.ts';
import { type Overview, overviewOf } from '../machines/overview.ts';
import type { supervisorMachine } from '../machines/supervisor.ts';
import type { SupervisorEvent } from '../machines/supervisor-setup.ts';
import { type AskOptions, ask } from './ask.ts';
import { Cdp } from './cdp.ts';
import { Chrome } from './chrome.ts';
import { chooseDisplay } from './display/choose.ts';
import { Display } from './display/display.ts';
import type { Screen } from './display/screen.ts';
import { supervisorIn } from './effects/supervisor.ts';
import { Ledger } from './ledger.ts';
import type { Paths } from './paths.ts';
import { Presenter } from './presenter.ts';
import { Scripts } from './scripts.ts';
import { load, save } from './store.ts';

const BROWSER_DEADLINE_MS = 120_000;

/** The running actors, as the MCP server, the viewer and the CLI reach them. Emits `change` after any transition. */
export class System extends EventEmitter<{ change: [] }> {
  readonly paths: Paths;
  readonly settings: Settings;
  readonly cdp = new Cdp();
  readonly presenter: Presenter;
  readonly screen: Screen;
  /** Admits `pillion watch` to the statecharts, for as long as this supervisor runs. */
  readonly watchToken = randomBytes(24).toString('base64url');
  readonly lastStop?: { why: string; at: string };
  /** Settles when the supervisor has stopped, and all that it started is gone. */
  readonly stopped: Promise<void>;
  readonly #actor: Actor<typeof supervisorMachine>;

  constructor(paths: Paths, settings: Settings, viewerUrl: (token: string) => Promise<string>) {
    super();
    this.setMaxListeners(0);
    this.paths = paths;
    this.settings = settings;
    this.presenter = new Presenter({ paths, settings, viewerUrl });
    const last = load(paths, 'last-stop.json');
    this.lastStop = last && { why: last.why, at: last.at };

    const { cdp, presenter } = this;
    const ledger = new Ledger(paths);
    const chrome = new Chrome({ paths, settings, ledger, cdp });
    const display = new Display({ paths, settings, ledger });
    this.screen = display.screen;
    const needBrowser = (signal: AbortSignal) =>
      this.ask<DisplayFacts>((reply) => ({ type: 'browser.need', reply }), { deadlineMs: BROWSER_DEADLINE_MS, signal });
    const logic = supervisorIn({
      paths,
      settings,
      cdp,
      chrome,
      display,
      presenter,
      needBrowser,
      scripts: new Scripts(cdp, paths),
    });
    this.#actor = createActor(logic, {
      input: {
        maxLanes: settings.PILLION_MAX_LANES,
        maxTabs: settings.PILLION_MAX_TABS,
        handoffTimeoutMs: settings.PILLION_HANDOFF_TIMEOUT * 1000,
        idleStopMs: settings.PILLION_IDLE_STOP * 1000,
      },
      // Listeners must not run, and perhaps throw, in the middle of a transition.
      inspect: ({ type }) =>
        type === '@xstate.snapshot' && this.listenerCount('change') > 0 && queueMicrotask(() => this.emit('change')),
    });
    cdp.on('news', (news) => 'tab' in news && this.tellLane(news.lane, news));

    this.stopped = toPromise(this.#actor.start())
      .then(
        () => this.#actor.getSnapshot().context.why ?? 'unknown',
        (error) => `a fault: ${faultOf(error).what}`,
      )
      .then(async (why) => {
        // The machine has done this already, unless it failed or found a killed supervisor's leftovers.
        await Promise.all([presenter.dismissAll(), chrome.close().finally(() => display.stop())]);
        save(paths, 'last-stop.json', { version: 1, why, at: new Date().toISOString() });
      });
  }

  send(event: SupervisorEvent): void {
    this.#actor.send(event);
  }

  tellLane(lane: string, event: LaneEvent): void {
    this.send({ type: 'lane.send', lane, event });
  }

  ask<Value>(event: (reply: Reply<Value>) => SupervisorEvent, options: AskOptions): Promise<Value> {
    return ask((reply) => this.send(event(reply)), options);
  }

  askLane<Value>(lane: string, request: (reply: Reply<Value>) => LaneRequest, options: AskOptions): Promise<Value> {
    const abandon = (reply: unknown) => this.tellLane(lane, { type: 'cancel', reply });
    return ask((reply) => this.tellLane(lane, request(reply)), { ...options, abandon });
  }

  overview(): Overview {
    return overviewOf(this.#actor.getSnapshot());
  }

  /** The display that is running, or the one that would be chosen. */
  display(): DisplayFacts {
    return this.overview().display ?? chooseDisplay(this.settings.PILLION_DISPLAY);
  }
}
