import type { Protocol } from 'devtools-protocol';
import { capabilitiesOf } from '../../../core/browser/capabilities.ts';
import type { CdpSettings } from '../../../core/cdp-api.ts';
import { alreadyGone } from '../../../core/with-timeout.ts';
import type { Connection } from '../connection/connection.ts';
import type { Session } from '../connection/session.ts';
import { createPage } from '../services/windows/create-page.ts';

export interface AttachedPage {
  session: Session;
  info: Protocol.Target.TargetInfo;
}

/**
 * The pages that appear in the browser, sorted into those Pillion asked for and the rest. In its own browser that is
 * every page, paused. In a borrowed one it is only the lanes' pages: the others are never attached to.
 */
export class TargetWatcher {
  readonly #connection: Connection;
  readonly #settings: CdpSettings;
  readonly #takesAll: boolean;
  readonly #seen = new Set<string>();
  readonly #unclaimed = new Map<string, AttachedPage>();
  readonly #onUnasked: (arrival: AttachedPage) => void;
  #asking = 0;

  constructor(connection: Connection, settings: CdpSettings, onUnasked: (arrival: AttachedPage) => void) {
    this.#connection = connection;
    this.#settings = settings;
    this.#takesAll = capabilitiesOf(settings.source).controlsAllPages;
    this.#onUnasked = onUnasked;
    connection.root.on('Target.attachedToTarget', ({ sessionId, targetInfo: info }) => {
      // A lane's view attaches to the same pages again.
      if (info.type !== 'page' || this.#seen.has(info.targetId)) return;
      const session = connection.session(sessionId);
      this.#seen.add(info.targetId);
      session.once('gone', () => {
        this.#seen.delete(info.targetId);
        this.#unclaimed.delete(info.targetId);
      });
      if (info.openerId) return onUnasked({ session, info });
      this.#unclaimed.set(info.targetId, { session, info });
      this.#release();
    });
  }

  /** Starts to listen. Pages that are already open arrive before this returns. */
  async start(isOurs: (info: Protocol.Target.TargetInfo) => boolean | Promise<boolean>): Promise<void> {
    const filter = [{ type: 'page' }];
    if (!this.#takesAll) return this.#discover(isOurs, filter);
    await this.#connection.root.send('Target.setAutoAttach', {
      autoAttach: true,
      waitForDebuggerOnStart: true,
      flatten: true,
      filter,
    });
  }

  async create(browserContextId?: string, background = true): Promise<AttachedPage> {
    this.#asking++;
    try {
      const { targetId } = await createPage(this.#connection.root, this.#settings, browserContextId, background);
      if (!this.#takesAll) await this.#attach(targetId);
      const arrival = this.#unclaimed.get(targetId);
      if (!arrival) throw new Error('the new tab closed as it opened');
      this.#unclaimed.delete(targetId);
      return arrival;
    } finally {
      this.#asking--;
      this.#release();
    }
  }

  async #discover(isOurs: Parameters<TargetWatcher['start']>[0], filter: Protocol.Target.TargetFilter): Promise<void> {
    const joining = new Set<Promise<unknown>>();
    const join = async (info: Protocol.Target.TargetInfo) => (await isOurs(info)) && this.#attach(info.targetId);
    this.#connection.root.on('Target.targetCreated', ({ targetInfo }) => {
      const joined = join(targetInfo).catch(alreadyGone);
      joining.add(joined);
      void joined.then(() => joining.delete(joined));
    });
    await this.#connection.root.send('Target.setDiscoverTargets', { discover: true, filter });
    await Promise.all(joining);
  }

  async #attach(targetId: string): Promise<void> {
    if (!this.#seen.has(targetId)) await this.#connection.attach(targetId);
  }

  /** A page arrives before the answer that names it, so none is given away while an answer is due. */
  #release(): void {
    if (this.#asking > 0) return;
    const arrivals = [...this.#unclaimed.values()];
    this.#unclaimed.clear();
    arrivals.forEach(this.#onUnasked);
  }
}
