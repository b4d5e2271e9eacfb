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
  // The build needs the dev dependencies even under NODE_ENV=production, and their binaries are optional dependencies.
  // No package needs its install script, and Pillion's `prepare` would only repeat the build that follows.
  const command = 'npm ci --include=dev --include=optional --ignore-scripts --no-audit --no-fund';
  // On Windows npm is a .cmd file, which only a shell can run.
  const failure = run([command], { cwd: root, shell: true });
  if (failure) throw new SetupError(`\`npm ci\` ${failure}`, 'fix what it reports above, then try again');
}

/** Says why node_modules is stale, if it is. It reads each package's version, so that a manual install counts too. */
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
  } catch (error) {
    // An interrupted install can leave the file missing or incomplete.
    if (error instanceof SyntaxError || ['ENOENT', 'ENOTDIR'].includes(error.code)) return undefined;
    throw error;
  }
}

function readJson(folder, name) {
  return JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8'));
}
