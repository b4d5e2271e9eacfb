import { spawnSync } from 'node:child_process';

/** A set-up failure that its message explains, so no stack is printed. */
export class SetupError extends Error {
  constructor(what, next) {
    super(`${what} -- ${next}`);
  }
}

export function say(text) {
  console.error(`setup: ${text}`);
}

/** Runs a program on this terminal. Returns how it failed, or `undefined` if it did not. */
export function run([program, ...args], options) {
  const { error, signal, status } = spawnSync(program, args, { stdio: 'inherit', ...options });
  if (error) return `could not be run (${error.code})`;
  if (signal) return `was ended by ${signal}`;
  return status === 0 ? undefined : `exited with code ${status}`;
}
