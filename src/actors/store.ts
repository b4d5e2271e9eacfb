import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { type Fault, fault, faultOf, messageOf, PillionError } from '../core/fault.ts';
import { parseStored, type Stored } from '../core/formats.ts';
import { jsonLine } from '../core/json-line.ts';
import { quote } from '../core/text.ts';
import type { Paths } from './paths.ts';

/** The supervisor's files. Trouble with one that it can do without becomes a warning. */
export class Store extends EventEmitter<{ warning: [Fault] }> {
  readonly paths: Paths;
  readonly #setAside = new Map<keyof Stored, Fault>();
  readonly #unwritten = new Map<keyof Stored, Fault>();

  constructor(paths: Paths) {
    super();
    this.paths = paths;
  }

  get warnings(): Fault[] {
    return [...this.#setAside.values(), ...this.#unwritten.values()];
  }

  /** Sets a damaged file aside. One from a newer Pillion is refused, since that one can still use it. */
  open<Name extends keyof Stored>(name: Name): Stored[Name] | undefined {
    const value = read(this.paths, name);
    if (value !== 'damaged') return value;
    const aside = this.paths.file(`${name}.damaged`);
    fs.renameSync(this.paths.file(name), aside);
    const what = `${name} was damaged, and is set aside as ${quote(aside, 500)}`;
    this.#warn(this.#setAside, name, fault('STATE_UNUSABLE', what, 'nothing need be done; logins are kept'));
    return undefined;
  }

  wasSetAside(name: keyof Stored): boolean {
    return this.#setAside.has(name);
  }

  /** Gives the reason if the file could not be written. What it held before is then untouched. */
  keep<Name extends keyof Stored>(name: Name, value: Stored[Name]): Fault | undefined {
    try {
      save(this.paths, name, value);
      this.#unwritten.delete(name);
    } catch (error) {
      this.#warn(this.#unwritten, name, faultOf(error));
    }
    return this.#unwritten.get(name);
  }

  #warn(warnings: Map<keyof Stored, Fault>, name: keyof Stored, warning: Fault): void {
    if (!warnings.has(name)) this.emit('warning', warning);
    warnings.set(name, warning);
  }
}

export function load<Name extends keyof Stored>(paths: Paths, name: Name): Stored[Name] | undefined {
  const value = read(paths, name);
  if (value !== 'damaged') return value;
  const next =
    name === 'profile.json'
      ? 'restore it, or delete it if you never set --password-store; the profile is not affected'
      : 'the next start sets it aside, or you can delete it; the profile is not affected';
  throw new PillionError(fault('STATE_UNUSABLE', `${quote(paths.file(name), 500)} is damaged`, next));
}

export function save<Name extends keyof Stored>(paths: Paths, name: Name, value: Stored[Name]): void {
  const file = paths.file(name);
  try {
    writeFileAtomic.sync(file, jsonLine(value), { mode: 0o600, fsync: name === 'profile.json' });
  } catch (cause) {
    const what = `${quote(file, 500)} cannot be written: ${messageOf(cause)}`;
    const next = 'free some space on its disk, or mend the folder, then call again; the profile is not affected';
    throw new PillionError(fault('STATE_UNUSABLE', what, next), { cause });
  }
}

export function read<Name extends keyof Stored>(paths: Paths, name: Name): Stored[Name] | 'damaged' | undefined {
  const file = paths.file(name);
  if (!fs.existsSync(file)) return undefined;
  const value = parseStored(name, fs.readFileSync(file, 'utf8'));
  if (value !== 'newer') return value;
  const what = `${quote(file, 500)} was written by a newer Pillion`;
  throw new PillionError(
    fault('STATE_UNUSABLE', what, 'upgrade Pillion, or delete that file; the profile is not affected'),
  );
}
