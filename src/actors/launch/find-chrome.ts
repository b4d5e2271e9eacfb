import path from 'node:path';
import { fault, PillionError } from '../../core/fault.ts';
import { quote } from '../../core/text.ts';
import { expandHome } from '../paths.ts';
import { findProgram } from '../processes/find-program.ts';
import { howToInstall } from '../this-system.ts';

/** The browser that `variable` names, or else the person's own Chrome or Chromium. */
export function findChrome(setting: string | undefined, variable = 'PILLION_CHROME'): string {
  for (const name of setting ? [expandHome(setting)] : candidates()) {
    const found = findProgram(name);
    if (found) return found;
  }
  const what = setting
    ? `${variable} is ${quote(setting, 500)}, which is not a program`
    : 'there is no Chrome or Chromium on this machine';
  const next = `${howToInstall('browser')}, or set ${variable} to its executable`;
  throw new PillionError(fault('CHROME_NOT_FOUND', what, next));
}

function candidates(): string[] {
  if (process.platform === 'darwin') {
    const apps = ['Google Chrome', 'Chromium'].map((name) => `${name}.app/Contents/MacOS/${name}`);
    return apps.flatMap((app) => [`/Applications/${app}`, expandHome(`~/Applications/${app}`)]);
  }
  if (process.platform === 'win32') {
    const folders = ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'].flatMap((name) => process.env[name] ?? []);
    return folders.map((folder) => path.join(folder, 'Google', 'Chrome', 'Application', 'chrome.exe'));
  }
  return ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser', '/opt/google/chrome/chrome'];
}
