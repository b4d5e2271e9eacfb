import fs from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { codedError, messageOf } from '../../core/fault.ts';
import { jsonLine } from '../../core/json-line.ts';
import { parseStored, type Stored } from '../../core/stored/formats.ts';
import { quote } from '../../core/text.ts';
import type { Paths } from '../paths.ts';

const IF_DAMAGED: Partial<Record<keyof Stored, string>> = {
  'profile.json': 'restore it, or delete it and start Pillion as you did before, with your keyring unlocked',
  'secrets.json': 'restore it, or delete it and store each secret again with `pillion secret set`',
  'lock.json': 'it counts as locked until you run `pillion unlock`',
};

/** Like `read`, but throws if the file is damaged. */
export function load<Name extends keyof Stored>(paths: Paths, name: Name): Stored[Name] | undefined {
  const value = read(paths, name);
  if (value !== 'damaged') return value;
  const next = `${IF_DAMAGED[name] ?? 'the next start sets it aside, or you can delete it'}; the profile is not affected`;
  throw codedError('STATE_UNUSABLE', `${quote(paths.file(name), 500)} is damaged`, next);
}

export function save<Name extends keyof Stored>(paths: Paths, name: Name, value: Stored[Name]): void {
  const file = paths.file(name);
  try {
    writeFileAtomic.sync(file, jsonLine(value), { mode: 0o600, fsync: name === 'profile.json' });
  } catch (cause) {
    const what = `${quote(file, 500)} cannot be written: ${messageOf(cause)}`;
    const next = 'free some space on its disk, or mend the folder, then call again; the profile is not affected';
    throw codedError('STATE_UNUSABLE', what, next, { cause });
  }
}

export function read<Name extends keyof Stored>(paths: Paths, name: Name): Stored[Name] | 'damaged' | undefined {
  const file = paths.file(name);
  if (!fs.existsSync(file)) return undefined;
  const value = parseStored(name, fs.readFileSync(file, 'utf8'));
  if (value !== 'newer') return value;
  const what = `${quote(file, 500)} was written by a newer Pillion`;
  throw codedError('STATE_UNUSABLE', what, 'upgrade Pillion, or delete that file; the profile is not affected');
}
