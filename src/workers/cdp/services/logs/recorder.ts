import { type LaneId, ORPHAN } from '../../../../core/tabs.ts';
import { withTimeout } from '../../../../core/time.ts';
import { ignoreClosed, ignoreInterrupted } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { Frame } from '../../targets/frames.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import { ConsoleCollector } from '../console/console-collector.ts';
import { enableNetwork } from '../network/bodies.ts';
import { LaneLogs } from './lane-logs.ts';

const MAX_ENDED_PAUSES = 100;
/** A script's typing is delayed for this long at most, while the password fields are read. */
const READ_PASSWORDS_MS = 1000;

/**
 * Records each lane's requests and console, from before its tabs run anything. Tabs that a person opened are not
 * recorded. Nor is a service worker: it serves every lane, and never goes to sleep while a session is attached to it.
 */
export class Recorder {
  readonly #lanes = new Map<LaneId, LaneLogs>();
  readonly #collectors = new WeakMap<Tab, Map<Session, ConsoleCollector>>();
  /** When the person has had which lane. Pauses that have ended are kept, because Chrome reports some errors late. */
  #pauses: { reason: string; lane: LaneId; from: number; to?: number }[] = [];
  readonly #runtimeOn = new WeakSet<Tab>();

  constructor(tabs: Tabs) {
    tabs.on('opened', (tab) => tab.lane === ORPHAN || this.#follow(tab));
  }

  of(lane: LaneId): LaneLogs {
    const logs = this.#lanes.get(lane) ?? new LaneLogs();
    this.#lanes.set(lane, logs);
    return logs;
  }

  forget(lane: LaneId): void {
    this.#lanes.delete(lane);
  }

  pause(reason: string, lane: LaneId): void {
    if (this.#pauses.some((pause) => pause.reason === reason && pause.lane === lane && !pause.to)) return;
    const ended = this.#pauses.filter(({ to }) => to).slice(-MAX_ENDED_PAUSES);
    this.#pauses = [...ended, ...this.#pauses.filter(({ to }) => !to), { reason, lane, from: Date.now() }];
  }

  resume(reason: string): void {
    for (const pause of this.#pauses) if (pause.reason === reason) pause.to ??= Date.now();
  }

  /** Whether what happens in a lane now may be kept, which it may not while the person has it. */
  isRecording(lane: LaneId): boolean {
    return lane !== ORPHAN && !this.#pauses.some((pause) => pause.lane === lane && !pause.to);
  }

  /** Enables `Runtime` in the tab for good. That gives whole messages and errors at once, but a page can detect it. */
  enableRuntime(tab: Tab): void {
    const collector = this.#collectors.get(tab)?.get(tab.session);
    if (collector) collector.enableRuntime();
    else if (!this.#runtimeOn.has(tab)) tab.session.post('Runtime.enable');
    this.#runtimeOn.add(tab);
  }

  /** Fetches the uncaught errors and the details that are missing wherever `Runtime` is off. */
  async completeConsole(tab: Tab): Promise<void> {
    await Promise.all([...(this.#collectors.get(tab)?.values() ?? [])].map((collector) => collector.complete()));
  }

  /** Reads the password fields in these frames, so that the lane's logs can mask their values. */
  async notePasswords(tab: Tab, frames = tab.frames.all(), ms = READ_PASSWORDS_MS): Promise<void> {
    const read = async (frame: Frame) => {
      for (const value of await (await tab.injected(frame)).call('passwordValues'))
        this.of(tab.lane).notePassword(value);
    };
    await withTimeout(ms, Promise.all(frames.map((frame) => read(frame).catch(ignoreInterrupted))));
  }

  #follow(tab: Tab): void {
    const logs = this.of(tab.lane);
    const collectors = new Map<Session, ConsoleCollector>();
    const recording = (session: Session, at = Number.POSITIVE_INFINITY) =>
      // A shared worker may be working for a tab that the person has in another lane.
      !this.#pauses.some(
        ({ lane, from, to = at }) => (lane === tab.lane || session.isShared) && from <= at && at <= to,
      );
    const source = { tab, recording };
    const followSession = (session: Session) => {
      logs.traffic.followStreams(source, session);
      enableNetwork(tab, session);
      collectors.set(session, new ConsoleCollector(source, session, logs.messages, logs.traffic));
      session.once('gone', () => collectors.delete(session));
    };
    this.#collectors.set(tab, collectors);
    logs.traffic.follow(source);
    followSession(tab.session);
    tab.events.on('sessionAttached', followSession);
    tab.events.on('frameNavigated', ({ isMain, frame }) => isMain && logs.noteOrigin(frame.securityOrigin));
    // The request for a worker's script has no loader, and its id is that of the worker's target.
    tab.events.on('request', ({ id, loaderId, type }, { redirectResponse }) => {
      if (type === 'Script' && !loaderId && !redirectResponse && !id.includes('.'))
        tab.attachSharedWorker(id).catch(ignoreClosed);
    });
  }
}
