import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { codedError } from '../../core/fault.ts';
import type { Variables } from '../../core/settings.ts';
import { platform } from '../../platform/index.ts';
import type { Paths } from '../paths.ts';
import { ownXdgSettings } from './xdg-settings.ts';

/** Prepares the profile for a launch, and returns the environment that Chrome needs. */
export function prepareProfile(paths: Paths, bus: string | undefined): Variables {
  // The last session is restored only for its cookies. Its tabs would reload in no lane, and repeat their requests.
  for (const name of ['Sessions', 'Sessions_Encrypted'])
    fs.rmSync(path.join(paths.profile, 'Default', name), { recursive: true, force: true });
  seedPreferences(paths);
  if (!platform.usesDBus) return {};
  // Without a bus address, D-Bus would launch a daemon on the hidden display that nothing ever stops.
  const env = { XDG_CONFIG_HOME: ownConfigFolder(paths), DBUS_SESSION_BUS_ADDRESS: bus ?? 'disabled:' };
  return { ...env, ...unicodeFileNames(process.env), ...ownXdgSettings(paths) };
}

/**
 * Removes the lock that a crashed Chrome left, which names a host and a pid. Chrome would refuse to start if the host
 * name has changed since, and would kill any browser that now has that pid.
 */
export function clearStaleLock({ profile }: Paths): void {
  const lock = path.join(profile, 'SingletonLock');
  if (!fs.lstatSync(lock, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const pid = Number(fs.readlinkSync(lock).split('-').at(-1));
  if (platform.commandLineOf(pid).includes(`--user-data-dir=${profile}`)) {
    const what = `a browser that Pillion did not start (pid ${pid}) has its profile open`;
    throw codedError('IN_USE', what, 'close that browser, and use `pillion show` to sign in');
  }
  for (const name of ['SingletonLock', 'SingletonSocket', 'SingletonCookie'])
    fs.rmSync(path.join(profile, name), { force: true });
}

/** Turns off saving passwords in a new profile, since any agent could have Chrome fill them in. The person can undo it. */
function seedPreferences({ profile }: Paths): void {
  const file = path.join(profile, 'Default', 'Preferences');
  if (fs.existsSync(file)) return;
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  fs.writeFileSync(file, JSON.stringify({ credentials_enable_service: false }));
}

/** MCP clients strip the locale, and without a UTF-8 one Chrome cannot download or upload a file with a non-ASCII name. */
function unicodeFileNames({ LC_ALL, LC_CTYPE, LANG }: Variables): Variables {
  return /utf-?8/i.test(LC_ALL || LC_CTYPE || LANG || '') ? {} : { LC_ALL: undefined, LC_CTYPE: 'C.UTF-8' };
}

/** An XDG_CONFIG_HOME with only the user's font settings, since some launchers add flags from chrome-flags.conf there. */
function ownConfigFolder(paths: Paths): string {
  const folder = paths.file('config');
  const fonts = path.join(folder, 'fontconfig');
  fs.mkdirSync(folder, { recursive: true });
  fs.rmSync(fonts, { force: true });
  fs.symlinkSync(path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'fontconfig'), fonts);
  return folder;
}
