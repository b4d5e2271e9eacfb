import { fileURLToPath } from 'node:url';
import { checkNode, installDependencies } from './setup-dependencies.mjs';
import { installPrograms, missingPrograms } from './setup-programs.mjs';
import { SetupError } from './setup-run.mjs';

// Takes a fresh clone to a working build. It runs before any dependency exists, so it imports them only late.

const root = fileURLToPath(new URL('..', import.meta.url));

try {
  checkNode(root);
  installDependencies(root);
  await installPrograms(() => missingPrograms({ tests: process.argv.includes('--tests') }));
  await import('./build.mjs');
} catch (error) {
  console.error(error instanceof SetupError ? `setup: ${error.message}` : error);
  process.exitCode = 1;
}
