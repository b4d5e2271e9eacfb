import { ORPHAN } from '../../../../core/tabs.ts';
import type { ScreenCommand } from '../../../../core/viewer/screen.ts';
import { webAddress } from '../../../../core/viewer/site.ts';
import type { Session } from '../../connection/session.ts';
import { InputQueue } from './input-queue.ts';
import { Screencast } from './screencast.ts';
import type { ViewerSession } from './viewer-session.ts';

/** Shows a viewer one tab at a time, as frames. Gives the function that takes the viewer's commands. */
export function serveScreencast(viewer: ViewerSession): (command: ScreenCommand) => unknown {
  const { shownTab, request } = viewer;
  const screencast = new Screencast({
    frame: (jpeg) => viewer.send({ type: 'frame', jpeg }),
    resized: () => viewer.tabSession?.refit(),
  });
  const input = new InputQueue();
  let size: Extract<ScreenCommand, { type: 'fit' }> | undefined;
  const fit = () => {
    // Under `pillion show`, an agent may be at work in the tab.
    if (!size || shownTab.current?.lane !== (request.lane ?? ORPHAN)) return;
    viewer.tabSession?.fit(viewer, size, request.phone);
    screencast.retakeSoon();
  };
  const open = async () => {
    const tab = await viewer.dependencies.tabs.open(ORPHAN);
    shownTab.show(tab);
    await Promise.all([tab.resumed, viewer.tabSession?.ready]);
    // A tab with emulated focus can crash if it navigates before its process has answered anything.
    await tab.ping();
    return tab;
  };
  const go = async (url: string) => (shownTab.current ?? (await open())).session.send('Page.navigate', { url });

  viewer.on('tabSession', () => {
    fit();
    screencast.show(shownTab.current);
  });
  screencast.show(shownTab.current);
  viewer.subscriptions.defer(() => screencast.show(undefined));

  return (command) => {
    switch (command.type) {
      case 'active':
      case 'answer':
      case 'copy':
        return;
      case 'painted':
        return screencast.painted();
      case 'fit':
        size = command;
        return fit();
      case 'pick':
        return shownTab.show(shownTab.find(command.tab) ?? shownTab.current);
      case 'open':
        return request.lane === undefined && open();
      case 'go': {
        const url = webAddress(command.address);
        return url && (shownTab.current || request.lane === undefined) && go(url);
      }
      case 'travel':
        return shownTab.current && travel(shownTab.current.session, command.by);
      case 'files':
        return viewer.give(command.paths, command.at && screencast.pointAt(command.at));
      default:
        return viewer.tabSession && input.push(viewer.tabSession, command, screencast.size);
    }
  };
}

/** Goes back or forward, or with 0 reloads. */
async function travel(session: Session, by: number): Promise<unknown> {
  if (by === 0) return session.send('Page.reload');
  const { entries, currentIndex } = await session.send('Page.getNavigationHistory');
  const entry = entries[currentIndex + by];
  // The blank page that a tab is born with is no place that the person has been.
  return entry && entry.url !== 'about:blank' && session.send('Page.navigateToHistoryEntry', { entryId: entry.id });
}
