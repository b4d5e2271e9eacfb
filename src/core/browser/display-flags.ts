import type { DisplayKind } from './facts.ts';

/** The size of the viewer's window under the `desktop` display, where it is a panel beside Chrome's own window. */
export const PANEL = { width: 440, height: 720 };

/** Turns off the animations of Chrome's toolbar, which cost more CPU than a small page. Pages still animate. */
export const STILL_TOOLBAR = '--animation-duration-scale=0';

/**
 * The flags that put Chrome on a display. A Chrome with windows starts without one, and the CDP worker opens the first,
 * because a start-up window would show a warning bar about --disable-blink-features.
 */
export function displayFlags(display: DisplayKind, { width, height }: { width: number; height: number }): string[] {
  // On Linux, `desktop` needs X11, because Wayland does not let a program restore its own minimised window.
  if (display !== 'headless')
    return [`--ozone-platform=${display === 'sway' ? 'wayland' : 'x11'}`, '--no-startup-window'];
  const size = [`--window-size=${width},${height}`, `--screen-info={${width}x${height}}`];
  return ['--headless', ...size, '--disable-infobars', STILL_TOOLBAR, 'about:blank'];
}
