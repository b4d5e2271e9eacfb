import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';

const NOBODY = 65534;
const AS_NOBODY = ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups'];
const PACKAGE = ['package.json', 'dist', 'node_modules/playwright-core', 'node_modules/piscina'];

/**
 * For tests that run as root, which sway refuses. Gives `folder` to `nobody`, with copies of Node and the package,
 * as root's own may be out of that user's reach. Returns the command that runs Pillion, and Chrome's extra flags.
 */
export function installForNobody(root, folder) {
  const copy = (from, to) => fs.cpSync(from, path.join(folder, 'package', to), { recursive: true, dereference: true });
  for (const name of PACKAGE) copy(path.join(root, name), name);
  copy(process.execPath, 'node');
  execaSync('chown', ['-R', `${NOBODY}:${NOBODY}`, folder]);
  // Containers often deny the namespaces that Chrome's sandbox needs.
  const sandboxed = !execaSync(AS_NOBODY[0], [...AS_NOBODY.slice(1), 'unshare', '-Urpn', 'true'], { reject: false })
    .failed;
  return {
    command: [...AS_NOBODY, ...['node', 'dist/pillion.js'].map((name) => path.join(folder, 'package', name))],
    flags: sandboxed ? [] : ['--no-sandbox'],
  };
}
