import { fault, PillionError } from '../../core/fault.ts';
import { howToInstall } from '../../platform/index.ts';
import { findProgram } from '../processes/find-program.ts';

/** What each hidden display is made of. */
export const HIDDEN_DISPLAYS = {
  sway: {
    name: 'sway, wayvnc and wl-clipboard',
    programs: ['sway', 'swaymsg', 'wayvnc', 'wl-copy', 'wl-paste'],
  },
  xvnc: {
    name: 'Xvnc and openbox',
    programs: ['Xvnc', 'openbox'],
  },
};

type HiddenDisplay = keyof typeof HIDDEN_DISPLAYS;

/** Where another VNC server is installed too, `Xvnc` may be that one's. */
export function locate(program: string): string | undefined {
  return (program === 'Xvnc' && findProgram('Xtigervnc')) || findProgram(program);
}

function missingFor(kind: HiddenDisplay): string[] {
  return HIDDEN_DISPLAYS[kind].programs.filter((program) => !locate(program));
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
