import type { ScreenSize } from '../../../../core/viewer/screen.ts';
import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';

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
export function restoreScreen(tab: Tab, session: Session): void {
  if (!session.emulatedScreen) return;
  session.post('Emulation.clearDeviceMetricsOverride');
  for (const other of tab.pageSessions())
    if (other.emulatedScreen) other.post('Emulation.setDeviceMetricsOverride', other.emulatedScreen);
}
