import fs from 'node:fs';
import os from 'node:os';
import { execa } from 'execa';
import { executable } from './sandbox.mjs';

/** Describes the machine and the versions that were measured. */
export async function describeSetting() {
  return {
    cpu: `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`,
    node: process.versions.node,
    browser: (await execa(executable, ['--version'])).stdout.trim(),
    packages: JSON.parse(fs.readFileSync(new URL('package.json', import.meta.url), 'utf8')).dependencies,
  };
}
