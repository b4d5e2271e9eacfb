import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const entry = fileURLToPath(new URL('../../dist/pillion.js', import.meta.url));

/** Makes the folder for the Pillions that outlive a test file (see `sharePillion`), and stops them when the run ends. */
export default function setup(project) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'pillion-')));
  project.provide('sharedFolder', folder);
  const stop = (name) => {
    const env = { PILLION_STATE: path.join(folder, name, 'work', 'state') };
    return execa(process.execPath, [entry, 'stop', '--force'], { env, extendEnv: false });
  };
  return async () => {
    await Promise.all(fs.readdirSync(folder).map(stop));
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
}
