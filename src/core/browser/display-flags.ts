import type { DisplayKind } from './facts.ts';

/** Under `desktop` the viewer has no screen, and stands beside the real window. */
export const PANEL = { width: 440, height: 720 };

/** Chrome would spend more on animating a window's own toolbar than on a small page. Pages animate as ever. */
export const STILL_TOOLBAR = '--animation-duration-scale=0';

/** The part of Chrome's command line that says where, and whether, its first window opens. */
export function displayFlags(display: DisplayKind, { width, height }: { width: number; height: number }): string[] {
  const size = `--window-size=${width},${height}`;
  return {
    // These two fill the screen by themselves. A size given here would be that of every popup too.
    sway: ['--ozone-platform=wayland', 'about:blank'],
    xvnc: ['--ozone-platform=x11', 'about:blank'],
    // Wayland lets no program restore its own window. Only Linux reads that flag.
    desktop: ['--ozone-platform=x11', '--no-startup-window'],
    headless: [
      size,
      '--headless',
      '--disable-infobars',
      STILL_TOOLBAR,
      `--screen-info={${width}x${height}}`,
      'about:blank',
    ],
  }[display];
}
