import { randomUUID } from 'node:crypto';
import { codedError, faultOf, ignoreCodes } from '../../core/fault.ts';
import type { Variables } from '../../core/settings.ts';
import type { Stored } from '../../core/stored/formats.ts';
import { platform } from '../../platform/index.ts';
import type { Paths } from '../paths.ts';
import { load, save } from '../records/stored-files.ts';
import { Keyring } from '../secrets/keyring.ts';

// On Linux, Chrome encrypts cookies with a key from its password store. The key of `basic` is the same everywhere, so
// it protects nothing. Chrome reads `basic` cookies under any store, but deletes those that it cannot decrypt.

type ProfileRecord = Extract<Stored['profile.json'], { version: 2 }>;

export interface PasswordStore {
  name: string;
  /** The address of the D-Bus session, if there is one. */
  bus?: string;
}

const FLAG = '--password-store=';
/** Chrome's name for the Secret Service, which GNOME Keyring, KWallet and KeePassXC all offer. */
const SECRET_SERVICE = 'gnome-libsecret';
/** A profile that can do without the keyring does not wait long for it to be unlocked. */
const OFFER_MS = 15_000;
const START_AFRESH = 'to give up those logins, delete profile.json in the state folder';

/** Picks the store for a launch. It moves a `basic` profile to the keyring if it can, and never risks its logins. */
export async function choosePasswordStore(
  paths: Paths,
  flags: string[],
  desktop: Variables,
  mayMove: boolean,
): Promise<PasswordStore | undefined> {
  if (!platform.usesDBus) return undefined;
  const stored = load(paths, 'profile.json');
  const { record, bus, asked } = checkPasswordStore(stored, flags, desktop);
  const keyring = new Keyring(paths, desktop, bus);
  let next = record;
  if (record.passwordStore === SECRET_SERVICE) next = { ...record, bus, mark: await requireKeyring(keyring, record) };
  else if (record.passwordStore === 'basic' && mayMove && !asked && bus) {
    const mark = await addMark(keyring, OFFER_MS).catch(ignoreCodes('KEYRING_FAILED'));
    if (mark) next = { version: 2, passwordStore: SECRET_SERVICE, bus, mark, hasBasicCookies: true };
  }
  if (!stored || JSON.stringify(next) !== JSON.stringify(record)) save(paths, 'profile.json', next);
  return { name: next.passwordStore, bus };
}

/** Throws if these flags, or the lack of a desktop, would lose the profile's logins. It asks no keyring. */
export function checkPasswordStore(stored: Stored['profile.json'] | undefined, flags: string[], desktop: Variables) {
  const asked = flags.findLast((flag) => flag.startsWith(FLAG))?.slice(FLAG.length);
  const record: ProfileRecord = { passwordStore: asked ?? 'basic', ...stored, version: 2 };
  if (asked && asked !== record.passwordStore) {
    const what = `PILLION_CHROME_ARGS asks for the password store ${asked}, which would lose this profile's logins: it uses ${record.passwordStore}`;
    throw codedError('BAD_SETTING', what, 'drop that flag, or use a new PILLION_STATE');
  }
  // A client that is started over SSH is told of no session, but the desktop's may still be where it was.
  const address = process.env.DBUS_SESSION_BUS_ADDRESS || desktop.DBUS_SESSION_BUS_ADDRESS || record.bus;
  const bus = address === 'disabled:' ? undefined : address;
  if (record.passwordStore !== 'basic' && !bus) {
    const what = `the profile's logins are locked with the ${record.passwordStore} keyring, and there is no D-Bus session to reach it`;
    throw codedError('BAD_SETTING', what, `start Pillion from your desktop session; ${START_AFRESH}`);
  }
  return { record, bus, asked };
}

/** After a move to the keyring, has the cookies written again. Chrome by itself encrypts only those that change. */
export async function finishMove(paths: Paths, rewriteCookies: () => Promise<void>): Promise<void> {
  const record = platform.usesDBus ? load(paths, 'profile.json') : undefined;
  if (record?.version !== 2 || !record.hasBasicCookies) return;
  await rewriteCookies();
  save(paths, 'profile.json', { ...record, hasBasicCookies: undefined });
}

/** Pillion's own entry can be read only if the keyring is unlocked, and is the one that has Chrome's key. */
async function requireKeyring(keyring: Keyring, { mark }: ProfileRecord): Promise<string> {
  const refusal = (why: string, cause?: unknown) => {
    const what = `Chrome was not started, since it would delete the logins that are locked with your keyring: ${why}`;
    return codedError('KEYRING_FAILED', what, `sign in to your desktop and unlock it; ${START_AFRESH}`, { cause });
  };
  const finding = mark ? keyring.hasMark(mark).then((found) => found && mark) : addMark(keyring);
  const found = await finding.catch((cause) => Promise.reject(refusal(faultOf(cause).what, cause)));
  if (!found) throw refusal("the keyring that answers lacks this profile's entry");
  return found;
}

async function addMark(keyring: Keyring, ms?: number): Promise<string> {
  const mark = randomUUID();
  await keyring.addMark(mark, ms);
  return mark;
}
