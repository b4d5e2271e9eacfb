import type { Scene } from '../../core/viewer-news.ts';
import { ActiveLane, light } from './charts.ts';
import { element, offer, onChoice, write } from './dom.ts';
import { Line } from './line.ts';
import { announce, ENDINGS, OFFLINE, turnIn } from './turn.ts';

// The page of `pillion watch`: the charts alone.

const FOLLOW = 'follow';
const picker = element('lanes', HTMLElement);
const activeLane = new ActiveLane();
let picked = FOLLOW;
let scene: Scene | undefined;

new Line({
  news(news) {
    if (news.type === 'scene') scene = news;
    show();
  },
  dropped: () => goDark(OFFLINE),
  refused: () => goDark(ENDINGS.stopped),
});
onChoice(picker, (key) => {
  picked = key;
  show();
});

function show(): void {
  if (!scene) return;
  const { states, lanes, over } = scene;
  const active = activeLane.among(lanes);
  const chosen = lanes.find(({ key }) => String(key) === picked);
  const lane = chosen ?? active;
  const nameOf = ({ key, label }: Scene['lanes'][number]) => label || `Lane ${key}`;
  light([...states, ...(lane?.states ?? [])]);
  announce(over ? ENDINGS[over] : turnIn(lane?.states));
  write('lane-name', lane ? nameOf(lane) : '');
  offer(picker, [
    { key: FOLLOW, text: 'Follow the action', chosen: !chosen },
    ...lanes.map((each) => ({ key: String(each.key), text: nameOf(each), chosen: each === chosen })),
  ]);
}

/** States that can no longer be vouched for are not left lit. */
function goDark(turn: typeof OFFLINE): void {
  scene = undefined;
  light([]);
  announce(turn);
}
