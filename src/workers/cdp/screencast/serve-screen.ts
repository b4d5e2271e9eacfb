import type { Channel } from '../../../core/channel.ts';
import { type ScreenCommand, type ScreenNews, type ScreenRequest, webAddress } from '../../../core/screen.ts';
import { ORPHAN } from '../../../core/tabs.ts';
import { alreadyGone } from '../../../core/within.ts';
import type { Browser } from '../browser.ts';
import type { Tab } from '../tab.ts';
import { Camera } from './camera.ts';
import { findFront } from './find-front.ts';
import { InputQueue } from './input-queue.ts';
import { Stage } from './stage.ts';

type ScreenChannel = Channel<ScreenCommand, ScreenNews>;

/** Longer than the gap between two reports of activity, so that the last click of a burst is not missed. */
const GLANCE_MS = 400;

/** Serves one viewer's screen until its channel closes. */
export function serveScreen(browser: Browser, request: ScreenRequest, channel: ScreenChannel): void {
  const stage = new Stage(browser.tabs, request, channel.send);
  channel.onClose(() => stage.close());
  if (request.kind === 'screencast') cast(browser, request, stage, channel);
  else accompanyDisplay(browser, request, stage, channel);
}

function cast(browser: Browser, { lane }: ScreenRequest, stage: Stage, channel: ScreenChannel): void {
  const camera = new Camera(browser.connection, (jpeg) => channel.send({ type: 'frame', jpeg }));
  const input = new InputQueue();
  const open = async () => {
    const tab = await browser.tabs.open(ORPHAN);
    // A new tab is paused for a moment, and an address given to it then is never loaded.
    await tab.session.send('Runtime.runIfWaitingForDebugger');
    stage.show(tab);
    return tab;
  };
  const go = async (url: string) => (stage.shown ?? (await open())).session.send('Page.navigate', { url });

  stage.on('shown', (tab) => camera.aim(tab));
  camera.aim(stage.shown);
  channel.onClose(() => camera.aim(undefined));
  channel.onMessage((command) => {
    switch (command.type) {
      case 'active':
        return;
      case 'painted':
        return camera.painted();
      case 'pick':
        return stage.show(stage.find(command.tab) ?? stage.shown);
      case 'open':
        return lane === undefined && open().catch(alreadyGone);
      case 'go': {
        const url = webAddress(command.address);
        return lane === undefined && url && go(url).catch(alreadyGone);
      }
      default:
        return stage.shown && input.push(stage.shown.session, command, camera.size);
    }
  });
}

/** On a display the person changes tabs in Chrome itself, which tells nobody. So it is asked after input and loads. */
function accompanyDisplay(browser: Browser, { lane }: ScreenRequest, stage: Stage, channel: ScreenChannel): void {
  const glance = async () => {
    // A driven tab claims to be in front wherever it is, and a lane drives each of its popups as it opens.
    if (lane !== undefined) for (const tab of stage.tabs()) tab.drive(false);
    const before = stage.shown;
    const front = await findFront(browser.tabs.all(), before);
    if (stage.shown === before) stage.show(front?.tab);
    return front;
  };
  let due: NodeJS.Timeout | undefined;
  let again = false;
  // Every cause is followed by a glance at least GLANCE_MS later, however many come in between.
  const glanceSoon = () => {
    again = due !== undefined;
    due ??= setTimeout(() => {
      due = undefined;
      if (again) glanceSoon();
      void glance();
    }, GLANCE_MS);
  };
  const raise = (tab: Tab | undefined) => {
    if (!tab) return;
    stage.show(tab);
    browser.connection.root.send('Target.activateTarget', { targetId: tab.targetId }).catch(alreadyGone);
  };
  const insert = async (text: string) => {
    const front = await glance();
    if (!front?.focused) return false;
    return front.tab.session.send('Input.insertText', { text }).then(
      () => true,
      () => false,
    );
  };

  if (lane === undefined) stage.show(undefined);
  else raise(stage.shown);
  glanceSoon();
  stage.on('changed', glanceSoon);
  channel.onClose(() => clearTimeout(due));
  channel.onMessage(async (command) => {
    if (command.type === 'active') glanceSoon();
    // A popup that has slipped behind the main window cannot be reached in any other way.
    if (command.type === 'pick') raise(stage.find(command.tab));
    if (command.type === 'text') channel.send({ type: 'inserted', delivered: await insert(command.text) });
  });
}
