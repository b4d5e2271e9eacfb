import { fault, PillionError } from '../../core/fault.ts';
import { findProgram } from '../find-chrome.ts';

/** What each hidden display is made of, and the Debian packages that hold it. */
export const HIDDEN_DISPLAYS = {
  sway: {
    name: 'sway, wayvnc and wl-clipboard',
    programs: ['sway', 'swaymsg', 'wayvnc', 'wl-copy', 'wl-paste'],
    packages: ['sway', 'wayvnc', 'wl-clipboard'],
  },
  xvnc: {
    name: 'Xvnc and openbox',
    programs: ['Xvnc', 'openbox'],
    packages: ['tigervnc-standalone-server', 'openbox'],
  },
};

export type HiddenDisplay = keyof typeof HIDDEN_DISPLAYS;

/** Where another VNC server is installed too, `Xvnc` may be that one's. */
export function locate(program: string): string | undefined {
  return (program === 'Xvnc' && findProgram('Xtigervnc')) || findProgram(program);
}

export function missingFor(kind: HiddenDisplay): string[] {
  return HIDDEN_DISPLAYS[kind].programs.filter((program) => !locate(program));
}

export function howToInstall(kind: HiddenDisplay): string {
  const { name, packages } = HIDDEN_DISPLAYS[kind];
  return `install ${name} (on Debian: apt install ${packages.join(' ')})`;
}

/** Says what the display lacks, if anything. */
export function lackOf(kind: HiddenDisplay): string | undefined {
  const missing = missingFor(kind);
  if (missing.length === 0) return undefined;
  return `${new Intl.ListFormat('en-GB').format(missing)} ${missing.length > 1 ? 'are' : 'is'} missing`;
}

export function requirePrograms(kind: HiddenDisplay): void {
  const lack = lackOf(kind);
  if (!lack) return;
  throw new PillionError(fault('DISPLAY_NOT_FOUND', lack, `${howToInstall(kind)}, or set PILLION_DISPLAY=headless`));
}
