import { TAB_STRIP } from '../../../../core/viewer/limits.ts';
import type { Size } from '../../../../core/viewer/screen.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Windows } from '../../targets/windows.ts';

/** Chrome's bounds leave out the title bar that the window manager draws above a popup. */
const TOP = TAB_STRIP + 30;

/** Moves a popup's window, with its title bar, into the part of the display that a handoff's picture shows. */
export async function placePopup(windows: Windows, popup: Tab, display: Size): Promise<void> {
  const window = await windows.of(popup.targetId);
  if (window?.bounds.windowState !== 'normal') return;
  const { top = 0, height = 0 } = window.bounds;
  if (top >= TOP && top + height <= display.height) return;
  const fitting = Math.min(height, display.height - TOP);
  await windows.setBounds(window.windowId, {
    top: Math.max(TOP, Math.min(top, display.height - fitting)),
    height: fitting,
  });
}
