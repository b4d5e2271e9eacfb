import fs from 'node:fs';
import path from 'node:path';
import { checkPasswordStore } from '../../actors/launch/password-store.ts';
import { isOurs, type Paths, pathsOf } from '../../actors/paths.ts';
import { load, read } from '../../actors/records/stored-files.ts';
import { faultOf, messageOf } from '../../core/fault.ts';
import type { Settings } from '../../core/settings.ts';
import type { Stored } from '../../core/stored/formats.ts';
import { quote } from '../../core/text.ts';
import { platform } from '../../platform/index.ts';
import { type Finding, ok, problem, problemFrom, warning } from './finding.ts';

const ELSEWHERE = 'or set PILLION_STATE to a folder of your own';
const LOW_SPACE_MB = 200;

/** Checks the state folder without creating or changing it. `paths` is given if the folder can be used. */
export function checkState(settings: Settings): { paths?: Paths; findings: Finding[] } {
  let paths: Paths;
  try {
    paths = pathsOf();
    for (const folder of [paths.state, paths.run, paths.profile, paths.downloads, logFolder(paths)])
      requireWritable(folder);
    if (fs.existsSync(paths.run) && !isOurs(paths.run)) throw new Error(`${paths.run} belongs to another user`);
  } catch (error) {
    // The check of the settings has named this one.
    if (faultOf(error).code === 'BAD_SETTING') return { findings: [] };
    const what = `the state folder cannot be written: ${messageOf(error)}`;
    return { findings: [problem('state', what, `fix that, ${ELSEWHERE}`)] };
  }
  const problems = [...checkFiles(paths, settings), ...checkSpace(paths)];
  const condition = fs.existsSync(paths.state) ? 'can be written' : 'will be made at the first start';
  const logs = ok('logs', `in ${quote(logFolder(paths), 500)}; events.log there has every transition and restart`);
  return { paths, findings: [ok('state', `${quote(paths.state, 500)} ${condition}`), ...problems, logs] };
}

function checkFiles(paths: Paths, settings: Settings): Finding[] {
  // A supervisor starts even if one of these is damaged, but not if it is unreadable or from a newer version.
  const optional = (['processes.json', 'lanes.json', 'last-stop.json', 'lock.json'] as const).flatMap((name) => {
    const refusals = attempt(() => read(paths, name));
    if (refusals.length > 0) return refusals;
    return attempt(() => load(paths, name)).map((finding): Finding => ({ ...finding, level: 'warn' }));
  });
  return [
    ...attempt(() => tryProfile(load(paths, 'profile.json'), settings)),
    ...attempt(() => load(paths, 'secrets.json')),
    ...optional,
  ];
}

/** A launch is refused if it would lose the profile's logins. */
function tryProfile(record: Stored['profile.json'] | undefined, { PILLION_CHROME_ARGS }: Settings): void {
  if (record && platform.usesDBus) checkPasswordStore(record, PILLION_CHROME_ARGS, platform.findDesktop());
}

function attempt(open: () => unknown): Finding[] {
  try {
    open();
    return [];
  } catch (error) {
    return [problemFrom('state', error, `make that a file which you can read, ${ELSEWHERE}`)];
  }
}

function checkSpace({ state }: Paths): Finding[] {
  const { bavail, bsize } = fs.statfsSync(nearestExisting(state));
  const freeMb = Math.floor((bavail * bsize) / 1e6);
  if (freeMb >= LOW_SPACE_MB) return [];
  return [warning('state', `its disk has ${freeMb} MB free, so logins may not be saved`, `free some, ${ELSEWHERE}`)];
}

/** A folder that is not there yet needs a parent in which it can be made. */
function requireWritable(folder: string): void {
  const existing = nearestExisting(folder);
  if (!fs.statSync(existing).isDirectory()) throw new Error(`${quote(existing, 500)} is not a folder`);
  // Permission bits do not bind root and do not show a read-only file system, so this really writes.
  fs.rmdirSync(fs.mkdtempSync(path.join(existing, '.pillion-doctor-')));
}

function nearestExisting(file: string): string {
  return fs.existsSync(file) || file === path.dirname(file) ? file : nearestExisting(path.dirname(file));
}

function logFolder(paths: Paths): string {
  return path.dirname(paths.log('supervisor'));
}
