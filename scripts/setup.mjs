import { fileURLToPath } from 'node:url';
import { checkNode, installDependencies } from './setup-dependencies.mjs';
import { installPrograms, missingPrograms } from './setup-programs.mjs';
import { SetupError } from './setup-run.mjs';

// Takes a fresh clone to a working build. It runs before the dependencies exist, so it imports them dynamically.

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
