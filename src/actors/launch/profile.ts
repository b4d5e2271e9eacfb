import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fault, PillionError } from '../../core/fault.ts';
import type { Variables } from '../../core/settings.ts';
import { platform } from '../../platform/index.ts';
import type { Paths } from '../paths.ts';
import { load, save } from '../records/stored-files.ts';

const STORE_FLAG = '--password-store=';

/** Readies the profile for a start, and returns what Chrome must be started with. */
export function prepareProfile(
  paths: Paths,
  extraFlags: string[],
  desktop: Variables,
): { passwordStore?: string; env: Variables } {
  // The last session is restored for its cookies alone. Its tabs would reload, as nobody's, and repeat what they did.
  for (const name of ['Sessions', 'Sessions_Encrypted'])
    fs.rmSync(path.join(paths.profile, 'Default', name), { recursive: true, force: true });
  seedPreferences(paths);
  if (!platform.usesDBus) return { env: {} };
  const passwordStore = keepPasswordStore(paths, extraFlags);
  const bus = desktop.DBUS_SESSION_BUS_ADDRESS ?? process.env.DBUS_SESSION_BUS_ADDRESS;
  if (passwordStore !== 'basic' && !bus) {
    const what = `the profile's logins are locked with the ${passwordStore} keyring, and there is no D-Bus session to reach it`;
    throw new PillionError(fault('BAD_SETTING', what, 'start Pillion from your desktop session'));
  }
  // With no address, D-Bus would launch a daemon on the hidden display that nothing ever stops.
  const env = { XDG_CONFIG_HOME: ownConfigFolder(paths), DBUS_SESSION_BUS_ADDRESS: bus ?? 'disabled:' };
  return { passwordStore, env: { ...env, ...unicodeFileNames(process.env) } };
}

/** A new profile does not offer to save passwords: any agent could have Chrome fill them in. Its settings can undo that. */
function seedPreferences({ profile }: Paths): void {
  const file = path.join(profile, 'Default', 'Preferences');
  if (fs.existsSync(file)) return;
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  fs.writeFileSync(file, JSON.stringify({ credentials_enable_service: false }));
}

/** Clients strip the locale, and without one Chrome cannot name a download, or find an upload, outside ASCII. */
function unicodeFileNames({ LC_ALL, LC_CTYPE, LANG }: Variables): Variables {
  return /utf-?8/i.test(LC_ALL || LC_CTYPE || LANG || '') ? {} : { LC_ALL: undefined, LC_CTYPE: 'C.UTF-8' };
}

/** Chrome drops the cookies that it cannot decrypt, so a profile always starts with the store that it began with. */
function keepPasswordStore(paths: Paths, extraFlags: string[]): string {
  const asked = extraFlags.findLast((flag) => flag.startsWith(STORE_FLAG))?.slice(STORE_FLAG.length);
  const recorded = load(paths, 'profile.json')?.passwordStore;
  if (recorded && asked && asked !== recorded) {
    const what = `PILLION_CHROME_ARGS asks for the password store ${asked}, which would lose this profile's logins: it uses ${recorded}`;
    throw new PillionError(fault('BAD_SETTING', what, 'drop that flag, or use a new PILLION_STATE'));
  }
  const passwordStore = recorded ?? asked ?? 'basic';
  if (!recorded) save(paths, 'profile.json', { version: 1, passwordStore });
  return passwordStore;
}

/** Some launchers add the user's chrome-flags.conf to the command line. This folder has only their font settings. */
function ownConfigFolder(paths: Paths): string {
  const folder = paths.file('config');
  const fonts = path.join(folder, 'fontconfig');
  fs.mkdirSync(folder, { recursive: true });
  fs.rmSync(fonts, { force: true });
  fs.symlinkSync(path.join(process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'), 'fontconfig'), fonts);
  return folder;
}
