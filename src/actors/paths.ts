import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import envPaths from 'env-paths';
import { codedError, messageOf } from '../core/fault.ts';
import { quote } from '../core/text.ts';
import { refuseUnexpanded } from '../core/unexpanded.ts';
import { platform } from '../platform/index.ts';

export type Paths = ReturnType<typeof pathsOf>;
export type BrowserPaths = ReturnType<Paths['browser']>;

/** The paths of one state folder's files and sockets. This creates none of them. */
export function pathsOf(setting = process.env.PILLION_STATE) {
  checkVariable('PILLION_STATE', setting);
  const state = realPath(setting?.trim() ? expandHome(setting.trim()) : envPaths('pillion', { suffix: '' }).data);
  const id = createHash('sha256').update(state).digest('hex').slice(0, 16);
  const run = platform.runFolder(state, id);
  const socket = (name: string) => platform.socketPath(run, id, name);
  const file = (name: string) => path.join(state, name);
  return {
    state,
    run,
    socket: socket('supervisor'),
    /** One browser's own paths, by its index among the configured browsers. */
    browser: (index: number) => ({
      viewSocket: socket(`views${index}`),
      incoming: path.join(file('downloads'), '.incoming', String(index)),
    }),
    bridgeSocket: socket('bridge'),
    vncSocket: socket('vnc'),
    profile: file('profile'),
    downloads: file('downloads'),
    results: file('results'),
    /** The paths of one API key of a hosted server. */
    tenant: (id: string) => ({
      downloads: path.join(state, 'tenants', id, 'downloads'),
      cookies: path.join(state, 'tenants', id, 'cookies.json'),
    }),
    log: (name: string) => path.join(state, 'logs', `${name}.log`),
    file,
  };
}

/** Creates the state, run and log folders, which only their owner may open. */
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
    const next = 'fix that, or set PILLION_STATE to a folder of your own';
    throw codedError('STATE_UNUSABLE', what, next, { cause });
  }
}

/** Whether this user owns the folder. In /tmp, another user could have made it first, to pose as the supervisor. */
export function isOurs(folder: string): boolean {
  return !process.getuid || fs.lstatSync(folder).uid === process.getuid();
}

/** A client's settings file passes through no shell, so `~` arrives as it was typed. */
export function expandHome(file: string): string {
  return file.replace(/^~(?=$|[/\\])/, () => os.homedir());
}

/** Refuses a value that needed a shell. A whole path that exists is meant as it stands, whatever signs it has. */
export function checkVariable(name: string, value = ''): void {
  const file = expandHome(value.trim());
  if (!path.isAbsolute(file) || !fs.existsSync(file)) refuseUnexpanded(name, value);
}

/** A file of the built package. Every bundle lies directly in `dist`. */
export function built(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

/** Resolves links even in a path that does not exist yet, so that every name of a folder leads to one supervisor. */
function realPath(file: string): string {
  const absolute = path.resolve(file);
  if (fs.existsSync(absolute) || absolute === path.dirname(absolute)) return fs.realpathSync(absolute);
  return path.join(realPath(path.dirname(absolute)), path.basename(absolute));
}
