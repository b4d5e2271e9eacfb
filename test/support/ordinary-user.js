import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';

const NOBODY = 65534;
const PACKAGE = ['package.json', 'dist', 'node_modules/playwright-core', 'node_modules/piscina'];

/**
 * Describes a user other than root: `nobody` if the tests run as root, and otherwise their own. `node` is the command
 * that runs Node as that user, `flags` are what Chrome then needs, and `give` makes that user the owner of a folder.
 */
export function ordinaryUser(folder) {
  const root = process.getuid() === 0;
  const asUser = root ? ['/usr/bin/setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'] : [];
  const can = (...command) => !execaSync('env', [...asUser, ...command], { reject: false }).failed;
  // Node is copied only if that user cannot run it, since some builds find their libraries relative to their own path.
  const node = can('test', '-x', process.execPath) ? process.execPath : path.join(folder, 'node');
  if (node !== process.execPath) fs.copyFileSync(process.execPath, node);
  // Containers often deny the namespaces that Chrome's sandbox needs.
  const sandboxed = process.platform !== 'linux' || can('unshare', '-Urpn', 'true');
  return {
    node: [...asUser, node],
    sandboxed,
    flags: sandboxed ? [] : ['--no-sandbox'],
    give: (folder) => root && execaSync('chown', ['-R', `${NOBODY}:${NOBODY}`, folder]),
  };
}

/**
 * For tests that run as root, which sway refuses. Gives `folder` to `nobody`, with a copy of the package. Returns the
 * command that runs Pillion, and Chrome's extra flags.
 */
export function installForNobody(root, folder) {
  for (const name of PACKAGE)
    fs.cpSync(path.join(root, name), path.join(folder, 'package', name), { recursive: true, dereference: true });
  const { node, flags, give } = ordinaryUser(folder);
  give(folder);
  return { command: [...node, path.join(folder, 'package/dist/pillion.js')], flags };
}
