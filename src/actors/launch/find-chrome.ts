import { codedError } from '../../core/fault.ts';
import { quote } from '../../core/text.ts';
import { howToInstall, platform } from '../../platform/index.ts';
import { expandHome } from '../paths.ts';
import { findProgram } from '../processes/find-program.ts';

/** The executable that `setting` names, or else the installed Chrome or Chromium. `variable` is for the error. */
export function findChrome(setting: string | undefined, variable = 'PILLION_CHROME'): string {
  for (const name of setting ? [expandHome(setting)] : platform.chromeExecutables()) {
    const found = findProgram(name);
    if (found) return found;
  }
  const what = setting
    ? `${variable} is ${quote(setting, 500)}, which is not a program`
    : 'there is no Chrome or Chromium on this machine';
  const next = `${howToInstall('browser')}, or set ${variable} to its executable`;
  throw codedError('CHROME_NOT_FOUND', what, next);
}
