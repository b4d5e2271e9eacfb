import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../../../../core/drop-oldest.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Browser } from '../../browser.ts';
import type { Session } from '../../connection/session.ts';

export type Paused = Protocol.Fetch.RequestPausedEvent;
type Stop = Protocol.Network.ErrorReason | undefined;

/** Whose request it is. A worker has a cookie jar, but no lane. */
interface Sender {
  context?: string;
  lane?: LaneId;
}

export interface RequestFilter {
  patterns: Protocol.Fetch.RequestPattern[];
  /** Whether it matters who sent this. */
  concerns(request: Paused): boolean;
  /** How the request is to fail, if it is. There is no sender if it could have been anyone's. */
  judge(request: Paused, sender?: Sender): Stop | Promise<Stop>;
}

const REMEMBERED_FRAMES = 5000;

/**
 * Holds requests until they have been judged. It stands on the browser's own session, which unlike a tab's also sees
 * workers, popups and the beacons of a tab that has closed. With no inspector it holds nothing, and a borrowed browser gets none.
 */
export class RequestInterceptor {
  readonly #browser: Browser;
  readonly #filters = new Set<RequestFilter>();
  /** A request can outlive its frame. */
  readonly #senders = new Map<string, Sender>();

  constructor(browser: Browser) {
    this.#browser = browser;
    const { connection, tabs } = browser;
    tabs.on('opened', ({ session, targetId, lane, context }) => this.#follow(session, targetId, { lane, context }));
    connection.root.on('Fetch.requestPaused', async (request) => {
      const { requestId } = request;
      const errorReason = await this.#judge(request).catch(() => 'Failed' as const);
      const answer = errorReason
        ? connection.root.send('Fetch.failRequest', { requestId, errorReason })
        : connection.root.send('Fetch.continueRequest', { requestId });
      answer.catch(alreadyGone);
    });
  }

  /** It sees every navigation from now on, and the requests of every document and worker that begins later. */
  async post(filter: RequestFilter): Promise<void> {
    if (this.#filters.has(filter)) return;
    this.#filters.add(filter);
    await this.#update().catch((error) => {
      this.#filters.delete(filter);
      throw error;
    });
  }

  async dismiss(filter: RequestFilter): Promise<void> {
    if (this.#filters.delete(filter)) await this.#update();
  }

  async #update(): Promise<void> {
    const { root } = this.#browser.connection;
    const patterns = [...this.#filters].flatMap((filter) => filter.patterns);
    await (patterns.length > 0 ? root.send('Fetch.enable', { patterns }) : root.send('Fetch.disable'));
  }

  async #judge(request: Paused): Promise<Stop> {
    const concerned = [...this.#filters].filter((filter) => filter.concerns(request));
    const sender = concerned.length > 0 ? await this.#senderOf(request.frameId) : undefined;
    for (const filter of concerned) {
      const stop = await filter.judge(request, sender);
      if (stop) return stop;
    }
    return undefined;
  }

  async #senderOf(frameId: string): Promise<Sender | undefined> {
    const { tabs, connection } = this.#browser;
    const known = () => tabs.withFrame(frameId) ?? this.#senders.get(frameId);
    if (known()) return known();
    const target = await connection.root.send('Target.getTargetInfo', { targetId: frameId }).catch(alreadyGone);
    const { browserContextId: context, openerId = '' } = target?.targetInfo ?? {};
    if (target) return known() ?? { context, lane: this.#senders.get(openerId)?.lane };
    // A new frame's request can overtake the news of the frame.
    await Promise.all(tabs.all().map((tab) => tab.responsive()));
    return known();
  }

  #follow(session: Session, frameId: string, sender: Sender): void {
    const remember = (id: string) => {
      this.#senders.set(id, sender);
      dropOldest(this.#senders, REMEMBERED_FRAMES);
    };
    remember(frameId);
    session.on('Page.frameNavigated', ({ frame }) => remember(frame.id));
    session.on('Page.frameAttached', (attached) => remember(attached.frameId));
    session.on('child', (child, { targetId }) => this.#follow(child, targetId, sender));
  }
}
