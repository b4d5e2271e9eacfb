import { once } from 'node:events';
import { ORPHAN } from '../../../core/tabs.ts';
import { MAX_TEXT } from '../../../core/viewer/news.ts';
import type { Point, ScreenCommand, ScreenSize } from '../../../core/viewer/screen.ts';
import { alreadyGone, within } from '../../../core/within.ts';
import type { Tab } from '../tabs/tab.ts';
import { bringForward } from '../window/bring-forward.ts';
import { findFront } from './find-front.ts';
import { KeepInFront } from './keep-in-front.ts';
import { muffle } from './muffle.ts';
import { readClipboard } from './read-clipboard.ts';
import type { Seat } from './seat.ts';
import { Steady } from './steady.ts';
import { stow, unstowMain } from './stow.ts';

/** Longer than the gap between two reports of activity, so that the last click of a burst is not missed. */
const GLANCE_MS = 400;
/** A marker that takes longer has most likely gone to Chrome itself. A page that has the focus is given more. */
const MARKER_MS = 150;
const SLOW_MARKER_MS = 2000;

/** Does for a viewer of the display what VNC cannot. Gives the function that takes the viewer's commands. */
export function accompanyDisplay(seat: Seat): (command: ScreenCommand) => unknown {
  const { browser, stage, signal } = seat;
  const { lane, kind } = seat.request;
  const isForeign = (tab: Tab) => lane !== undefined && tab.lane !== lane && tab.lane !== ORPHAN;
  const follows = (tab: Tab) => tab === stage.shown || tab.lane === lane || tab.lane === ORPHAN;
  const steady = Steady.of(browser);
  let size: ScreenSize | undefined;

  // Under `pillion show` the person may use any tab of the main window, and its popups.
  const isIsolated = (tab: Tab) => browser.lanes.get(tab.lane)?.jar !== undefined;
  const stowOthers = async () => {
    if (kind !== 'vnc' || signal.aborted) return false;
    // A minimised window has a thicker frame, which would shrink its page.
    await steady.hold(follows, stage.shown);
    return !signal.aborted && stow(browser, lane === undefined ? isIsolated : isForeign);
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
  let marked = once(seat, 'marker');
  const insert = async (text: string, pasted: boolean) => {
    if (stage.shown?.dialog) return false;
    const focused = (await within(MARKER_MS, marked)) || (await glance())?.focused;
    if (focused && (await within(SLOW_MARKER_MS, marked))) marked = once(seat, 'marker');
    const { escort } = seat;
    if (!focused || !escort) return false;
    await (pasted ? escort.paste(text) : escort.tab.session.send('Input.insertText', { text }));
    return true;
  };
  const pointAt = async ({ x, y }: Point) => {
    const corner = await seat.escort?.companions.in(seat.escort.tab.targetId)?.call('corner');
    const { width, height } = size ?? browser.settings.screen;
    return corner && { x: x * width - corner.x, y: y * height - corner.y };
  };

  if (lane === undefined) {
    stage.show(undefined);
    void unstowMain(browser).then(stowOthers);
    stage.on('changed', trailing(GLANCE_MS, stowOthers, signal));
  } else {
    const cover = (covered: boolean) => seat.tell({ type: 'covered', covered });
    const keeper = new KeepInFront({ tabs: browser.tabs, isForeign, raise, stow: stowOthers, cover }, signal);
    seat.on('focus', (has) => keeper.focus(has));
    muffle(browser, isForeign, signal);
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
        return seat.tell({ type: 'resize', size });
      case 'files':
        return seat.give(command.paths, command.at && (await pointAt(command.at)));
      case 'text':
      case 'paste': {
        const delivered = await insert(command.text, command.type === 'paste').catch(() => false);
        return seat.tell(delivered ? { type: 'inserted', fate: 'inPage' } : { type: 'stray', text: command.text });
      }
      // Not as VNC tells it, since wayvnc garbles all but ASCII.
      case 'copy': {
        const text = await readClipboard(browser.connection).catch(alreadyGone);
        return text && seat.tell({ type: 'copied', text: text.slice(0, MAX_TEXT + 1) });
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
