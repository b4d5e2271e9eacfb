import os from 'node:os';
import { outputOf } from './output-of.ts';
import type { Platform } from './platform.ts';
import { unix } from './unix.ts';

const NOTIFY_SCRIPT = 'on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run';

export const macos: Platform = {
  ...unix,
  primaryModifier: 'Meta',
  arrowKeyOpensSelect: true,

  startTimeOf: (pid) => outputOf('ps', ['-o', 'lstart=', '-p', `${pid}`], { ...process.env, LC_ALL: 'C', TZ: 'UTC' }),
  commandLineOf: (pid) => outputOf('ps', ['-o', 'args=', '-p', `${pid}`]) ?? '',

  chromeExecutables: () =>
    ['Google Chrome', 'Chromium'].flatMap((name) =>
      ['', os.homedir()].map((root) => `${root}/Applications/${name}.app/Contents/MacOS/${name}`),
    ),
  chromeProfiles: () =>
    ['Google/Chrome', 'Google/Chrome Beta', 'Google/Chrome Dev', 'Chromium'].map(
      (brand) => `${os.homedir()}/Library/Application Support/${brand}`,
    ),
  hasDisplayServers: false,
  usesDBus: false,

  hasDesktop: () => true,
  findDesktop: () => ({}),
  notifyCommand: (title, body) => ({ file: 'osascript', args: ['-e', NOTIFY_SCRIPT, title, body] }),
  systemNames: () => ['darwin'],
};
