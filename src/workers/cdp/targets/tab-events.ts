import type { Protocol } from 'devtools-protocol';
import type { Emitter } from '../../../core/emitter.ts';
import type { Session } from '../connection/session.ts';

/** Which frame an event is about, and which of the tab's sessions reported it. */
export interface FrameEvent {
  frameId: string;
  isMain: boolean;
  session: Session;
}

/** A request, through all of its redirects. */
export interface Request {
  id: string;
  /** The address and the method are those of the latest hop. They are empty if it began before the tab was attached. */
  url: string;
  method: string;
  type?: Protocol.Network.ResourceType;
  frameId?: string;
  /** A worker's script has none, and only the worker's own session reports how it ended. */
  loaderId?: string;
  /** The session that announced it. */
  session: Session;
  /** Whether it asks for the tab's next page. */
  isMainDocument: boolean;
  answered: boolean;
}

/**
 * All that happens in a tab, in whichever frame, worker or process. The tab's own state, such as `frames` and
 * `navigating`, is up to date by the time that an event is emitted.
 */
export type TabEvents = Emitter<{
  /** A cross-site frame or a worker has got its own session. It stays paused until the listeners have returned. */
  sessionAttached: [session: Session];
  frameAttached: [event: FrameEvent];
  /** A document that Chrome did not announce has been found, as in an adopted tab or a page from the cache. */
  frameFound: [event: FrameEvent];
  frameDetached: [event: FrameEvent & Protocol.Page.FrameDetachedEvent];
  /** A page has set a timer for a navigation, as a meta refresh does. */
  navigationScheduled: [event: FrameEvent & Protocol.Page.FrameScheduledNavigationEvent];
  /** A page has asked for a navigation, which may be meant for a new tab or a download. */
  navigationRequested: [event: FrameEvent & Protocol.Page.FrameRequestedNavigationEvent];
  navigationStarted: [event: FrameEvent & Protocol.Page.FrameStartedNavigatingEvent & { sameDocument: boolean }];
  /** A frame has a new document. `restored` means that it came from the back/forward cache. */
  frameNavigated: [event: FrameEvent & { frame: Protocol.Page.Frame; restored: boolean }];
  navigatedWithinDocument: [event: FrameEvent & { url: string }];
  /** `document.open()` has emptied a document, which also removes its listeners. */
  documentOpened: [event: FrameEvent];
  frameStoppedLoading: [event: FrameEvent];
  /** Only the main frame reports this. */
  domContentLoaded: [];
  windowOpen: [url: string];
  fileChooserOpened: [event: FrameEvent & Protocol.Page.FileChooserOpenedEvent];
  dialogOpened: [event: Protocol.Page.JavascriptDialogOpeningEvent];
  dialogClosed: [];
  /** A page has begun or ceased to wait for Chrome's answer about a permission or the clipboard. */
  answerPending: [id: string, pending: boolean];
  /** Emitted for each hop of a redirect. */
  request: [request: Request, event: Protocol.Network.RequestWillBeSentEvent];
  /** The headers as they crossed the network. They come in the order of the hops, but before or after their own hop. */
  wireHeaders: [requestId: string, side: 'sent' | 'received', headers: Protocol.Network.Headers, session: Session];
  response: [request: Request, event: Protocol.Network.ResponseReceivedEvent, session: Session];
  responseData: [request: Request];
  requestFinished: [request: Request, event: Protocol.Network.LoadingFinishedEvent];
  requestFailed: [request: Request, event: Protocol.Network.LoadingFailedEvent, session: Session];
  /** The request's document has gone, so Chrome may never say how it ended. */
  requestAbandoned: [request: Request];
  webSocketCreated: [event: Protocol.Network.WebSocketCreatedEvent, session: Session];
  webSocketFrame: [event: Protocol.Network.WebSocketFrameSentEvent, sent: boolean, session: Session];
  crashed: [];
  /** Emitted after each of the events that may change the tab's `navigating`, `dialog` or `crashed`, and on closing. */
  stateChanged: [];
}>;
