import type { ShownTabs } from '../../core/screen.ts';
import { ACTIVITY_MS, MAX_NOTE, type Scene } from '../../core/viewer-news.ts';
import { ActiveLane, light } from './charts.ts';
import { element, write } from './dom.ts';
import { Line } from './line.ts';
import { Stage } from './stage.ts';
import { TabBar } from './tab-bar.ts';
import { announce, ENDINGS, EXPIRED, OFFLINE, type Turn } from './turn.ts';

// The page of a handoff, and of `pillion show`.

const TURNS: Record<'handoff' | 'claim', Turn> = {
  handoff: { who: 'person', title: 'Your turn', detail: 'The agent waits until you hand the browser back.' },
  claim: { who: 'person', title: 'All yours', detail: 'Agents keep working in their own tabs.' },
};

const { dataset: page } = document.body;
const note = element('note', HTMLTextAreaElement);
const controls = element('controls', HTMLFieldSetElement);
const activeLane = new ActiveLane();
const line: Line = new Line({
  news(news) {
    if (news.type === 'scene') showScene(news);
    else if (news.type === 'tabs') showTabs(news);
    else if (stage.screen?.kind === 'vnc') stage.screen.inserted(news.delivered);
  },
  frame: (jpeg) => stage.screen?.kind === 'screencast' && stage.screen.paint(jpeg),
  dropped() {
    light([]);
    suspend(OFFLINE, 'offline');
  },
  refused() {
    light(page.kind === 'handoff' ? ['handoff.rehidden'] : []);
    suspend(EXPIRED, 'over');
  },
});
const stage = new Stage(line);
const tabBar = new TabBar(line, () => stage.focus());

note.maxLength = MAX_NOTE;
element('done', HTMLElement).addEventListener('click', () => finish('done'));
element('cancel', HTMLElement).addEventListener('click', () => finish('cancelled'));
// Tab belongs to the page that is shown, so the keyboard needs another way out of it.
addEventListener('keydown', (event) => event.key === 'F8' && leavePicture(event), true);
reportActivity();

function showScene({ kind, states, lanes, reason, screen, over }: Scene): void {
  const lane = activeLane.among(lanes);
  light([...states, ...(lane?.states ?? [])]);
  Object.assign(page, { kind, screen: screen ?? '', phase: 'live' });
  if (over) return void suspend(ENDINGS[over], 'over', over);

  if (kind === 'handoff') {
    write('label', lane?.label || 'An agent');
    write('reason', reason || 'Please take over in the page below.');
  } else {
    write('label', 'Pillion’s browser');
    write('reason', 'Sign in to the sites that your agents will need.');
  }
  announce(TURNS[kind === 'handoff' ? kind : 'claim']);
  controls.disabled = false;
  stage.use(screen);
  if (!screen) stage.say('Chrome is restarting', 'Its tabs are lost, and its logins are kept.');
}

function showTabs(news: ShownTabs): void {
  tabBar.show(news);
  if (news.shown || stage.screen?.kind !== 'screencast') stage.occupy();
  else if (page.kind === 'claim') stage.vacate('No tab is open', 'Type an address above.');
  else stage.vacate('The tab has closed', '');
}

function suspend(turn: Turn, phase: 'offline' | 'over', outcome = ''): void {
  Object.assign(page, { phase, outcome });
  controls.disabled = true;
  announce(turn);
  stage.use(undefined);
  stage.say(turn.title, phase === 'over' ? `${turn.detail} You can close this page.` : turn.detail);
}

async function finish(outcome: 'done' | 'cancelled'): Promise<void> {
  await stage.screen?.flush();
  line.send({ type: 'finish', outcome, note: note.value.slice(0, MAX_NOTE) });
}

function leavePicture(event: KeyboardEvent): void {
  event.preventDefault();
  (page.kind === 'claim' ? element('done', HTMLElement) : note).focus();
}

/** Keeps the handoff from timing out while the person is at work. */
function reportActivity(): void {
  let last = -Infinity;
  const report = ({ timeStamp }: Event) => {
    if (timeStamp - last < ACTIVITY_MS) return;
    last = timeStamp;
    line.send({ type: 'active' });
  };
  for (const event of ['pointerdown', 'pointerup', 'pointermove', 'wheel', 'keydown', 'input', 'paste']) {
    addEventListener(event, report, { capture: true, passive: true });
  }
}
