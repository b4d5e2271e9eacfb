import type { Protocol } from 'devtools-protocol';
import type { Session } from '../../connection/session.ts';

/** Chrome will not minimise a window straight from fullscreen. */
export async function minimise(root: Session, windowId: number, state?: Protocol.Browser.WindowState): Promise<void> {
  const become = (windowState: 'normal' | 'minimized') =>
    root.send('Browser.setWindowBounds', { windowId, bounds: { windowState } });
  if (state === 'fullscreen') await become('normal');
  await become('minimized');
}
