import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import { type Fault, fault, faultOf } from '../../core/fault.ts';
import type { Stored } from '../../core/stored/formats.ts';
import { quote } from '../../core/text.ts';
import type { Paths } from '../paths.ts';
import { read, save } from './stored-files.ts';

/** Reads and saves the files that the supervisor can work without. A problem with one becomes a warning. */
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

  /** Reads a file, and renames it if it is damaged. A file from a newer Pillion is left for that one, and throws. */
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

  /** Replaces the file atomically. Returns the error if it could not be written. */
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
