import type { Channel } from '../../../../core/channel.ts';
import type { ScreenCommand, ScreenRequest, ScreenUpdate } from '../../../../core/viewer/screen.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { CookieFlusher } from '../contexts/cookie-flusher.ts';
import { serveDisplay } from './display-screen.ts';
import { serveScreencast } from './screencast-screen.ts';
import { type ViewerDependencies, ViewerSession } from './viewer-session.ts';
import { ViewportPinner } from './viewport-pinner.ts';

type Dependencies = Omit<ViewerDependencies, 'pinner' | 'tabSessions'> & { cookies: CookieFlusher };

const ONLY_FOR_LOOKING: ScreenUpdate = {
  type: 'notice',
  text: 'Until you allow or deny, the page is only for looking.',
};

/** The browser's side of the viewer pages that are open. */
export class Viewers {
  readonly #dependencies: Dependencies & ViewerDependencies;

  constructor(dependencies: Dependencies) {
    const pinner = new ViewportPinner(dependencies.tabs, dependencies.windows, dependencies.settings.screen);
    this.#dependencies = { ...dependencies, pinner, tabSessions: new Map() };
  }

  /** Serves one viewer's screen until its channel closes. */
  serve(request: ScreenRequest, channel: Channel<ScreenCommand, ScreenUpdate>): void {
    const { lanes, cookies } = this.#dependencies;
    const viewer = new ViewerSession(this.#dependencies, request, channel);
    const handle = request.kind === 'screencast' ? serveScreencast(viewer) : serveDisplay(viewer);
    viewer.subscriptions.defer(cookies.includeViewer(request.lane));
    channel.onMessage((command) => {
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
