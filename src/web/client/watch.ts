import type { Room } from '../../core/viewer/room.ts';
import type { PageState, ViewerUpdate } from '../../core/viewer/screen.ts';
import { ActiveLane, highlight } from './charts.ts';
import { element, write } from './dom.ts';
import { ReconnectingSocket } from './reconnecting-socket.ts';
import { showBoards } from './room/boards.ts';
import { ENDINGS, OFFLINE, showTurn, turnIn } from './turn.ts';

// The page of `pillion watch`.

const TICK_MS = 500;
const laneList = element('lanes', HTMLElement);
const follow = element('follow', HTMLButtonElement);
const activeLane = new ActiveLane();
let picked: string | undefined;
let pageState: PageState | undefined;
let room: Room | undefined;
/** How far Pillion's clock is ahead of this one. */
let ahead = 0;

new ReconnectingSocket({
  onUpdate(update: ViewerUpdate | Room) {
    if (update.type === 'state') pageState = update;
    if (update.type === 'room') {
      [room, ahead] = [update, update.now - Date.now()];
      showRoom();
    }
    showCharts();
  },
  onDropped: () => showDisconnected(OFFLINE),
  onRefused: () => showDisconnected(ENDINGS.stopped),
});
setInterval(showRoom, TICK_MS);
follow.addEventListener('click', () => pick(undefined));
laneList.addEventListener('click', ({ target }) => {
  if (target instanceof Element) pick(target.closest('tr')?.dataset.key);
});

function pick(key: string | undefined): void {
  picked = key;
  showCharts();
}

function showRoom(): void {
  if (room) showBoards(room, Date.now() + ahead);
}

function showCharts(): void {
  if (!pageState) return;
  const { states, lanes, over } = pageState;
  const active = activeLane.among(lanes);
  const chosen = lanes.find(({ key }) => String(key) === picked);
  const lane = chosen ?? active;
  // `states` has the main browser's states, but the lane may be in another browser.
  const browserName = room?.lanes.find(({ key }) => key === lane?.key)?.browser;
  const other = room?.browsers.slice(1).find(({ name }) => name === browserName);
  const shared = other ? [...states.filter((state) => !state.startsWith('browser.')), ...other.states] : states;
  highlight([...shared, ...(lane?.states ?? [])]);
  showTurn(over ? ENDINGS[over] : turnIn(active?.states));
  write('lane-name', lane ? lane.label || `Lane ${lane.key}` : '');
  write('browser-name', (other ?? room?.browsers[0])?.name ?? '');
  follow.ariaPressed = String(!chosen);
  for (const button of laneList.querySelectorAll('button')) {
    const key = button.closest('tr')?.dataset.key;
    button.ariaPressed = String(key === String(chosen?.key));
    button.closest('tr')?.classList.toggle('charted', key === String(lane?.key));
  }
}

/** Clears everything that may be out of date, and keeps the past events. */
function showDisconnected(turn: typeof OFFLINE): void {
  showBoards({ browsers: [], lanes: [], personLooks: false, events: room?.events ?? [] }, 0);
  [pageState, room, picked] = [undefined, undefined, undefined];
  highlight([]);
  showTurn(turn);
}
