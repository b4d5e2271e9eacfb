import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Browser } from '../../browser.ts';
import type { Tab } from '../../targets/tab.ts';
import { minimise } from './minimise.ts';

/**
 * Under X, an agent's click brings its window forward, unless that is minimised. This minimises the windows whose tabs
 * are all `unwanted`, and says whether one was up. Their tabs work as before. sway ignores such a window's wish.
 */
export async function minimiseOtherWindows(
  { tabs, connection, settings }: Browser,
  unwanted: (tab: Tab) => boolean,
): Promise<boolean> {
  if (settings.display !== 'xvnc') return false;
  const all = tabs.all();
  const windows = await Promise.all(all.map(({ targetId }) => connection.windowOf(targetId)));
  const states = new Map(windows.flatMap((each) => (each ? [[each.windowId, each.bounds.windowState] as const] : [])));
  for (const [index, tab] of all.entries()) if (!unwanted(tab)) states.delete(windows[index]?.windowId ?? -1);
  const up = [...states].filter(([, state]) => state !== 'minimized');
  await Promise.allSettled(up.map(([windowId, state]) => minimise(connection.root, windowId, state)));
  return up.length > 0;
}

/** A handoff in an isolated lane leaves the main window minimised. */
export async function restoreMainWindow(browser: Browser): Promise<void> {
  const { keepAlive: targetId } = browser.tabs;
  if (browser.settings.display !== 'xvnc' || !targetId) return;
  if ((await browser.connection.windowOf(targetId))?.bounds.windowState !== 'minimized') return;
  await browser.connection.root.send('Target.activateTarget', { targetId }).catch(alreadyGone);
}
