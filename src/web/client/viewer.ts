import type { ShownTabs } from '../../core/viewer/screen.ts';
import { ACTIVITY_MS, MAX_NOTE, type Scene, type ViewerUpdate } from '../../core/viewer/updates.ts';
import { ActiveLane, light } from './charts.ts';
import { passCopy } from './clipboard.ts';
import { Clock } from './clock.ts';
import { QUESTIONS, showDeed } from './deed-card.ts';
import { deviceQuery, TOUCH, yieldToKeyboard } from './device.ts';
import { element, write } from './dom.ts';
import { Files } from './files.ts';
import { notify } from './notice.ts';
import { Panel } from './panel.ts';
import { QuestionCard } from './question-card.ts';
import { ReconnectingSocket } from './reconnecting-socket.ts';
import { Stage } from './stage.ts';
import { TabBar } from './tab-bar.ts';
import { announce, ENDINGS, EXPIRED, OFFLINE, type Turn } from './turn.ts';

// The page of a handoff, and of `pillion show`.

const CHECK_MS = 10_000;
const TURNS: Record<'handoff' | 'claim', Turn> = {
  handoff: { who: 'person', title: 'Your turn', detail: 'The agent waits for you.' },
  claim: { who: 'person', title: 'All yours', detail: 'Agents keep working.' },
};

const { dataset: page } = document.body;
const note = element('note', HTMLTextAreaElement);
const controls = element('controls', HTMLFieldSetElement);
const activeLane = new ActiveLane();
const line: ReconnectingSocket = new ReconnectingSocket(
  {
    news: hear,
    frame: (jpeg) => stage.screen?.kind === 'screencast' && stage.screen.paint(jpeg),
    dropped() {
      light([]);
      suspend(OFFLINE, 'offline');
    },
    refused() {
      light(page.kind === 'handoff' ? ['handoff.rehidden'] : []);
      suspend(EXPIRED, 'over');
    },
  },
  deviceQuery(),
);
const panel = new Panel();
const clock = new Clock();
const stage = new Stage(line);
const files = new Files(line);
const tabBar = new TabBar(line, () => stage.focus());
const questionCard = new QuestionCard(line, files, () => stage.focus());
let lastSite: string | undefined;

note.maxLength = MAX_NOTE;
if (TOUCH) note.placeholder = 'Add a note';
note.value = sessionStorage.getItem(location.pathname) ?? '';
note.addEventListener('input', () => sessionStorage.setItem(location.pathname, note.value));
element('done', HTMLElement).addEventListener('click', () => finish('done'));
element('cancel', HTMLElement).addEventListener('click', () => finish('cancelled'));
// Tab belongs to the page that is shown, so the keyboard needs another way out of it: on, or with Shift back.
addEventListener('keydown', (event) => event.key === 'F8' && leavePicture(event), true);
document.addEventListener('visibilitychange', () => {
  line.send({ type: 'away', away: document.hidden });
  if (!document.hidden) line.check();
});
setInterval(() => document.hidden || line.check(), CHECK_MS);
document.body.classList.toggle('touch', TOUCH);
if (TOUCH) yieldToKeyboard();
reportActivity();

function hear(news: ViewerUpdate): unknown {
  switch (news.type) {
    case 'scene':
      return showScene(news);
    case 'tabs':
      return showTabs(news);
    case 'clock':
      return clock.set(news.leftMs);
    case 'question':
      return questionCard.show(news.question);
    case 'copied':
      return passCopy(news.text);
    case 'notice':
      return notify(news.text);
    case 'given': {
      const names = files.given(news.refusal);
      return names && panel.record(`You gave the page ${names}`);
    }
    default:
      return stage.hear(news);
  }
}

function showScene({ kind, states, lanes, reason, confirmation, screen, over }: Scene): void {
  const lane = activeLane.among(lanes);
  const before = page.phase;
  light([...states, ...(lane?.states ?? [])]);
  Object.assign(page, { kind, screen: screen ?? '', phase: 'live' });
  if (over) return void suspend(ENDINGS[over], 'over', over);

  if (kind === 'handoff') {
    write('label', lane?.label || 'An agent');
    showDeed(confirmation);
    write('reason', confirmation ? QUESTIONS[confirmation.kind] : reason || 'Please take over in the page below.');
    if (!before) panel.record('The agent asked for you', 'agent');
  } else {
    write('label', 'Pillion’s browser');
    write('reason', 'Sign in to the sites that your agents will need.');
  }
  if (before !== 'live') panel.record(before ? 'You are back' : 'You took the browser');
  announce(TURNS[kind === 'handoff' ? kind : 'claim']);
  controls.disabled = false;
  stage.use(screen);
  if (screen) return;
  questionCard.show(undefined);
  stage.say('Waiting for Chrome', 'Pillion is getting it back. Its logins are kept.');
}

function showTabs(news: ShownTabs): void {
  const site = news.shown?.site;
  tabBar.show(news);
  if (site && site !== 'about:blank') {
    if (lastSite && site !== lastSite) panel.record(`You went to ${site}`);
    lastSite = site;
  }
  if (news.shown || stage.screen?.kind !== 'screencast') stage.occupy();
  else if (page.kind === 'claim') stage.vacate('No tab is open', 'Type an address above.');
  else stage.vacate('The tab has closed', '');
}

function suspend(turn: Turn, phase: 'offline' | 'over', outcome = ''): void {
  Object.assign(page, { phase, outcome });
  controls.disabled = true;
  announce(turn);
  panel.record(phase === 'over' ? turn.title : 'The connection dropped', turn.who);
  clock.set(undefined);
  showDeed(undefined);
  questionCard.show(undefined);
  notify('');
  stage.use(undefined);
  stage.say(turn.title, phase === 'over' ? `${turn.detail} You can close this page.` : turn.detail);
  if (phase === 'over') sessionStorage.removeItem(location.pathname);
}

async function finish(outcome: 'done' | 'cancelled'): Promise<void> {
  await stage.screen?.flush();
  line.send({ type: 'finish', outcome, note: note.value.slice(0, MAX_NOTE) });
}

function leavePicture(event: KeyboardEvent): void {
  event.preventDefault();
  const after = page.kind === 'claim' ? 'done' : 'note';
  element(event.shiftKey ? 'fold' : after, HTMLElement).focus();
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
