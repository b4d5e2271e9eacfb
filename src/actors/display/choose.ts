import type { DisplayFacts } from '../../core/browser-facts.ts';
import type { Settings } from '../../core/settings.ts';
import { findProgram } from '../find-chrome.ts';

export const INSTALL_XVNC = 'install Xvnc and openbox (on Debian: apt install tigervnc-standalone-server openbox)';

export function findXvnc(): { xvnc: string; openbox: string } | undefined {
  const xvnc = findProgram('Xtigervnc') ?? findProgram('Xvnc');
  const openbox = findProgram('openbox');
  return xvnc && openbox ? { xvnc, openbox } : undefined;
}

/** Which display the browser gets on this machine, and why. */
export function chooseDisplay(setting: Settings['PILLION_DISPLAY']): Pick<DisplayFacts, 'kind' | 'why'> {
  if (setting !== 'auto') return { kind: setting, why: 'PILLION_DISPLAY says so' };
  if (process.platform !== 'linux') return { kind: 'headless', why: 'a hidden display needs Linux' };
  if (findXvnc()) return { kind: 'xvnc', why: 'Xvnc and openbox are installed' };
  return {
    kind: 'headless',
    why: `Xvnc or openbox is missing, and sites can tell a headless browser: ${INSTALL_XVNC}`,
  };
}
