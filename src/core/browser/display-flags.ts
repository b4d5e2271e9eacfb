import type { DisplayKind } from './facts.ts';

/** The size of the viewer's window under the `desktop` display, where it is a panel beside Chrome's own window. */
export const PANEL = { width: 440, height: 720 };

/** Turns off the animations of Chrome's toolbar, which cost more CPU than a small page. Pages still animate. */
export const STILL_TOOLBAR = '--animation-duration-scale=0';

/** The part of Chrome's command line that says where, and whether, its first window opens. */
export function displayFlags(display: DisplayKind, { width, height }: { width: number; height: number }): string[] {
  const size = [`--window-size=${width},${height}`, `--screen-info={${width}x${height}}`];
  return {
    // Under sway and Xvnc, windows are maximised later. --window-size would also set the size of every popup.
    sway: ['--ozone-platform=wayland', 'about:blank'],
    xvnc: ['--ozone-platform=x11', 'about:blank'],
    // On Linux this needs X11, because Wayland does not let a program restore its own minimised window.
    desktop: ['--ozone-platform=x11', '--no-startup-window'],
    headless: ['--headless', ...size, '--disable-infobars', STILL_TOOLBAR, 'about:blank'],
  }[display];
}
