import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../../../core/drop-oldest.ts';
import type { LaneId } from '../../../core/tabs.ts';
import { ignoreClosed } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';
import type { Tabs } from './tabs.ts';

export type PausedRequest = Protocol.Fetch.RequestPausedEvent;
type Failure = Protocol.Network.ErrorReason | undefined;

/** Who sent a request. A worker has a browser context, but no lane. */
interface Sender {
  context?: string;
  lane?: LaneId;
}

export interface RequestFilter {
  patterns: Protocol.Fetch.RequestPattern[];
  /** Whether this filter needs to judge the request. */
  concerns(request: PausedRequest): boolean;
  /** How the request is to fail, if it is to. `sender` is missing if it could not be found. */
  judge(request: PausedRequest, sender?: Sender): Failure | Promise<Failure>;
}

const REMEMBERED_FRAMES = 5000;

/**
 * Pauses requests until its filters have judged them. It uses the browser's own session, which unlike a tab's also
 * sees workers, popups and the beacons of a tab that has closed. With no filter, nothing is paused.
 */
export class RequestInterceptor {
  readonly #root: Session;
  readonly #tabs: Tabs;
  readonly #filters = new Set<RequestFilter>();
  /** The senders by frame id. They are remembered because a request can outlive its frame. */
  readonly #senders = new Map<string, Sender>();

  constructor(root: Session, tabs: Tabs) {
    this.#root = root;
    this.#tabs = tabs;
    tabs.on('opened', ({ events, targetId, lane, context }) => {
      const remember = ({ frameId }: { frameId: string }) =>
        dropOldest(this.#senders.set(frameId, { lane, context }), REMEMBERED_FRAMES);
      remember({ frameId: targetId });
      events.on('frameAttached', remember);
      events.on('frameNavigated', remember);
      events.on('sessionAttached', ({ targetId = '' }) => remember({ frameId: targetId }));
    });
    root.on('Fetch.requestPaused', async (request) => {
      const { requestId } = request;
      // A request that cannot be judged must not leave.
      const errorReason = await this.#judge(request).catch((error) => ignoreClosed(error) ?? ('Failed' as const));
      if (errorReason) root.post('Fetch.failRequest', { requestId, errorReason });
      else root.post('Fetch.continueRequest', { requestId });
    });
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
    const known = () => this.#tabs.withFrame(frameId) ?? this.#senders.get(frameId);
    if (known()) return known();
    const target = await this.#root.send('Target.getTargetInfo', { targetId: frameId }).catch(ignoreClosed);
    const { browserContextId: context, openerId = '' } = target?.targetInfo ?? {};
    if (target) return known() ?? { context, lane: this.#senders.get(openerId)?.lane };
    // A new frame's request can arrive before the event that announces the frame, so each page is given time to send it.
    await Promise.all(this.#tabs.all().map((tab) => tab.responsive()));
    return known();
  }
}
