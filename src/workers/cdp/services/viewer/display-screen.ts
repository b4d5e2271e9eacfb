import { once } from 'node:events';
import { ORPHAN } from '../../../../core/tabs.ts';
import type { Point, ScreenCommand, ScreenSize } from '../../../../core/viewer/screen.ts';
import { MAX_TEXT } from '../../../../core/viewer/updates.ts';
import { alreadyGone, withTimeout } from '../../../../core/with-timeout.ts';
import type { Tab } from '../../targets/tab.ts';
import { bringForward } from '../windows/bring-forward.ts';
import { minimiseOtherWindows, restoreMainWindow } from '../windows/minimise-other-windows.ts';
import { findFront } from './find-front.ts';
import { KeepInFront } from './keep-in-front.ts';
import { readClipboard } from './read-clipboard.ts';
import { suppressNativePopups } from './suppress-native-popups.ts';
import type { ViewerSession } from './viewer-session.ts';
import { ViewportPinner } from './viewport-pinner.ts';

/** Longer than the gap between two reports of activity, so that the last click of a burst is not missed. */
const GLANCE_MS = 400;
/** A marker that takes longer has most likely gone to Chrome itself. A page that has the focus is given more. */
const MARKER_MS = 150;
const SLOW_MARKER_MS = 2000;

/** Does for a viewer of the display what VNC cannot. Gives the function that takes the viewer's commands. */
export function serveDisplay(viewer: ViewerSession): (command: ScreenCommand) => unknown {
  const { browser, stage, signal } = viewer;
  const { lane, kind } = viewer.request;
  const isForeign = (tab: Tab) => lane !== undefined && tab.lane !== lane && tab.lane !== ORPHAN;
  const follows = (tab: Tab) => tab === stage.shown || tab.lane === lane || tab.lane === ORPHAN;
  const steady = ViewportPinner.of(browser);
  let size: ScreenSize | undefined;

  // Under `pillion show` the person may use any tab of the main window, and its popups.
  const isIsolated = (tab: Tab) => browser.lanes.get(tab.lane)?.jar !== undefined;
  const stowOthers = async () => {
    if (kind !== 'vnc' || signal.aborted) return false;
    // A minimised window has a thicker frame, which would shrink its page.
    await steady.hold(follows, stage.shown);
    return !signal.aborted && minimiseOtherWindows(browser, lane === undefined ? isIsolated : isForeign);
  };
  const raise = (tab = stage.shown) => {
    if (!tab) return;
    stage.show(tab);
    bringForward(browser, tab.targetId).then(stowOthers, alreadyGone);
  };
  // The person changes tabs in Chrome itself, which tells nobody. So it is asked after input and loads.
  const glance = async () => {
    // A driven tab claims to be in front wherever it is, and a lane drives each of its popups as it opens.
    if (lane !== undefined) for (const tab of stage.tabs()) tab.drive(false);
    const before = stage.shown;
    const asked = browser.tabs.all().filter((tab) => !isForeign(tab));
    const front = await findFront(asked, before);
    if (stage.shown !== before || signal.aborted) return front;
    // The display has nothing else to look at, so the person's tab is never left behind another.
    if (!front && lane !== undefined && kind === 'vnc') raise();
    else stage.show(front?.tab);
    return front;
  };
  const glanceSoon = trailing(GLANCE_MS, glance, signal);

  // The viewer sends a marker key down the display's road, so that text cannot overtake the input before it.
  let marked = once(viewer, 'marker');
  const insert = async (text: string, pasted: boolean) => {
    if (stage.shown?.dialog) return false;
    const focused = (await withTimeout(MARKER_MS, marked)) || (await glance())?.focused;
    if (focused && (await withTimeout(SLOW_MARKER_MS, marked))) marked = once(viewer, 'marker');
    const { tabSession } = viewer;
    if (!focused || !tabSession) return false;
    await (pasted ? tabSession.paste(text) : tabSession.tab.session.send('Input.insertText', { text }));
    return true;
  };
  const pointAt = async ({ x, y }: Point) => {
    const corner = await viewer.tabSession?.scripts.in(viewer.tabSession.tab.targetId)?.call('corner');
    const { width, height } = size ?? browser.settings.screen;
    return corner && { x: x * width - corner.x, y: y * height - corner.y };
  };

  if (lane === undefined) {
    stage.show(undefined);
    void restoreMainWindow(browser).then(stowOthers);
    stage.on('changed', trailing(GLANCE_MS, stowOthers, signal));
  } else {
    const cover = (covered: boolean) => viewer.tell({ type: 'covered', covered });
    const keepAlive = new KeepInFront({ tabs: browser.tabs, isForeign, raise, stow: stowOthers, cover }, signal);
    viewer.on('focus', (has) => keepAlive.focus(has));
    suppressNativePopups(browser, isForeign, signal);
    // When a popup closes, Chrome shows whichever window lies under it.
    stage.on('returned', raise);
    for (const tab of stage.tabs()) tab.drive(false);
    raise();
  }
  glanceSoon();
  stage.on('changed', glanceSoon).on('shown', () => steady.free(follows));
  signal.addEventListener('abort', () => steady.release(follows));

  return async (command) => {
    switch (command.type) {
      case 'active':
        return glanceSoon();
      // A popup that has slipped behind the main window cannot be reached in any other way.
      case 'pick':
        return raise(stage.find(command.tab));
      case 'fit':
        size = command;
        await steady.hold(follows, stage.shown);
        return viewer.tell({ type: 'resize', size });
      case 'files':
        return viewer.give(command.paths, command.at && (await pointAt(command.at)));
      case 'text':
      case 'paste': {
        const delivered = await insert(command.text, command.type === 'paste').catch(() => false);
        return viewer.tell(delivered ? { type: 'inserted', fate: 'inPage' } : { type: 'stray', text: command.text });
      }
      // Not as VNC tells it, since wayvnc garbles all but ASCII.
      case 'copy': {
        const text = await readClipboard(browser.connection).catch(alreadyGone);
        return text && viewer.tell({ type: 'copied', text: text.slice(0, MAX_TEXT + 1) });
      }
    }
  };
}

/** Every call is followed by `work` at least `ms` later, however many come in between. */
function trailing(ms: number, work: () => unknown, signal: AbortSignal): () => void {
  let due: NodeJS.Timeout | undefined;
  let again = false;
  signal.addEventListener('abort', () => clearTimeout(due));
  return function call() {
    again = due !== undefined;
    due ??= setTimeout(() => {
      due = undefined;
      if (again) call();
      work();
    }, ms);
  };
}
