import fs from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Paths } from '../actors/paths.ts';
import { ignoreCodes, messageOf } from '../core/fault.ts';
import { decryptLogins, encryptLogins, LOGINS_FOLDER, type LoginKey, loginFileOf } from '../core/logins/login-file.ts';
import { quote } from '../core/text.ts';
import type { Keys } from './keys.ts';

/**
 * Leaves every tenant's logins encrypted with its present key: those that an earlier version saved in the clear, and
 * those of a retired key whose folder has been renamed. Gives a warning for each folder where that cannot be done.
 */
export async function encryptSavedLogins(paths: Paths, { loginKeys, retiredLoginKeys }: Keys): Promise<string[]> {
  const warnings: string[] = [];
  for (const tenant of await namesIn(paths.file('tenants'))) {
    const folder = path.dirname(paths.tenant(tenant).cookies);
    const key = [...loginKeys, ...retiredLoginKeys].find((each) => each.tenant === tenant);
    const problem = await encryptFolder(folder, key, retiredLoginKeys).catch(messageOf);
    if (problem) warnings.push(`${quote(folder, 500)}: ${problem}`);
  }
  return warnings;
}

async function encryptFolder(folder: string, key: LoginKey | undefined, retired: LoginKey[]) {
  const read = (name: string) => fs.readFile(path.join(folder, name), 'utf8').catch(ignoreCodes('ENOENT', 'ENOTDIR'));
  const write = (name: string, text: string) => writeFileAtomic(path.join(folder, name), text, { mode: 0o600 });
  if (!key) {
    const isClear = /"cookies":/.test(`${await read('cookies.json')}${await read('cookies.json.damaged')}`);
    return isClear ? 'no key has this folder, and its cookies are not encrypted -- delete it' : undefined;
  }

  let problem: string | undefined;
  // The other files were never in the clear, and may be large, so they are read only if a key has been replaced.
  const others = retired.length > 0 ? await namesIn(path.join(folder, LOGINS_FOLDER)) : [];
  const names = others.filter((name) => name.endsWith('.json')).map((name) => `${LOGINS_FOLDER}/${name}`);
  for (const name of ['cookies.json', ...names]) {
    const text = await read(name);
    const saved = text === undefined ? 'damaged' : await decryptLogins(text, [key, ...retired]);
    if (typeof saved === 'string') continue;
    if ('otherTenant' in saved) {
      problem = `its logins are encrypted for the tenant ${quote(saved.otherTenant)} -- put that key in PILLION_RETIRED_KEYS`;
      continue;
    }
    if (saved.tenant === key.tenant) continue;
    const target = await loginFileOf(saved.name, key);
    // What the new key has saved in the meantime is the later login.
    if (target === name || (await read(target)) === undefined) await write(target, await encryptLogins(saved, key));
    if (target !== name) await fs.rm(path.join(folder, name));
  }

  // What is left of a damaged file may still hold logins.
  const damaged = await read('cookies.json.damaged');
  if (damaged?.includes('"cookies":'))
    await write('cookies.json.damaged', await encryptLogins({ name: 'damaged', entries: [['text', damaged]] }, key));
  return problem;
}

async function namesIn(folder: string): Promise<string[]> {
  return (await fs.readdir(folder).catch(ignoreCodes('ENOENT', 'ENOTDIR'))) ?? [];
}
