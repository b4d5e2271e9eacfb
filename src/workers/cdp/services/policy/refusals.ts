import { dropOldest } from '../../../../core/drop-oldest.ts';
import type { Fault } from '../../../../core/fault.ts';
import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';
import type { BrowserContext } from '../contexts/browser-context.ts';

const MAX_LINES = 5;
const MAX_PENDING = 1000;

/** What the fence has kept a lane's pages from. The proxy cannot say: it also refuses Chrome's own errands. */
export class Refusals {
  /** Why a tab last got no page. */
  readonly ofPage = new WeakMap<Tab, Fault>();
  readonly #untold = new Set<string>();

  /** The head's lines. */
  take(): string[] {
    const lines = [...this.#untold].map((what) => `refused -- ${what}`);
    this.#untold.clear();
    return lines;
  }

  follow(tab: Tab, jar: BrowserContext, session: Session = tab.session): void {
    const pending = new Map<string, { url: string; method: string; isPage: boolean }>();
    const note = (url: string, method: string) => {
      const refusal = jar.refusalOf(url, method);
      if (refusal && this.#untold.size < MAX_LINES) this.#untold.add(refusal.what);
      return refusal;
    };
    session.on('Network.requestWillBeSent', ({ requestId, request: { url, method }, type, frameId }) => {
      pending.set(requestId, { url, method, isPage: type === 'Document' && frameId === tab.targetId });
      dropOldest(pending, MAX_PENDING);
    });
    session.on('Network.loadingFinished', ({ requestId }) => pending.delete(requestId));
    session.on('Network.loadingFailed', ({ requestId }) => {
      const request = pending.get(requestId);
      pending.delete(requestId);
      const refusal = request && note(request.url, request.method);
      if (refusal && request.isPage) this.ofPage.set(tab, refusal);
    });
    session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id === tab.targetId && !frame.unreachableUrl) this.ofPage.delete(tab);
    });
    session.on('Network.webSocketCreated', ({ url }) => note(url, 'CONNECT'));
    session.on('child', (child) => this.follow(tab, jar, child));
  }
}
