import type { DisplayFacts } from '../../core/browser/facts.ts';
import { codedError } from '../../core/fault.ts';
import type { Variables } from '../../core/settings.ts';
import { platform } from '../../platform/index.ts';

/** The environment variables that connect a program to this display, and that unset those of any other. */
export function displayVariables(display: Partial<DisplayFacts> = {}, desktop: Variables = {}): Variables {
  const { kind, x11, wayland } = display;
  if (kind !== 'desktop') {
    return {
      DISPLAY: x11?.display,
      XAUTHORITY: x11?.authority,
      WAYLAND_DISPLAY: wayland?.display,
      SWAYSOCK: wayland?.control,
    };
  }
  if (!platform.hasDisplayServers || desktop.DISPLAY) return desktop;
  const what = 'PILLION_DISPLAY is desktop, but there is no X display to open a window on';
  throw codedError('DISPLAY_NOT_FOUND', what, 'run Pillion from your desktop, or unset PILLION_DISPLAY');
}
