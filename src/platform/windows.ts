import os from 'node:os';
import { win32 as path } from 'node:path';
import { outputOf } from './output-of.ts';
import type { Platform } from './platform.ts';

/** The system's own folders at every depth, the folder of all users, and each user's home. */
const SYSTEM_FOLDERS = /^[a-z]:\\((Windows|Program Files( \(x86\))?|ProgramData)(\\|$)|Users(\\[^\\]+)?$)/i;
const NOTIFY_SCRIPT = `Add-Type -AssemblyName System.Windows.Forms, System.Drawing
$icon = New-Object System.Windows.Forms.NotifyIcon -Property @{ Icon = [System.Drawing.SystemIcons]::Information; Visible = $true }
$icon.ShowBalloonTip(10000, $env:PILLION_NOTICE_TITLE, $env:PILLION_NOTICE, 'Info')`;

export const windows: Platform = {
  primaryModifier: 'Control',
  arrowKeyOpensSelect: false,

  isSystemFolder: (folder) => SYSTEM_FOLDERS.test(folder),
  runFolder: (state) => path.join(state, 'run'),
  // A named pipe is not a file: it ends with its process, and has no mode to set.
  socketPath: (_runFolder, id, name) => `\\\\.\\pipe\\pillion-${id}-${name}`,
  removeStaleSocket() {},
  restrictSocket() {},
  shellQuote: (word) => `"${word}"`,

  groupPid: (leader) => leader,
  startTimeOf: (pid) => outputOf('powershell', ['-NoProfile', '-Command', `(Get-Process -Id ${pid}).StartTime.Ticks`]),
  // It is only asked about the process in Chrome's SingletonLock, which Chrome does not use on Windows.
  commandLineOf: () => '',

  chromeExecutables: () =>
    ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA']
      .flatMap((name) => process.env[name] ?? [])
      .map((folder) => path.join(folder, 'Google/Chrome/Application/chrome.exe')),
  chromeProfiles: () =>
    ['Google/Chrome', 'Google/Chrome Beta', 'Google/Chrome Dev', 'Chromium'].map((brand) =>
      path.join(process.env.LOCALAPPDATA ?? path.join(os.homedir(), 'AppData/Local'), brand, 'User Data'),
    ),
  hasDisplayServers: false,
  usesDBus: false,

  hasDesktop: () => true,
  findDesktop: () => ({}),
  notifyCommand: (title, body) => ({
    file: 'powershell',
    args: ['-NoProfile', '-Command', NOTIFY_SCRIPT],
    env: { PILLION_NOTICE_TITLE: title, PILLION_NOTICE: body },
  }),
  systemNames: () => ['win32'],
};
