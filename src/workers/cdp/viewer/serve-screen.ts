import type { Channel } from '../../../core/channel.ts';
import type { ScreenCommand, ScreenNews, ScreenRequest } from '../../../core/viewer/screen.ts';
import type { Browser } from '../browser.ts';
import { accompanyDisplay } from './accompany-display.ts';
import { cast } from './cast.ts';
import { Seat } from './seat.ts';

/** Serves one viewer's screen until its channel closes. */
export function serveScreen(
  browser: Browser,
  request: ScreenRequest,
  channel: Channel<ScreenCommand, ScreenNews>,
): void {
  const seat = new Seat(browser, request, channel);
  const obey = request.kind === 'screencast' ? cast(seat) : accompanyDisplay(seat);
  channel.onMessage((command) => {
    if (isPress(command)) browser.lanes.get(seat.stage.shown?.lane ?? request.lane ?? '')?.approvals.notePerson();
    if (command.type === 'answer') seat.answer(command);
    else obey(command);
  });
}

function isPress(command: ScreenCommand): boolean {
  if (command.type === 'pointer') return command.action === 'down';
  return ['key', 'touch', 'text', 'paste', 'go', 'travel', 'answer', 'files'].includes(command.type);
}
