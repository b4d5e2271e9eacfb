import { ignoreClosed } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Windows } from '../../targets/windows.ts';

/**
 * Minimises the windows whose tabs are all `unwanted`, and says whether one was up. Under X, an agent's click would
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
