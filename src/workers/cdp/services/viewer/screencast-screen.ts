import { ORPHAN } from '../../../../core/tabs.ts';
import type { ScreenCommand } from '../../../../core/viewer/screen.ts';
import { webAddress } from '../../../../core/viewer/site.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';
import { InputQueue } from './input-queue.ts';
import { Screencast } from './screencast.ts';
import { scaled } from './viewer-pointer.ts';
import type { ViewerSession } from './viewer-session.ts';

const AGENTS_TAB =
  'An agent is working in this tab, so it stays on its page. Type an address to open a tab of your own.';

/** Serves a viewer that shows a screencast, and returns the handler for its commands. */
export function serveScreencast(viewer: ViewerSession): (command: ScreenCommand) => unknown {
  const { shownTab, request } = viewer;
  const screencast = new Screencast({
    frame: (jpeg) => viewer.send({ type: 'frame', jpeg }),
    resized: () => viewer.tabSession?.refit().catch(ignoreClosed),
    isResizing: () => Boolean(viewer.tabSession?.resizes),
  });
  let size: Extract<ScreenCommand, { type: 'fit' }> | undefined;
  const fit = async () => {
    // Under `pillion show`, an agent's tab keeps its size, because the agent may be working in it.
    if (!size || shownTab.current?.lane !== (request.lane ?? ORPHAN)) return;
    await viewer.tabSession?.fit(viewer, size, request.phone).catch(ignoreClosed);
    screencast.restart?.();
    screencast.restartSoon();
  };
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
      case 'files':
        return viewer.giveFiles(command.paths, command.at && scaled(command.at, screencast.size));
      default:
        return (
          viewer.tabSession && InputQueue.of(viewer.tabSession.tab).push(viewer.tabSession, command, screencast.size)
        );
    }
  };
}

/** Goes back or forward, or with 0 reloads. */
async function goThroughHistory(session: Session, by: number): Promise<unknown> {
  if (by === 0) return session.send('Page.reload');
  const { entries, currentIndex } = await session.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + by];
  // The blank page with which every tab starts is skipped.
  return entry && entry.url !== 'about:blank' && session.send('Page.navigateToHistoryEntry', { entryId: entry.id });
}
