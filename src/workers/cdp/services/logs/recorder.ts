import { type LaneId, ORPHAN } from '../../../../core/tabs.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Connection } from '../../connection/connection.ts';
import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import { ConsoleCollector } from '../console/console-collector.ts';
import { enableNetwork } from '../network/enable-network.ts';
import { LaneLogs } from './lane-logs.ts';

const KEPT_PAUSES = 100;

/**
 * Records each lane's requests and console from before its tabs run anything. Tabs that a person opened are not
 * recorded. Nor is a service worker: it serves every lane, and never goes to sleep while a session is attached to it.
 */
export class Recorder {
  readonly #connection: Connection;
  readonly #lanes = new Map<LaneId, LaneLogs>();
  readonly #ears = new WeakMap<Tab, Map<Session, ConsoleCollector>>();
  /** When the person has had which lane. Those that are over matter for errors that Chrome tells of late. */
  #pauses: { reason: string; lane: LaneId; from: number; to?: number }[] = [];
  readonly #ignored = new WeakSet<Tab>();

  constructor(connection: Connection, tabs: Tabs) {
    this.#connection = connection;
    tabs.on('opened', (tab) => {
      if (tab.lane === ORPHAN) return;
      this.#ears.set(tab, new Map());
      this.#follow(tab, tab.session);
    });
  }

  of(lane: LaneId): LaneLogs {
    const recorder = this.#lanes.get(lane) ?? new LaneLogs();
    this.#lanes.set(lane, recorder);
    return recorder;
  }

  forget(lane: LaneId): void {
    this.#lanes.delete(lane);
  }

  pause(reason: string, lane: LaneId): void {
    const over = this.#pauses.filter(({ to }) => to).slice(-KEPT_PAUSES);
    this.#pauses = [...over, ...this.#pauses.filter(({ to }) => !to), { reason, lane, from: Date.now() }];
  }

  resume(reason: string): void {
    for (const pause of this.#pauses) if (pause.reason === reason) pause.to ??= Date.now();
  }

  /** For a tab that Pillion opens for its own ends. */
  ignore(tab: Tab): void {
    this.#ignored.add(tab);
  }

  /** Leaves `Runtime` on in the tab's own session. */
  listenClosely(tab: Tab): void {
    const ear = this.#ears.get(tab)?.get(tab.session);
    if (ear) ear.listenClosely();
    else tab.session.send('Runtime.enable').catch(alreadyGone);
  }

  async fillInConsole(tab: Tab): Promise<void> {
    await Promise.all([...(this.#ears.get(tab)?.values() ?? [])].map((ear) => ear.fillIn()));
  }

  #follow(tab: Tab, session: Session, from?: 'frame' | 'worker', shared = false): void {
    const recorder = this.of(tab.lane);
    // A shared worker may be doing the person's errand for another lane.
    const withPerson = (at = Number.POSITIVE_INFINITY) =>
      this.#pauses.some(({ lane, from, to = at }) => (shared || lane === tab.lane) && from <= at && at <= to);
    const source = {
      tab,
      session,
      from,
      shared,
      recording: (at?: number) => !this.#ignored.has(tab) && !withPerson(at),
    };
    recorder.traffic.follow(source);
    enableNetwork(source);
    this.#ears.get(tab)?.set(session, new ConsoleCollector(source, recorder.messages, recorder.traffic));
    session.once('gone', () => this.#ears.get(tab)?.delete(session));

    session.on(
      'Page.frameNavigated',
      ({ frame }) => frame.id === tab.targetId && recorder.noteOrigin(frame.securityOrigin),
    );
    session.on('child', (child, { type }) => {
      this.#follow(tab, child, type === 'iframe' ? 'frame' : 'worker', shared);
      if (type !== 'iframe') child.send('Runtime.runIfWaitingForDebugger').catch(alreadyGone);
    });
    // A worker's script has no loader, and its request has the worker's own id.
    session.on('Network.requestWillBeSent', ({ requestId, loaderId, type, redirectResponse }) => {
      if (type === 'Script' && !loaderId && !redirectResponse && !requestId.includes('.'))
        this.#followShared(tab, requestId).catch(alreadyGone);
    });
    if (from !== 'worker') return;
    const nested = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: [{ type: 'worker' }] };
    session.send('Target.setAutoAttach', nested).catch(alreadyGone);
  }

  /** Chrome attaches a tab's session to no shared worker, and the browser's to everyone's. */
  async #followShared(tab: Tab, targetId: string): Promise<void> {
    const { root } = this.#connection;
    if ((await root.send('Target.getTargetInfo', { targetId })).targetInfo.type !== 'shared_worker') return;
    const session = await this.#connection.attach(targetId);
    this.#follow(tab, session, 'worker', true);
    await tab.closed;
    await this.#connection.detach(session);
  }
}
