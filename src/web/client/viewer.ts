import { ACTIVITY_MS } from '../../core/viewer/limits.ts';
import type { PageState, ShownTabs, ViewerUpdate } from '../../core/viewer/screen.ts';
import { ActiveLane, highlight } from './charts.ts';
import { ConfirmationCard, QUESTIONS } from './confirmation.ts';
import { showTimeLeft } from './countdown.ts';
import { deviceQuery, shrinkForKeyboard, TOUCH } from './device.ts';
import { element, write } from './dom.ts';
import { Files } from './files.ts';
import { Note } from './note.ts';
import { copyToClipboard, notify } from './notice.ts';
import { addToTimeline, setUpPanel } from './panel.ts';
import { QuestionCard } from './question-card.ts';
import { setUpReason, showReason } from './reason.ts';
import { ReconnectingSocket } from './reconnecting-socket.ts';
import { ScreenArea } from './screen-area.ts';
import { setUpTabBar, showTabBar } from './tab-bar.ts';
import { ENDINGS, EXPIRED, OFFLINE, showTurn, type Turn } from './turn.ts';
import { setUpWholeWindow, showWholeWindow } from './whole-window.ts';

// The page of a handoff, and of `pillion show`.

const CHECK_MS = 10_000;
const TURNS: Record<'handoff' | 'claim', Turn> = {
  handoff: { who: 'person', title: 'Your turn', detail: 'The agent waits for you.' },
  claim: { who: 'person', title: 'All yours', detail: 'Agents keep working.' },
};

const { dataset: page } = document.body;
const controls = element('controls', HTMLFieldSetElement);
const activeLane = new ActiveLane();
const socket: ReconnectingSocket = new ReconnectingSocket(
  {
    onUpdate,
    onFrame: (jpeg) => area.screen?.kind === 'screencast' && area.screen.paint(jpeg),
    onDropped() {
      highlight([]);
      suspend(OFFLINE, 'offline');
    },
    onRefused() {
      highlight(page.kind === 'handoff' ? ['handoff.rehidden'] : []);
      suspend(EXPIRED, 'over');
    },
  },
  deviceQuery(),
);
const area = new ScreenArea(socket);
const files = new Files(socket);
const note = new Note(socket);
const questionCard = new QuestionCard(socket, files, () => area.focus());
const confirmationCard = new ConfirmationCard((request, decision) => {
  const outcome = decision === 'deny' ? 'cancelled' : 'done';
  socket.send({ type: 'finish', outcome, note: note.text, request, always: decision === 'always' });
  addToTimeline(decision === 'deny' ? 'You denied a request' : 'You allowed a request');
});
let lastSite: string | undefined;

element('done', HTMLElement).addEventListener('click', () => finish('done'));
element('cancel', HTMLElement).addEventListener('click', () => finish('cancelled'));
// The Tab key goes to the remote page, so F8 and Shift+F8 move the focus out of the picture.
addEventListener('keydown', (event) => event.key === 'F8' && leavePicture(event), true);
document.addEventListener('visibilitychange', () => {
  socket.send({ type: 'away', away: document.hidden });
  if (!document.hidden) socket.check();
});
setInterval(() => document.hidden || socket.check(), CHECK_MS);
document.body.classList.toggle('touch', TOUCH);
if (TOUCH) shrinkForKeyboard();
setUpPanel();
setUpReason();
setUpTabBar(socket, () => area.focus());
setUpWholeWindow(socket, area);
reportActivity();

function onUpdate(update: ViewerUpdate): unknown {
  switch (update.type) {
    case 'state':
      return showState(update);
    case 'tabs':
      return showTabs(update);
    case 'clock':
      return showTimeLeft(update.leftMs);
    case 'question':
      return questionCard.show(update.question);
    case 'copied':
      return copyToClipboard(update.text);
    case 'notice':
      return notify(update.text);
    case 'filesGiven':
      return files.onGiven(update);
    default:
      return area.onUpdate(update);
  }
}

function showState({ kind, states, lanes, reason, confirmation, screen, wholeWindow, over }: PageState): void {
  const lane = activeLane.among(lanes);
  const before = page.phase;
  highlight([...states, ...(lane?.states ?? [])]);
  Object.assign(page, { kind, screen: screen ?? '', phase: 'live' });
  if (over) return void suspend(ENDINGS[over], 'over', over);

  if (kind === 'handoff') {
    write('label', lane?.label || 'An agent');
    confirmationCard.show(confirmation);
    showReason(confirmation ? QUESTIONS[confirmation.kind] : reason || 'Please take over in the page below.');
    if (!before) addToTimeline('The agent asked for you', 'agent');
  } else {
    write('label', 'Pillion’s browser');
    showReason('Sign in to the sites that your agents will need.');
  }
  if (before !== 'live') addToTimeline(before ? 'You are back' : 'You took the browser');
  if (before !== 'live') note.sendAgain();
  showTurn({
    ...TURNS[kind === 'handoff' ? kind : 'claim'],
    ...(wholeWindow && { detail: 'All agents wait for you.' }),
  });
  showWholeWindow(wholeWindow);
  controls.disabled = false;
  area.use(screen);
  if (screen) return;
  files.abandon();
  questionCard.show(undefined);
  area.showMessage('Waiting for Chrome', 'Pillion is getting it back. Its logins are kept.');
}

function showTabs(update: ShownTabs): void {
  const site = update.shown?.site;
  showTabBar(update);
  area.onUpdate(update);
  if (site && site !== 'about:blank') {
    if (lastSite && site !== lastSite) addToTimeline(`You went to ${site}`);
    lastSite = site;
  }
  if (update.shown || area.screen?.kind !== 'screencast') area.showTab();
  else if (page.kind === 'claim') area.showNoTab('No tab is open', 'Type an address above.');
  else area.showNoTab('The tab has closed', '');
}

function suspend(turn: Turn, phase: 'offline' | 'over', outcome = ''): void {
  Object.assign(page, { phase, outcome });
  controls.disabled = true;
  showTurn(turn);
  addToTimeline(phase === 'over' ? turn.title : 'The connection dropped', turn.who);
  showTimeLeft(undefined);
  confirmationCard.show(undefined);
  questionCard.show(undefined);
  notify('');
  area.use(undefined);
  const closing = phase === 'over' ? 'You can close this page.' : undefined;
  area.showMessage(turn.title, [turn.detail, files.abandon(), closing].filter(Boolean).join(' '));
  if (phase === 'over') note.forget();
}

async function finish(outcome: 'done' | 'cancelled'): Promise<void> {
  if (outcome === 'done' && !(await files.arrived())) return;
  await area.screen?.flush();
  socket.send({ type: 'finish', outcome, note: note.text });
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
    // The input itself goes first, because this report sets the machines to work on the thread that passes it on.
    setTimeout(() => socket.send({ type: 'active' }));
  };
  for (const event of ['pointerdown', 'pointerup', 'pointermove', 'wheel', 'keydown', 'input', 'paste']) {
    addEventListener(event, report, { capture: true, passive: true });
  }
}
