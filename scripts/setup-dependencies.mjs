import fs from 'node:fs';
import path from 'node:path';
import { run, SetupError, say } from './setup-run.mjs';

export function checkNode(root, version = process.versions.node) {
  const least = readJson(root, 'package.json').engines.node.replace('>=', '');
  if (version.localeCompare(least, 'en', { numeric: true }) >= 0) return;
  throw new SetupError(`this is Node ${version}, and Pillion needs ${least} or later`, 'upgrade Node, then try again');
}

/** Makes node_modules match the lock file. When it already does, npm is not started. */
export function installDependencies(root) {
  const stale = firstStale(root);
  if (!stale) return;
  const modules = path.join(root, 'node_modules');
  // `npm ci` begins by emptying the folder, which would break whatever else links to it.
  if (fs.lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new SetupError(`${stale}, and node_modules is a link`, 'run `npm ci` where it leads, or remove the link');
  }
  say(`installing the dependencies${fs.existsSync(modules) ? `, because ${stale}` : ''}`);
  // The build needs the dev dependencies, even under NODE_ENV=production, and their binaries are optional ones.
  // None needs its install script, and ours would only build ahead of the set-up.
  const command = ['npm', 'ci', '--include=dev', '--include=optional', '--ignore-scripts', '--no-audit', '--no-fund'];
  const failure = run(command, { cwd: root, shell: process.platform === 'win32' });
  if (failure) throw new SetupError(`\`npm ci\` ${failure}`, 'fix what it reports above, then try again');
}

/** Asks the packages themselves, so that an install made by hand counts and one that was cut short does not. */
function firstStale(root) {
  for (const [folder, { version, optional }] of Object.entries(readJson(root, 'package-lock.json').packages)) {
    if (!folder) continue;
    const installed = installedVersion(path.join(root, folder));
    // Most optional packages are binaries for other platforms.
    if (installed === version || (optional && !installed)) continue;
    const name = folder.split('node_modules/').pop();
    return installed ? `${name} is ${installed} where the lock file has ${version}` : `${name} is not installed`;
  }
  // npm writes this file last.
  return fs.existsSync(path.join(root, 'node_modules', '.package-lock.json')) ? undefined : 'an install was cut short';
}

function installedVersion(folder) {
  try {
    return readJson(folder, 'package.json').version;
  } catch {
    return undefined;
  }
}

function readJson(folder, name) {
  return JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8'));
}
