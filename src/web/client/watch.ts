import type { Room } from '../../core/viewer/room.ts';
import type { Scene, ViewerUpdate } from '../../core/viewer/updates.ts';
import { ActiveLane, light } from './charts.ts';
import { element, write } from './dom.ts';
import { ReconnectingSocket } from './reconnecting-socket.ts';
import { showBoards } from './room/boards.ts';
import { announce, ENDINGS, OFFLINE, turnIn } from './turn.ts';

// The page of `pillion watch`.

const TICK_MS = 500;
const laneList = element('lanes', HTMLElement);
const follow = element('follow', HTMLButtonElement);
const activeLane = new ActiveLane();
let picked: string | undefined;
let scene: Scene | undefined;
let room: Room | undefined;
/** How far Pillion's clock is ahead of this one. */
let ahead = 0;

new ReconnectingSocket({
  news(news: ViewerUpdate | Room) {
    if (news.type === 'scene') scene = news;
    if (news.type === 'room') {
      [room, ahead] = [news, news.now - Date.now()];
      showRoom();
    }
    showCharts();
  },
  dropped: () => goDark(OFFLINE),
  refused: () => goDark(ENDINGS.stopped),
});
setInterval(showRoom, TICK_MS);
follow.addEventListener('click', () => pick(undefined));
laneList.addEventListener(
  'click',
  ({ target }) => target instanceof Element && pick(target.closest('tr')?.dataset.key),
);

function pick(key: string | undefined): void {
  picked = key;
  showCharts();
}

function showRoom(): void {
  if (room) showBoards(room, Date.now() + ahead);
}

function showCharts(): void {
  if (!scene) return;
  const { states, lanes, over } = scene;
  const active = activeLane.among(lanes);
  const chosen = lanes.find(({ key }) => String(key) === picked);
  const lane = chosen ?? active;
  // The scene has the main browser's states, and the lane may be in another.
  const browserName = room?.lanes.find(({ key }) => key === lane?.key)?.browser;
  const other = room?.browsers.slice(1).find(({ name }) => name === browserName);
  const shared = other ? [...states.filter((state) => !state.startsWith('browser.')), ...other.states] : states;
  light([...shared, ...(lane?.states ?? [])]);
  announce(over ? ENDINGS[over] : turnIn(active?.states));
  write('lane-name', lane ? lane.label || `Lane ${lane.key}` : '');
  write('browser-name', (other ?? room?.browsers[0])?.name ?? '');
  follow.ariaPressed = String(!chosen);
  for (const button of laneList.querySelectorAll('button')) {
    const key = button.closest('tr')?.dataset.key;
    button.ariaPressed = String(key === String(chosen?.key));
    button.closest('tr')?.classList.toggle('charted', key === String(lane?.key));
  }
}

/** What can no longer be vouched for is not left on show. The events did happen. */
function goDark(turn: typeof OFFLINE): void {
  showBoards({ browsers: [], lanes: [], personLooks: false, events: room?.events ?? [] }, 0);
  [scene, room, picked] = [undefined, undefined, undefined];
  light([]);
  announce(turn);
}
