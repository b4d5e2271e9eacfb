import type { ScreenSize } from '../../../../core/viewer/screen.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Connection } from '../../connection/connection.ts';
import type { Session } from '../../connection/session.ts';

/** A screencast has the size of the tab's view, whatever density is emulated. So the page is drawn larger, in a larger view. */
export function emulateScreen(session: Session, { width, height, scale }: ScreenSize, mobile: boolean) {
  const screen = { width, height, mobile, deviceScaleFactor: scale };
  return Promise.all([
    // This one makes Chrome remember the view's size, to go back to.
    !session.emulatedScreen && session.send('Emulation.setDeviceMetricsOverride', screen),
    session.send('Emulation.setDeviceMetricsOverride', { ...screen, scale, dontSetVisibleSize: true }),
    session.send('Emulation.setVisibleSize', { width: Math.round(width * scale), height: Math.round(height * scale) }),
  ]);
}

/** Undoes `emulateScreen`, and brings back a screen that the lane had asked for. */
export function restoreScreen(connection: Connection, session: Session): void {
  if (!session.emulatedScreen) return;
  session.send('Emulation.clearDeviceMetricsOverride').catch(alreadyGone);
  for (const other of connection.sessionsOn(session.targetId ?? '')) {
    if (other.emulatedScreen) other.relay('Emulation.setDeviceMetricsOverride', other.emulatedScreen, alreadyGone);
  }
}
