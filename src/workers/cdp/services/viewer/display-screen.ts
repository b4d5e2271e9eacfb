import type { DisposableStack } from '../../../../core/emitter.ts';
import { ORPHAN } from '../../../../core/tabs.ts';
import { withTimeout } from '../../../../core/time.ts';
import { MAX_TEXT } from '../../../../core/viewer/limits.ts';
import type { Point, ScreenCommand, ScreenSize } from '../../../../core/viewer/screen.ts';
import { ignoreClosed, ignoreInterrupted } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';
import { findFront, keepInFront, minimiseOtherWindows, restoreWindow } from './keep-in-front.ts';
import { suppressNativePopups } from './viewer-scripts.ts';
import type { ViewerSession } from './viewer-session.ts';

/** Longer than the gap between two reports of activity, so that the last click of a burst is not missed. */
const UPDATE_MS = 400;
/** How long to wait for the marker key before asking who has the focus, and how long if the page has it. */
const MARKER_MS = 150;
const SLOW_MARKER_MS = 2000;

/**
 * Serves a viewer that shows the whole display, with what VNC lacks: text outside ASCII, files, and keeping the
 * person's tab in front. Returns the handler for the viewer's commands.
 */
export function serveDisplay(viewer: ViewerSession): (command: ScreenCommand) => unknown {
  const { shownTab, subscriptions } = viewer;
  const { browserTarget, tabs, windows, lanes, pinner, settings } = viewer.dependencies;
  const { lane, kind } = viewer.request;
  const isForeign = (tab: Tab) => lane !== undefined && tab.lane !== lane && tab.lane !== ORPHAN;
  const follows = (tab: Tab) => tab === shownTab.current || tab.lane === lane || tab.lane === ORPHAN;
  // sway does not let a window take the focus by itself, so there the others can stay up.
  const minimises = settings.display === 'xvnc';
  let size: ScreenSize | undefined;

  // Under `pillion show` the person may use any tab of the main window, and its popups.
  const isIsolated = (tab: Tab) => lanes.find(tab.lane)?.context !== undefined;
  const minimiseOthers = async () => {
    if (kind !== 'vnc' || subscriptions.disposed) return false;
    // A minimised window has a thicker frame, which would shrink its page.
    await pinner.hold(follows, shownTab.current);
    const unwanted = lane === undefined ? isIsolated : isForeign;
    return !subscriptions.disposed && minimises && minimiseOtherWindows(windows, tabs.all(), unwanted);
  };
  const raise = (tab = shownTab.current) => {
    if (!tab) return;
    shownTab.show(tab);
    windows.bringToFront(tab.targetId).then(minimiseOthers).catch(ignoreClosed);
  };
  // Chrome sends no event when the person changes tabs, so the pages are asked after input and loads.
  const updateFront = async () => {
    // A tab that is in use claims to be in front wherever it is, and a lane's popup is in use from when it opens.
    if (lane !== undefined) for (const tab of shownTab.tabs()) tab.setInUse(false);
    const before = shownTab.current;
    const asked = tabs.all().filter((tab) => !isForeign(tab));
    const front = await findFront(asked, before);
    if (shownTab.current !== before || subscriptions.disposed) return front;
    // In a handoff over VNC, another lane's tab must never stay in front.
    if (!front && lane !== undefined && kind === 'vnc') raise();
    else shownTab.show(front?.tab);
    return front;
  };
  const updateFrontSoon = trailing(UPDATE_MS, updateFront, subscriptions);

  // Text comes by CDP and keys by VNC, so the viewer sends a marker key first, and the text waits for it.
  const nextMarker = () => new Promise<true>((resolve) => viewer.once('marker', () => resolve(true)));
  let marked = nextMarker();
  const insert = async (text: string, pasted: boolean) => {
    if (shownTab.current?.dialog) return false;
    const focused = (await withTimeout(MARKER_MS, marked)) || (await updateFront())?.focused;
    if (focused && (await withTimeout(SLOW_MARKER_MS, marked))) marked = nextMarker();
    const { tabSession } = viewer;
    if (!focused || !tabSession) return false;
    await (pasted ? tabSession.paste(text) : tabSession.tab.session.send('Input.insertText', { text }));
    return true;
  };
  const pointAt = async ({ x, y }: Point) => {
    const main = viewer.tabSession?.tab.injectedInMain();
    const corner = await main?.then((injected) => injected.call('viewportCorner')).catch(ignoreInterrupted);
    const { width, height } = size ?? settings.screen;
    return corner && { x: x * width - corner.x, y: y * height - corner.y };
  };

  if (lane === undefined) {
    shownTab.show(undefined);
    const mainTarget = minimises ? tabs.keepAliveTarget : undefined;
    restoreWindow(windows, mainTarget).then(minimiseOthers).catch(ignoreClosed);
    shownTab.on('changed', trailing(UPDATE_MS, minimiseOthers, subscriptions));
  } else {
    const setFrozen = (frozen: boolean) => viewer.send({ type: 'frozen', frozen });
    viewer.on('focus', keepInFront({ tabs, isForeign, raise, minimiseOthers, setFrozen }, subscriptions));
    suppressNativePopups(tabs, isForeign, subscriptions);
    // When a popup closes, Chrome shows whichever window lies under it.
    shownTab.on('returned', raise);
    for (const tab of shownTab.tabs()) tab.setInUse(false);
    raise();
  }
  updateFrontSoon();
  shownTab.on('changed', updateFrontSoon);
  shownTab.on('shown', () => pinner.free(follows));
  subscriptions.defer(() => pinner.release(follows));

  return async (command) => {
    switch (command.type) {
      case 'active':
        return updateFrontSoon();
      // A popup that has slipped behind the main window cannot be reached in any other way.
      case 'pick':
        return raise(shownTab.find(command.tab));
      case 'fit':
        size = command;
        await pinner.hold(follows, shownTab.current);
        return viewer.send({ type: 'resize', size });
      case 'files':
        return viewer.giveFiles(command.paths, command.at && (await pointAt(command.at)));
      case 'text':
      case 'paste': {
        const delivered = await insert(command.text, command.type === 'paste').catch(ignoreInterrupted);
        return viewer.send(
          delivered ? { type: 'inserted', where: 'inPage' } : { type: 'notInPage', text: command.text },
        );
      }
      // The clipboard is read by CDP, because wayvnc garbles all but ASCII.
      case 'copy': {
        const text = await browserTarget.readClipboard().catch(ignoreClosed);
        return text && viewer.send({ type: 'copied', text: text.slice(0, MAX_TEXT + 1) });
      }
    }
  };
}

/** Every call is followed by `work` at least `ms` later, however many come in between. */
function trailing(ms: number, work: () => unknown, subscriptions: DisposableStack): () => void {
  let due: NodeJS.Timeout | undefined;
  let again = false;
  subscriptions.defer(() => clearTimeout(due));
  return function call() {
    again = due !== undefined;
    due ??= setTimeout(() => {
      due = undefined;
      if (again) call();
      work();
    }, ms);
  };
}
