import type { Protocol } from 'devtools-protocol';
import { capabilitiesOf } from '../../../core/browser/capabilities.ts';
import { PANEL } from '../../../core/browser/display-flags.ts';
import type { CdpSettings } from '../../../core/cdp-api.ts';
import type { Connection } from '../connection/connection.ts';
import { CdpError, ignoreClosed, TargetClosedError } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';

export interface AttachedPage {
  session: Session;
  info: Protocol.Target.TargetInfo;
}

type Settings = Pick<CdpSettings, 'source' | 'display' | 'screen'>;
type IsOurs = (info: Protocol.Target.TargetInfo) => boolean | Promise<boolean>;

const PAGES = [{ type: 'page' }];

/**
 * Attaches to the pages that appear in the browser, and tells those that Pillion created from the rest. In Pillion's
 * own browser it attaches to every page while that is still paused. In a borrowed one it touches only the lanes' pages.
 */
export class TargetWatcher {
  readonly #connection: Connection;
  readonly #settings: Settings;
  readonly #attachesToAll: boolean;
  readonly #seen = new Set<string>();
  readonly #unclaimed = new Map<string, AttachedPage>();
  readonly #onOtherPage: (page: AttachedPage) => void;
  #creating = 0;

  /** `onOtherPage` gets each page that `create` did not ask for. */
  constructor(connection: Connection, settings: Settings, onOtherPage: (page: AttachedPage) => void) {
    this.#connection = connection;
    this.#settings = settings;
    this.#attachesToAll = capabilitiesOf(settings.source).controlsAllPages;
    this.#onOtherPage = onOtherPage;
    connection.root.on('child', (session, info) => {
      // Only a page's first session counts. Scripts and viewers attach further ones.
      if (info.type !== 'page' || this.#seen.has(info.targetId)) return;
      this.#seen.add(info.targetId);
      session.once('gone', () => {
        this.#seen.delete(info.targetId);
        this.#unclaimed.delete(info.targetId);
      });
      if (info.openerId) return onOtherPage({ session, info });
      this.#unclaimed.set(info.targetId, { session, info });
      this.#releaseUnclaimed();
    });
  }

  /** The pages that are open already are reported before this returns. */
  async start(isOurs: IsOurs): Promise<void> {
    if (!this.#attachesToAll) return this.#discover(isOurs);
    const request = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: PAGES };
    await this.#connection.root.send('Target.setAutoAttach', request);
  }

  /** Opens a blank page. In the background, it takes neither the person's view nor their keys. */
  async create(browserContextId?: string, background = true): Promise<AttachedPage> {
    this.#creating++;
    try {
      const { targetId } = await this.#createTarget(browserContextId, background);
      if (!this.#attachesToAll) await this.#attach(targetId);
      const page = this.#unclaimed.get(targetId);
      if (!page) throw new TargetClosedError('the new tab closed as it opened');
      this.#unclaimed.delete(targetId);
      return page;
    } finally {
      this.#creating--;
      this.#releaseUnclaimed();
    }
  }

  async #createTarget(browserContextId: string | undefined, background: boolean) {
    const { root } = this.#connection;
    const { source, display, screen } = this.#settings;
    const newWindow = capabilitiesOf(source).windowPerTab || undefined;
    const page = { url: 'about:blank', background, browserContextId, newWindow };
    if (display !== 'desktop') return root.send('Target.createTarget', page);
    const window = { left: PANEL.width, top: 0, ...screen, windowState: 'minimized' } as const;
    // Chrome refuses a window's state unless the page needs a new window, and only Chrome can tell that without a race.
    return root.send('Target.createTarget', { ...page, ...window }).catch((error) => {
      if (!(error instanceof CdpError)) throw error;
      return root.send('Target.createTarget', page);
    });
  }

  async #discover(isOurs: IsOurs): Promise<void> {
    const attaching = new Set<Promise<unknown>>();
    const attachIfOurs = async (info: Protocol.Target.TargetInfo) =>
      (await isOurs(info)) && this.#attach(info.targetId);
    this.#connection.root.on('Target.targetCreated', ({ targetInfo }) => {
      const attached = attachIfOurs(targetInfo).catch(ignoreClosed);
      attaching.add(attached);
      void attached.then(() => attaching.delete(attached));
    });
    await this.#connection.root.send('Target.setDiscoverTargets', { discover: true, filter: PAGES });
    await Promise.all(attaching);
  }

  async #attach(targetId: string): Promise<void> {
    if (!this.#seen.has(targetId)) await this.#connection.attach(targetId);
  }

  /** A page is attached before `Target.createTarget` names it, so no page is passed on while such an answer is due. */
  #releaseUnclaimed(): void {
    if (this.#creating > 0) return;
    const pages = [...this.#unclaimed.values()];
    this.#unclaimed.clear();
    pages.forEach(this.#onOtherPage);
  }
}
