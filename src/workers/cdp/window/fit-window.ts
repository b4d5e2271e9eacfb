import type { CdpSettings } from '../../../core/cdp-api.ts';
import type { Arrival } from '../arrivals.ts';
import type { Session } from '../session.ts';
import { SwayWindow } from './sway-window.ts';

/** Gives the screen's size to the window of a page that Pillion has opened. On Xvnc, openbox does that. */
export async function fitWindow(root: Session, settings: CdpSettings, { info: { targetId } }: Arrival): Promise<void> {
  const { display, swaySocket, screen } = settings;
  if (swaySocket) await new SwayWindow(root, swaySocket, targetId).fill();
  if (display !== 'headless') return;
  // A headless window still leaves room for a toolbar, and there the screen's size is meant for the page.
  const { windowId } = await root.send('Browser.getWindowForTarget', { targetId });
  await root.send('Browser.setContentsSize', { windowId, ...screen });
}
