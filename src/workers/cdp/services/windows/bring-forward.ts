import type { Browser } from '../../browser.ts';
import { SwayWindow } from '../../targets/sway-window.ts';

/** Puts a tab in front of the others in its window, and that window in front of the others. */
export async function bringForward({ connection, settings }: Browser, targetId: string): Promise<void> {
  await connection.root.send('Target.activateTarget', { targetId });
  // sway grants Chrome's own request only if the pointer rests on the window that has the keys.
  if (settings.swaySocket) await new SwayWindow(connection, settings.swaySocket, targetId).focus();
}
