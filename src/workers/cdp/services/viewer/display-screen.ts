import { MAX_TEXT } from '../../../../core/viewer/limits.ts';
import type { Point, ScreenCommand, ScreenSize } from '../../../../core/viewer/screen.ts';
import { ignoreClosed, ignoreInterrupted } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';
import { DisplayFocus } from './display-focus.ts';
import { holdDisplay } from './display-hold.ts';
import { FrontTab } from './front-tab.ts';
import { InputQueue } from './input-queue.ts';
import { placePopup } from './place-popup.ts';
import type { ViewerSession } from './viewer-session.ts';

/**
 * Serves a viewer that shows the whole display, and returns the handler for its commands. VNC carries the picture and
 * the pointer. Keys for the page come here, and go to the shown tab's own session, where no other page can get them.
 */
export function serveDisplay(viewer: ViewerSession): (command: ScreenCommand) => unknown {
  const { shownTab, subscriptions } = viewer;
  const { browserTarget, windows, pinner, settings } = viewer.dependencies;
  const follows = (tab: Tab) => tab === shownTab.current || shownTab.isOwn(tab);
  let size: ScreenSize | undefined;
  let held = false;

  const raise = async (tab = shownTab.current) => {
    if (!held || !tab) return;
    shownTab.show(tab);
    // An agent's tab that is in use would not say whether it has the focus.
    tab.setInUse(false);
    // A popup leaves room around it, which must not show another lane's window.
    for (const each of [tab.opener, tab]) if (each && !each.session.ended) await windows.bringToFront(each.targetId);
    // A page that has had input by CDP believes that it has the focus, so it must really have it.
    if (tab.url !== 'about:blank' && !tab.dialog) await tab.session.send('Page.bringToFront');
  };
  const raiseShown = () => void raise().catch(ignoreClosed);
  const resize = async () => {
    if (!held || !size) return;
    await pinner.hold(follows, shownTab.current);
    viewer.send({ type: 'resize', size });
  };
  const pointAt = async ({ x, y }: Point) => {
    const main = viewer.tabSession?.tab.injectedInMain();
    const corner = await main?.then((injected) => injected.call('viewportCorner')).catch(ignoreInterrupted);
    const { width, height } = size ?? settings.screen;
    return corner && { x: x * width - corner.x, y: y * height - corner.y };
  };

  // In a handoff, another lane's tab must not stay in front, as it would after Ctrl+Tab.
  const front = new FrontTab(viewer, viewer.request.lane === undefined ? undefined : raiseShown);
  const focus = new DisplayFocus(viewer, front);
  const onLost = () => {
    held = false;
    front.stop();
    viewer.send({ type: 'displayLost' });
  };
  const start = async () => {
    held = await holdDisplay(viewer, onLost);
    await viewer.opened;
    await raise().catch(ignoreClosed);
    if (!held) return;
    front.start();
    viewer.send({ type: 'displayHeld' });
    await resize();
  };
  // When a popup closes, Chrome shows whichever window lies under it.
  shownTab.on('changed', () => {
    const popup = held && settings.display === 'xvnc' && shownTab.current?.opener && shownTab.current;
    if (popup) placePopup(windows, popup, size ?? settings.screen).catch(ignoreClosed);
  });
  shownTab.on('returned', raiseShown);
  shownTab.on('shown', () => pinner.free(follows));
  subscriptions.defer(() => {
    held = false;
    void pinner.release(follows);
  });
  start().catch(ignoreInterrupted);

  return async (command) => {
    const { tabSession } = viewer;
    switch (command.type) {
      case 'key':
      case 'text':
      case 'paste':
        return tabSession && InputQueue.of(tabSession.tab).push(tabSession, command);
      case 'awaitKeys':
        if (tabSession) await InputQueue.of(tabSession.tab).drained();
        return viewer.send({ type: 'keysDelivered' });
      case 'press':
        return focus.expectPress();
      case 'findFocus': {
        const inPage = await focus.isInPage(command.marked);
        // Once the display is lost, whatever has the focus there may be another lane's.
        return viewer.send({ type: 'focusFound', inPage: inPage || !held });
      }
      case 'active':
        return front.updateSoon();
      // A popup that has slipped behind the main window cannot be reached in any other way.
      case 'pick':
        return raise(shownTab.find(command.tab));
      case 'fit':
        size = command;
        return resize();
      case 'files':
        return viewer.giveFiles(command.paths, command.at && (await pointAt(command.at)));
      // The clipboard is read by CDP, because wayvnc garbles all but ASCII.
      case 'copy': {
        const text = await browserTarget.readClipboard().catch(ignoreClosed);
        return text && viewer.send({ type: 'copied', text: text.slice(0, MAX_TEXT + 1) });
      }
    }
  };
}
