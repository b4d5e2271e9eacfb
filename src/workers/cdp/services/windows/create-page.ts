import { capabilitiesOf } from '../../../../core/browser/capabilities.ts';
import { PANEL } from '../../../../core/browser/display-flags.ts';
import type { CdpSettings } from '../../../../core/cdp-api.ts';
import type { Session } from '../../connection/session.ts';

/** Opens a blank page. Behind the others, it takes neither the person's view nor their keys. */
export function createPage(
  root: Session,
  { source, display, screen }: CdpSettings,
  browserContextId?: string,
  background = true,
) {
  const newWindow = capabilitiesOf(source).windowPerTab || undefined;
  const page = { url: 'about:blank', background, browserContextId, newWindow };
  const plainly = () => root.send('Target.createTarget', page);
  if (display !== 'desktop') return plainly();
  const window = { left: PANEL.width, top: 0, ...screen, windowState: 'minimized' } as const;
  // Chrome refuses a window's state unless the page needs a new window, which only it can tell without a race.
  return root.send('Target.createTarget', { ...page, ...window }).catch(plainly);
}
