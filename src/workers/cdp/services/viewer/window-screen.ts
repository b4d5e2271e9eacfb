import type { ScreenCommand } from '../../../../core/viewer/screen.ts';
import { FrontTab } from './front-tab.ts';
import type { ViewerSession } from './viewer-session.ts';

/** Serves the panel beside Chrome's real window on the person's desktop, and returns the handler for its commands. */
export function serveWindow(viewer: ViewerSession): (command: ScreenCommand) => unknown {
  const { shownTab, dependencies } = viewer;
  const front = new FrontTab(viewer);
  front.start();
  return (command) => {
    if (command.type === 'active') return front.updateSoon();
    const tab = command.type === 'pick' && shownTab.find(command.tab);
    if (!tab) return;
    shownTab.show(tab);
    return dependencies.windows.bringToFront(tab.targetId);
  };
}
