import type { PageState } from '../../core/viewer/screen.ts';
import { element } from './dom.ts';
import { notify } from './notice.ts';
import type { ReconnectingSocket } from './reconnecting-socket.ts';
import type { ScreenArea } from './screen-area.ts';

const button = element('whole-window', HTMLButtonElement);
const ONLY_THE_PAGE =
  'Other agents are at work, so you see only your page. Chrome’s own prompts are under “Chrome’s window”.';
const AGENTS_WAIT = 'Other agents cannot click or type until you press “Chrome’s window” again.';

/** The button that changes between a screencast of the page and Chrome's whole window, for which other lanes wait. */
export function setUpWholeWindow(socket: ReconnectingSocket, area: ScreenArea): void {
  button.addEventListener('click', async () => {
    area.focus();
    await area.screen?.flush();
    socket.send({ type: 'wholeWindow', on: button.ariaPressed !== 'true' });
  });
}

export function showWholeWindow(wholeWindow: PageState['wholeWindow']): void {
  if (wholeWindow === false && button.hidden) notify(ONLY_THE_PAGE);
  else if (wholeWindow !== undefined && button.ariaPressed !== String(wholeWindow))
    notify(wholeWindow ? AGENTS_WAIT : '');
  Object.assign(button, { hidden: wholeWindow === undefined, ariaPressed: String(!!wholeWindow) });
}
