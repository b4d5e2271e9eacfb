import type { DisplayFacts } from '../../core/browser/facts.ts';
import type { Settings } from '../../core/settings.ts';
import { howToInstall, IS_ROOT, platform } from '../../platform/index.ts';
import { HIDDEN_DISPLAYS, lackOf } from './programs.ts';

/** Which display the browser gets on this machine, and why. */
export function chooseDisplay(
  setting: Settings['PILLION_DISPLAY'],
  { hasDisplayServers } = platform,
  root = IS_ROOT,
): Pick<DisplayFacts, 'kind' | 'why'> {
  if (setting !== 'auto') return { kind: setting, why: 'PILLION_DISPLAY says so' };
  if (!hasDisplayServers) return { kind: 'desktop', why: 'a hidden display needs Linux' };
  const notSway = root ? 'it refuses root' : lackOf('sway');
  if (!notSway) return { kind: 'sway', why: `${HIDDEN_DISPLAYS.sway.name} are installed` };
  const notXvnc = lackOf('xvnc');
  if (!notXvnc) return { kind: 'xvnc', why: `${HIDDEN_DISPLAYS.xvnc.name} are installed (not sway: ${notSway})` };
  return { kind: 'headless', why: `${notXvnc}, and sites can tell a headless browser: ${howToInstall('xvnc')}` };
}
