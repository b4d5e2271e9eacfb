import { awakeNow } from '../../../../core/time.ts';
import type { Tab } from '../../targets/tab.ts';
import type { ViewerSession } from './viewer-session.ts';

/** A person who has done nothing for this long is no longer using Chrome's own interface. */
const IDLE_MS = 10_000;
const ASK_AGAIN_MS = 500;

/**
 * Keeps the display for one VNC viewer, so that no other lane's tab or window can come in front. When another lane or
 * viewer needs Chrome, the viewer is asked to change to a screencast, which nothing can cover.
 * Says whether the viewer has got the display. `onLost` is called if it cannot get it, or must give it up at once.
 */
export async function holdDisplay(viewer: ViewerSession, onLost: () => void): Promise<boolean> {
  const { subscriptions, shownTab } = viewer;
  const { focusLock, tabs, viewers } = viewer.dependencies;
  const { lane, exclusive } = viewer.request;
  let lost = false;
  let asking: NodeJS.Timeout | undefined;
  const lose = () => {
    lost = true;
    onLost();
  };
  const isRival = ({ request }: ViewerSession) => request.kind !== 'vnc' || request.lane !== lane;
  const rivals = () => [...viewers].filter(isRival);
  const askToYield = () => {
    clearTimeout(asking);
    if (exclusive || lost || (!focusLock.wanted && rivals().length === 0)) return;
    if (awakeNow() - viewer.lastInput > IDLE_MS) return lose();
    viewer.send({ type: 'displayWanted' });
    asking = setTimeout(askToYield, ASK_AGAIN_MS);
  };
  if (!exclusive && (!focusLock.isQuiet(lane) || rivals().length > 0)) {
    lose();
    return false;
  }

  // A page needs no input for a dialog, nor for a popup if its site is allowed them. Chrome reports either before it
  // moves the focus, so the viewer has left the display before it could take that move for the person's.
  const isForeign = (tab: Tab) => !shownTab.isOwn(tab) && tab !== shownTab.current;
  const watch = (tab: Tab) => subscriptions.defer(tab.events.on('dialogOpened', () => isForeign(tab) && lose()));
  const holder = { lane, onWanted: askToYield };
  subscriptions.defer(
    focusLock.hold(holder),
    () => clearTimeout(asking),
    viewer.on('joined', (other) => isRival(other) && (other.request.exclusive ? lose() : askToYield())),
  );
  await focusLock.untilQuiet(holder);
  tabs.all().forEach(watch);
  subscriptions.defer(
    tabs.on('opened', watch),
    tabs.on('opened', (tab) => tab.opener && isForeign(tab) && lose()),
  );
  return !lost && !subscriptions.disposed;
}
