import { codedError } from '../../core/fault.ts';
import { howToInstall } from '../../platform/index.ts';
import { findProgram } from '../processes/find-program.ts';

/** The programs that each hidden display needs. */
export const HIDDEN_DISPLAYS = {
  sway: { name: 'sway, wayvnc and wl-clipboard', programs: ['sway', 'swaymsg', 'wayvnc', 'wl-copy', 'wl-paste'] },
  xvnc: { name: 'Xvnc and openbox', programs: ['Xvnc', 'openbox'] },
};

type HiddenDisplay = keyof typeof HIDDEN_DISPLAYS;

/** Finds a display's program. `Xtigervnc` is preferred, because `Xvnc` may belong to another VNC server. */
export function locate(program: string): string | undefined {
  return (program === 'Xvnc' && findProgram('Xtigervnc')) || findProgram(program);
}

/** A phrase that names the display's missing programs, or `undefined` if all are installed. */
export function lackOf(kind: HiddenDisplay): string | undefined {
  const missing = HIDDEN_DISPLAYS[kind].programs.filter((program) => !locate(program));
  if (missing.length === 0) return undefined;
  return `${new Intl.ListFormat('en-GB').format(missing)} ${missing.length > 1 ? 'are' : 'is'} missing`;
}

export function requirePrograms(kind: HiddenDisplay): void {
  const lack = lackOf(kind);
  if (!lack) return;
  throw codedError('DISPLAY_NOT_FOUND', lack, `${howToInstall(kind)}, or set PILLION_DISPLAY=headless`);
}
