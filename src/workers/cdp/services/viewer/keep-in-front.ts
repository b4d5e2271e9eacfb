import type { DisposableStack } from '../../../../core/emitter.ts';
import { withTimeout } from '../../../../core/time.ts';
import { ignoreClosed, ignoreInterrupted } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import type { Windows } from '../../targets/windows.ts';

/** How long a new window is given to take the focus, and the person's tab to get it back. */
const TAKE_MS = 500;
const RETURN_MS = 2000;
/** On a busy machine a window can come this long after its tab. */
const EXPECT_MS = 5000;
const ANSWER_MS = 2000;

interface Dependencies {
  tabs: Tabs;
  isForeign(tab: Tab): boolean;
  raise(): void;
  /** Minimises other lanes' windows, and says whether there was one to minimise. */
  minimiseOthers(): Promise<boolean>;
  /** A frozen viewer keeps its last picture and holds back its input. */
  setFrozen(frozen: boolean): void;
}

/** Chrome puts any new popup in front. This puts the person's tab back, before they can see or type into another lane's. */
export function keepInFront(dependencies: Dependencies, subscriptions: DisposableStack) {
  const { tabs, isForeign, raise, minimiseOthers, setFrozen } = dependencies;
  let expectUntil = 0;
  let timer: NodeJS.Timeout | undefined;
  const expectWindow = () => (expectUntil = performance.now() + EXPECT_MS);
  const unfreeze = () => {
    clearTimeout(timer);
    setFrozen(false);
  };
  const freezeFor = (ms: number, then = unfreeze) => {
    clearTimeout(timer);
    timer = setTimeout(then, ms);
    setFrozen(true);
  };
  const onPopup = () => {
    expectWindow();
    freezeFor(TAKE_MS);
  };
  // A tab announces a popup before its window appears.
  const watch = (tab: Tab) => isForeign(tab) && subscriptions.defer(tab.events.on('windowOpen', onPopup));
  const onOpened = (tab: Tab) => {
    watch(tab);
    const ownWindow = !tabs.all().some((other) => other !== tab && other.context === tab.context);
    if (!isForeign(tab) || (!tab.opener && !ownWindow)) return;
    expectWindow();
    // If the person is in Chrome's own bar, their page has no focus to lose, and reports nothing.
    freezeFor(TAKE_MS, () => {
      raise();
      unfreeze();
    });
    void tab.closed.then(expectWindow);
  };
  tabs.all().forEach(watch);
  subscriptions.defer(tabs.on('opened', onOpened), () => clearTimeout(timer));

  return async function onFocusChange(hasFocus: boolean) {
    const expected = performance.now() < expectUntil;
    if (hasFocus) return expected && unfreeze();
    if (!expected && !(await minimiseOthers())) return;
    if (!expected) expectWindow();
    freezeFor(RETURN_MS);
    raise();
  };
}

interface Front {
  tab: Tab;
  /** False while the keys go to Chrome itself, such as to its address bar. */
  focused: boolean;
}

/** The tab that the person sees on the display. A tab whose focus is emulated always claims to be it, so is not asked. */
export async function findFront(tabs: Tab[], likely: Tab | undefined): Promise<Front | undefined> {
  const asked = tabs.filter(({ focusEmulated }) => !focusEmulated);
  const first = likely && asked.includes(likely) ? await ask(likely) : 'hidden';
  // A page that is busy, or in a dialog, has most likely stayed where it was.
  if (likely && (first === 'focused' || first === undefined)) return { tab: likely, focused: first === 'focused' };
  const answers = await Promise.all(asked.map(ask));
  const focused = asked[answers.indexOf('focused')];
  const stays = likely && (first === 'visible' || answers.includes(undefined));
  const tab = focused ?? (stays ? likely : asked[answers.lastIndexOf('visible')]);
  return tab && { tab, focused: tab === focused };
}

function ask(tab: Tab) {
  const presence = tab.injectedInMain().then((injected) => injected.call('pagePresence'));
  return withTimeout(ANSWER_MS, presence.catch(ignoreInterrupted));
}

/**
 * Minimises the windows whose tabs are all `unwanted`, and says whether there was one. Under X, an agent's click would
 * otherwise bring its window in front of the person's. The tabs go on working.
 */
export async function minimiseOtherWindows(
  windows: Windows,
  tabs: Tab[],
  unwanted: (tab: Tab) => boolean,
): Promise<boolean> {
  const found = await Promise.all(tabs.map(({ targetId }) => windows.of(targetId)));
  const states = new Map(found.flatMap((each) => (each ? [[each.windowId, each.bounds.windowState] as const] : [])));
  for (const [index, tab] of tabs.entries()) if (!unwanted(tab)) states.delete(found[index]?.windowId ?? -1);
  const up = [...states].filter(([, state]) => state !== 'minimized');
  await Promise.all(up.map(([windowId, state]) => windows.minimise(windowId, state).catch(ignoreClosed)));
  return up.length > 0;
}

/** Brings a page's window back if it is minimised, as the main one is after a handoff in an isolated lane. */
export async function restoreWindow(windows: Windows, targetId: string | undefined): Promise<void> {
  if (targetId && (await windows.of(targetId))?.bounds.windowState === 'minimized')
    await windows.bringToFront(targetId);
}
