import { ORPHAN } from '../../../../core/tabs.ts';
import { withTimeout } from '../../../../core/time.ts';
import type { PageInput } from '../../../../core/viewer/message.ts';
import type { ScreenCommand, ScreenSize, Size } from '../../../../core/viewer/screen.ts';
import { webAddress } from '../../../../core/viewer/site.ts';
import { ignoreClosed, ignoreInterrupted } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';
import { InputQueue } from './input-queue.ts';
import { refusePrinting } from './refuse-printing.ts';
import { Screencast } from './screencast.ts';
import { scaled } from './viewer-pointer.ts';
import type { ViewerSession } from './viewer-session.ts';
import type { ViewerTabSession } from './viewer-tab-session.ts';

const AGENTS_TAB =
  'An agent is working in this tab, so it stays on its page. Type an address to open a tab of your own.';

const FIT_MS = 2000;

/** Serves a viewer that shows a screencast, and returns the handler for its commands. */
export function serveScreencast(viewer: ViewerSession): (command: ScreenCommand) => unknown {
  const { shownTab, request } = viewer;
  const screencast = new Screencast({
    frame: (jpeg, site) => sendFrame(jpeg, site),
    resized: () => viewer.tabSession?.refit().catch(ignoreClosed),
    isResizing: () => Boolean(viewer.tabSession?.resizes),
  });
  let size: Extract<ScreenCommand, { type: 'fit' }> | undefined;
  let fittedWidth: number | undefined;
  let pinches = 0;
  let lastLabel = '';
  const sendFrame = (jpeg: Uint8Array, site: string) => {
    const label = `${site} ${fittedWidth} ${pinches}`;
    if (label !== lastLabel) viewer.send({ type: 'picture', site, width: fittedWidth, pinches });
    lastLabel = label;
    viewer.send({ type: 'frame', jpeg });
  };
  const resize = async (wanted: ScreenSize) => {
    const { tabSession } = viewer;
    // Under `pillion show`, an agent's tab keeps its size, because the agent may be working in it.
    if (tabSession?.tab.lane === (request.lane ?? ORPHAN)) {
      // What the person pressed before belongs to the old layout.
      const fitted = InputQueue.of(tabSession.tab)
        .drained()
        .then(() => tabSession.fit(viewer, wanted, request.phone))
        .catch(ignoreClosed);
      // A page that is busy or in a dialog is shown at its old size meanwhile.
      await withTimeout(tabSession.tab.dialog ? 0 : FIT_MS, fitted);
      void fitted.then(() => screencast.restartSoon());
    }
    if (wanted === size) fittedWidth = wanted.width;
  };
  const fit = () => size && screencast.pauseFor(resize(size));
  const open = async () => {
    const tab = await viewer.dependencies.tabs.open(ORPHAN);
    shownTab.show(tab);
    return tab;
  };
  let opening: Promise<Tab | undefined> = viewer.opened;
  const blankTab = () => {
    const blank = shownTab.tabs().find((tab) => shownTab.isOwn(tab) && tab.url === 'about:blank');
    if (blank) shownTab.show(blank);
    return blank ?? open();
  };
  const go = async (url: string) => {
    await opening;
    const { current } = shownTab;
    // An agent's tab is never taken off its page, where it may have a form half filled in.
    const tab = current && shownTab.isOwn(current) ? current : request.lane === undefined && (await blankTab());
    if (!tab) return;
    await Promise.all([tab.resumed, viewer.tabSession?.ready]);
    // A tab with emulated focus can crash if it navigates before its process has answered anything.
    if (tab.url === '' || tab.url === 'about:blank') await tab.ping();
    await tab.session.send('Page.navigate', { url });
  };

  viewer.on('tabSession', () => {
    void fit();
    screencast.show(shownTab.current);
  });
  screencast.show(shownTab.current);
  viewer.subscriptions.defer(() => screencast.show(undefined));
  refusePrinting(viewer).catch(ignoreClosed);

  return (command) => {
    const { current } = shownTab;
    switch (command.type) {
      case 'active':
      case 'answer':
      case 'copy':
      case 'press':
      case 'awaitKeys':
      case 'findFocus':
        return;
      case 'painted':
        return screencast.painted();
      case 'fit':
        size = command;
        return fit();
      case 'pick':
        return shownTab.show(shownTab.find(command.tab) ?? shownTab.current);
      case 'open':
        if (request.lane === undefined) opening = open().catch(ignoreClosed);
        return;
      case 'go': {
        const url = webAddress(command.address);
        return url && go(url);
      }
      case 'history':
        if (current && !shownTab.isOwn(current)) return viewer.send({ type: 'notice', text: AGENTS_TAB });
        return current && goThroughHistory(current.session, command.by);
      // The viewer has shown the pinch already, so Chrome's steps towards it are left out.
      case 'pinch':
        pinches++;
        return viewer.tabSession && screencast.pauseFor(pinch(viewer.tabSession, command, screencast.size));
      case 'files':
        return viewer.giveFiles(command.paths, command.at && scaled(command.at, screencast.size));
      default:
        return (
          viewer.tabSession && InputQueue.of(viewer.tabSession.tab).push(viewer.tabSession, command, screencast.size)
        );
    }
  };
}

/** Settles when the page has been drawn at its new zoom. */
async function pinch(tabSession: ViewerTabSession, input: PageInput, size: Size): Promise<void> {
  const { tab } = tabSession;
  InputQueue.of(tab).push(tabSession, input, size);
  await InputQueue.of(tab).drained();
  const drawn = tab.injectedInMain().then((main) => main.call('afterDrawing'));
  await withTimeout(FIT_MS, drawn.catch(ignoreInterrupted));
}

/** Goes back or forward, or with 0 reloads. */
async function goThroughHistory(session: Session, by: number): Promise<unknown> {
  if (by === 0) return session.send('Page.reload');
  const { entries, currentIndex } = await session.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + by];
  // The blank page with which every tab starts is skipped.
  return entry && entry.url !== 'about:blank' && session.send('Page.navigateToHistoryEntry', { entryId: entry.id });
}
