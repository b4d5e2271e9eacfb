import type { Channel } from '../../../../core/channel.ts';
import { awakeNow } from '../../../../core/time.ts';
import type { ScreenCommand, ScreenRequest, ScreenUpdate } from '../../../../core/viewer/screen.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { CookieFlusher } from '../contexts/cookie-flusher.ts';
import type { Downloads } from '../downloads/downloads.ts';
import { serveDisplay } from './display-screen.ts';
import { announceDownloads } from './download-notices.ts';
import { OwnTab } from './own-tab.ts';
import { serveScreencast } from './screencast-screen.ts';
import { type ViewerDependencies, ViewerSession } from './viewer-session.ts';
import { ViewportPinner } from './viewport-pinner.ts';
import { serveWindow } from './window-screen.ts';

type Dependencies = Omit<ViewerDependencies, 'pinner' | 'tabSessions' | 'ownTab' | 'viewers'> & {
  cookies: CookieFlusher;
  downloads: Downloads;
};

const SCREENS = { screencast: serveScreencast, vnc: serveDisplay, window: serveWindow };
/** A person who has moved or typed within this time may be about to type again. */
const IN_USE_MS = 15_000;

const ONLY_FOR_LOOKING: ScreenUpdate = {
  type: 'notice',
  text: 'Until you allow or deny, the page is only for looking.',
};

/** The browser's side of the viewer pages that are open. */
export class Viewers {
  readonly #dependencies: Dependencies & ViewerDependencies;

  constructor(dependencies: Dependencies) {
    const pinner = new ViewportPinner(dependencies.tabs, dependencies.windows, dependencies.settings.screen);
    const ownTab = new OwnTab(dependencies.tabs);
    this.#dependencies = { ...dependencies, pinner, ownTab, tabSessions: new Map(), viewers: new Set() };
  }

  /** Whether the person is at work in some viewer. */
  get inUse(): boolean {
    return [...this.#dependencies.viewers].some(({ lastInput }) => awakeNow() - lastInput < IN_USE_MS);
  }

  /** Serves one viewer's screen until its channel closes. */
  serve(request: ScreenRequest, channel: Channel<ScreenCommand, ScreenUpdate>): void {
    const { lanes, downloads, cookies, viewers } = this.#dependencies;
    const viewer = new ViewerSession(this.#dependencies, request, channel);
    const handle = SCREENS[request.kind](viewer);
    const others = [...viewers];
    viewers.add(viewer);
    for (const other of others) other.emit('joined', viewer);
    viewer.subscriptions.defer(cookies.includeViewer(request.lane), () => viewers.delete(viewer));
    viewer.subscriptions.defer(announceDownloads(viewer, downloads));
    channel.onMessage((command) => {
      if (command.type === 'active') viewer.lastInput = awakeNow();
      const approvals = lanes.find(viewer.shownTab.current?.lane ?? request.lane)?.approvals;
      // A press in the picture could send a second request, or replace the one that the person is being shown.
      if (approvals?.asking && isPress(command) && command.type !== 'answer') return viewer.send(ONLY_FOR_LOOKING);
      if (isPress(command) && !approvals?.asking) approvals?.person.notePress();
      if (command.type === 'answer') viewer.answer(command);
      else Promise.resolve(handle(command)).catch(ignoreInterrupted);
    });
  }
}

function isPress(command: ScreenCommand): boolean {
  if (command.type === 'pointer') return command.action === 'down';
  return ['key', 'touch', 'text', 'paste', 'go', 'history', 'answer', 'files'].includes(command.type);
}
