import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';
import { fault, messageOf, PillionError } from '../core/fault.ts';
import { quote } from '../core/text.ts';
import { platform } from '../platform/index.ts';

export type Paths = ReturnType<typeof pathsOf>;
export type BrowserPaths = ReturnType<Paths['browser']>;

/** Where everything of one state folder lives. Nothing is created. */
export function pathsOf(setting = process.env.PILLION_STATE) {
  const state = realPath(setting?.trim() ? expandHome(setting.trim()) : envPaths('pillion', { suffix: '' }).data);
  const id = createHash('sha256').update(state).digest('hex').slice(0, 16);
  const run = platform.runFolder(state, id);
  const socket = (name: string) => platform.socketPath(run, id, name);
  const file = (name: string) => path.join(state, name);
  return {
    state,
    run,
    socket: socket('supervisor'),
    /** What each browser has for itself, by its place among them. */
    browser: (place: number) => ({
      viewSocket: socket(`views${place}`),
      incoming: path.join(file('downloads'), '.incoming', String(place)),
    }),
    bridgeSocket: socket('bridge'),
    vncSocket: socket('vnc'),
    profile: file('profile'),
    downloads: file('downloads'),
    results: file('results'),
    /** What one key of a hosted server has for itself. */
    tenant: (id: string) => ({
      downloads: path.join(state, 'tenants', id, 'downloads'),
      cookies: path.join(state, 'tenants', id, 'cookies.json'),
    }),
    log: (name: string) => path.join(state, 'logs', `${name}.log`),
    file,
  };
}

/** Makes the folders, for their owner alone. */
export function prepareFolders({ state, run, log }: Paths): void {
  try {
    for (const folder of [state, run, path.dirname(log(''))]) {
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      fs.accessSync(folder, fs.constants.W_OK);
    }
    if (!isOurs(run)) throw new Error(`${run} belongs to another user`);
    fs.chmodSync(state, 0o700);
  } catch (cause) {
    const what = `the state folder ${quote(state, 500)} cannot be written: ${messageOf(cause)}`;
    throw new PillionError(fault('STATE_UNUSABLE', what, 'fix that, or set PILLION_STATE to a folder of your own'), {
      cause,
    });
  }
}

/** In /tmp, another user could have made the folder first, to pose as the supervisor. */
export function isOurs(folder: string): boolean {
  return !process.getuid || fs.lstatSync(folder).uid === process.getuid();
}

/** A client's settings file passes through no shell, so `~` arrives as it was typed. */
export function expandHome(file: string): string {
  return file.replace(/^~(?=$|[/\\])/, () => os.homedir());
}

/** A file of the built package. Every bundle lies directly in `dist`. */
export function built(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

/** One folder has one supervisor, by whichever link it is named and whether or not it exists yet. */
function realPath(file: string): string {
  const absolute = path.resolve(file);
  if (fs.existsSync(absolute) || absolute === path.dirname(absolute)) return fs.realpathSync(absolute);
  return path.join(realPath(path.dirname(absolute)), path.basename(absolute));
}
