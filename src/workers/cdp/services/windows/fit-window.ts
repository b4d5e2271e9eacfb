import type { CdpSettings } from '../../../../core/cdp-api.ts';
import type { Connection } from '../../connection/connection.ts';
import { SwayWindow } from '../../targets/sway-window.ts';
import type { AttachedPage } from '../../targets/target-watcher.ts';

/** Gives the screen's size to the window of a page that Pillion has opened. On Xvnc, openbox does that. */
export async function fitWindow(
  connection: Connection,
  settings: CdpSettings,
  { info: { targetId } }: AttachedPage,
): Promise<void> {
  const { display, swaySocket, screen } = settings;
  if (swaySocket) await new SwayWindow(connection, swaySocket, targetId).fill();
  if (display !== 'headless') return;
  // A headless window still leaves room for a toolbar, and there the screen's size is meant for the page.
  const window = await connection.windowOf(targetId);
  // One that the user's flags have maximised cannot be resized.
  if (window?.bounds.windowState === 'normal')
    await connection.root.send('Browser.setContentsSize', { windowId: window.windowId, ...screen });
}
