import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../../../core/drop-oldest.ts';
import type { LaneId } from '../../../core/tabs.ts';
import { withTimeout } from '../../../core/time.ts';
import { errorOfRefusal, ignoreClosed } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';
import type { Tab } from './tab.ts';
import type { Tabs } from './tabs.ts';

/** Only requests of these types can have a method that writes. */
export const MAY_WRITE = ['Document', 'XHR', 'Fetch', 'Ping', 'CSPViolationReport', 'Other'] as const;

export type PausedRequest = Protocol.Fetch.RequestPausedEvent;
type Failure = Protocol.Network.ErrorReason | undefined;

/** Who sent a request. A shared or service worker has a browser context and an address, but no lane. */
export interface Sender {
  context?: string;
  lane?: LaneId;
  /** The target id of its tab, or of the opener of a popup that is not yet known as a tab. */
  tabTarget?: string;
  workerUrl?: string;
}

export interface RequestFilter {
  patterns: Protocol.Fetch.RequestPattern[];
  /** Whether this filter needs to judge the request. */
  concerns(request: PausedRequest): boolean;
  /** How the request is to fail, if it is to. `sender` is missing if it could not be found. */
  judge(request: PausedRequest, sender?: Sender): Failure | Promise<Failure>;
  /** A request that every filter let go turned out to have been given up by its page. */
  vanished?(request: PausedRequest): void;
}

const REMEMBERED_FRAMES = 5000;
const NEW_TAB_MS = 2000;

/**
 * Pauses requests until its filters have judged them. It uses the browser's own session, which unlike a tab's also
 * sees workers, popups and the beacons of a tab that has closed. With no filter, nothing is paused. Behind the
 * bridge, the interception outlasts this connection, and the next one is given what was paused in between.
 */
export class RequestInterceptor {
  /** Whether requests stay paused when this connection ends. Chrome by itself would let them go. */
  readonly failsClosed: boolean;
  readonly #root: Session;
  readonly #tabs: Tabs;
  readonly #filters = new Set<RequestFilter>();
  /** The senders by frame id. They are remembered because a request can outlive its frame. */
  readonly #senders = new Map<string, Sender>();
  #started = false;

  constructor(root: Session, tabs: Tabs, endpoint: string) {
    this.failsClosed = endpoint.startsWith('ws+unix:');
    this.#root = root;
    this.#tabs = tabs;
    tabs.on('opened', ({ events, targetId, lane, context }) => {
      const remember = ({ frameId }: { frameId: string }) =>
        dropOldest(this.#senders.set(frameId, { lane, context, tabTarget: targetId }), REMEMBERED_FRAMES);
      remember({ frameId: targetId });
      events.on('frameAttached', remember);
      events.on('frameFound', remember);
      events.on('frameNavigated', remember);
      events.on('sessionAttached', ({ targetId = '' }) => remember({ frameId: targetId }));
    });
    root.on('Fetch.requestPaused', async (request) => {
      const { requestId, resourceType, frameId } = request;
      const release = resourceType === 'Document' ? root.heldNavigations.hold(frameId) : undefined;
      // A request that cannot be judged must not leave.
      const errorReason = await this.#judge(request).catch((error) => ignoreClosed(error) ?? ('Failed' as const));
      release?.();
      if (errorReason) return root.post('Fetch.failRequest', { requestId, errorReason });
      root.relay('Fetch.continueRequest', { requestId }, (refusal) => {
        if (!refusal) return;
        ignoreClosed(errorOfRefusal('Fetch.continueRequest', refusal));
        for (const filter of this.#filters) filter.vanished?.(request);
      });
    });
  }

  /** Takes over from the last connection. Until every lane's filters and tabs are known, its patterns must stay. */
  async start(): Promise<void> {
    this.#started = true;
    if (this.failsClosed || this.#filters.size > 0) await this.#update();
  }

  /** Extends the interception to a tab's present documents. Chrome renews their loaders when a tab's `Fetch` changes. */
  async cover(tab: Tab): Promise<void> {
    const renew = (session: Session) =>
      Promise.all([session.send('Fetch.enable', { patterns: [] }), session.send('Fetch.disable')]).catch(ignoreClosed);
    if (!tab.crashed) await Promise.all(tab.frameSessions().map(renew));
  }

  /** The filter sees every navigation from now on, but other requests only from documents and workers that start later. */
  async add(filter: RequestFilter): Promise<void> {
    if (this.#filters.has(filter)) return;
    this.#filters.add(filter);
    await this.#update().catch((error) => {
      this.#filters.delete(filter);
      throw error;
    });
  }

  async remove(filter: RequestFilter): Promise<void> {
    if (this.#filters.delete(filter)) await this.#update();
  }

  async #update(): Promise<void> {
    if (!this.#started) return;
    const patterns = [...this.#filters].flatMap((filter) => filter.patterns);
    await (patterns.length > 0 ? this.#root.send('Fetch.enable', { patterns }) : this.#root.send('Fetch.disable'));
  }

  async #judge(request: PausedRequest): Promise<Failure> {
    const concerned = [...this.#filters].filter((filter) => filter.concerns(request));
    const sender = concerned.length > 0 ? await this.#senderOf(request.frameId) : undefined;
    for (const filter of concerned) {
      const failure = await filter.judge(request, sender);
      if (failure) return failure;
    }
    return undefined;
  }

  async #senderOf(frameId: string): Promise<Sender | undefined> {
    const known = (): Sender | undefined => {
      const tab = this.#tabs.withFrame(frameId);
      return tab ? { lane: tab.lane, context: tab.context, tabTarget: tab.targetId } : this.#senders.get(frameId);
    };
    if (known()) return known();
    const target = await this.#root.send('Target.getTargetInfo', { targetId: frameId }).catch(ignoreClosed);
    const { browserContextId: context, openerId = '', type = 'iframe', url } = target?.targetInfo ?? {};
    if (type === 'page') {
      const sender = known() ?? this.#senders.get(openerId);
      if (!sender) await this.#tabOpens(frameId);
      return sender ?? known() ?? { context };
    }
    if (type !== 'iframe') return known() ?? { context, workerUrl: url };
    // A new frame's request can arrive before the event that announces the frame, so each page is given time to send it.
    await Promise.all(this.#tabs.all().map((tab) => tab.responsive()));
    return known() ?? (target && { context });
  }

  /** A tab from a click with a modifier key names no opener, and its first request can come before its lane is found. */
  async #tabOpens(targetId: string): Promise<void> {
    let stop = () => {};
    const opened = new Promise<void>((resolve) => {
      stop = this.#tabs.on('opened', (tab) => tab.targetId === targetId && resolve());
    });
    await withTimeout(NEW_TAB_MS, opened).finally(stop);
  }
}
