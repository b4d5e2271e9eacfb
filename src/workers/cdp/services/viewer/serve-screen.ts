import type { Channel } from '../../../../core/channel.ts';
import type { ScreenCommand, ScreenRequest, ScreenUpdate } from '../../../../core/viewer/screen.ts';
import type { Browser } from '../../browser.ts';
import { serveDisplay } from './display-screen.ts';
import { serveScreencast } from './screencast-screen.ts';
import { ViewerSession } from './viewer-session.ts';

/** Serves one viewer's screen until its channel closes. */
export function serveScreen(
  browser: Browser,
  request: ScreenRequest,
  channel: Channel<ScreenCommand, ScreenUpdate>,
): void {
  const viewer = new ViewerSession(browser, request, channel);
  const obey = request.kind === 'screencast' ? serveScreencast(viewer) : serveDisplay(viewer);
  channel.onMessage((command) => {
    if (isPress(command)) browser.lanes.get(viewer.stage.shown?.lane ?? request.lane ?? '')?.approvals.notePerson();
    if (command.type === 'answer') viewer.answer(command);
    else obey(command);
  });
}

function isPress(command: ScreenCommand): boolean {
  if (command.type === 'pointer') return command.action === 'down';
  return ['key', 'touch', 'text', 'paste', 'go', 'travel', 'answer', 'files'].includes(command.type);
}
