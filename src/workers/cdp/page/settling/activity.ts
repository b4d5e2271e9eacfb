import { EventEmitter } from 'node:events';
import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';
import type { CallScope } from '../call-scope.ts';
import { type Request, Requests } from './requests.ts';
import { forEverySession } from './sessions.ts';

/** What a page has announced comes within this time, or never. */
const DUE_MS = 250;
const POPUP_MS = 1000;
const SOCKET_MS = 300;
/** A later refresh keeps a page up to date, and is no redirect. */
const REDIRECT_SECONDS = 2;
/** A frame's document is less than the tab's, and may well be an advertisement. */
const FRAME_MS = 3000;

interface Events {
  request: [request: Request];
  requestChanged: [request: Request];
  /** Something is due within `ms`. With 0, it has come or is off. */
  expect: [what: string, ms: number];
  document: [frameId: string];
  popup: [url: string];
  download: [];
  chooser: [];
}

const activities = new WeakMap<Tab, Activity>();

export function activityOf(scope: CallScope): Activity {
  const activity = activities.get(scope.page.tab) ?? new Activity(scope);
  activities.set(scope.page.tab, activity);
  return activity;
}

/** Turns the protocol's events, from all of a tab's processes, into the few that settling goes by. */
export class Activity extends EventEmitter<Events> {
  readonly requests = new Requests(
    (request) => this.emit('request', request),
    (request) => this.emit('requestChanged', request),
  );
  /** How the tab's latest navigation went. */
  latest: { status?: number; mimeType?: string; error?: string; cancelled?: boolean } = {};
  readonly #tab: Tab;
  /** The navigation under way in each frame. */
  readonly #loads = new Map<string, { loaderId: string; status?: number }>();

  constructor(scope: CallScope) {
    super();
    this.#tab = scope.page.tab;
    forEverySession(scope, (session) => {
      this.requests.follow(session);
      this.#followFrames(session);
      this.#followDocuments(session);
      session.on('Page.windowOpen', ({ url }) => this.#popup(url));
      session.on('Page.fileChooserOpened', () => this.emit('chooser'));
      session.on('Network.webSocketFrameSent', () => this.emit('expect', 'socket', SOCKET_MS));
      session.on('Network.webSocketFrameReceived', () => this.emit('expect', 'socket', 0));
    });
  }

  #followFrames(session: Session): void {
    const { targetId } = this.#tab;
    const over = (frameId: string) => {
      for (const stage of ['requested', 'loading']) this.emit('expect', `${stage} ${frameId}`, 0);
    };
    session.on('Page.frameScheduledNavigation', ({ frameId, delay, reason }) => {
      if (frameId === targetId && /Refresh$/.test(reason) && delay <= REDIRECT_SECONDS)
        this.emit('expect', 'refresh', delay * 1000 + DUE_MS);
    });
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition, url }) => {
      if (disposition === 'currentTab') this.emit('expect', `requested ${frameId}`, DUE_MS);
      else if (disposition === 'download') this.emit('download');
      else this.#popup(url);
    });
    session.on('Page.frameStartedNavigating', ({ frameId, loaderId, navigationType }) => {
      this.#loads.set(frameId, { loaderId });
      if (frameId === targetId) this.latest = {};
      // The tab itself knows when its own next document is under way.
      const ms = /samedocument/i.test(navigationType) ? DUE_MS : frameId === targetId ? 0 : FRAME_MS;
      this.emit('expect', `loading ${frameId}`, ms);
      this.emit('expect', `requested ${frameId}`, 0);
    });
    session.on('Page.frameNavigated', ({ frame: { id } }) => {
      if (id === targetId) this.requests.forgetPage();
      else this.requests.drop(({ frameId }) => frameId === id);
      this.emit('document', id);
      over(id);
    });
    session.on('Page.navigatedWithinDocument', ({ frameId }) => over(frameId));
    session.on('Page.frameStoppedLoading', ({ frameId }) => this.emit('expect', `loading ${frameId}`, 0));
    session.on('Page.frameDetached', ({ frameId, reason }) => {
      this.requests.drop((request) => request.frameId === frameId && request.session === session);
      if (reason !== 'remove') return;
      this.#loads.delete(frameId);
      over(frameId);
    });
  }

  #followDocuments(session: Session): void {
    const loadOf = (requestId: string) => [...this.#loads].find(([, { loaderId }]) => loaderId === requestId) ?? [];
    session.on('Network.responseReceived', ({ requestId, type, response: { status, mimeType } }) => {
      const [frameId, load] = type === 'Document' ? loadOf(requestId) : [];
      if (load) load.status = status;
      if (frameId === this.#tab.targetId) Object.assign(this.latest, { status, mimeType });
    });
    session.on('Network.loadingFailed', ({ requestId, errorText, canceled }) => {
      const [frameId, load] = loadOf(requestId);
      if (frameId === this.#tab.targetId) Object.assign(this.latest, { error: errorText, cancelled: canceled });
      if (!load || !canceled) return;
      // An answer that shows no page is being saved.
      if (load.status === 200) this.emit('download');
      this.emit('expect', `loading ${frameId}`, 0);
    });
  }

  #popup(url: string): void {
    this.emit('popup', url);
    this.emit('expect', 'popup', POPUP_MS);
  }
}
