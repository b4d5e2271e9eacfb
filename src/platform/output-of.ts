import { spawnSync } from 'node:child_process';

/** What a short-lived program prints, or `undefined` if it prints nothing. */
export function outputOf(program: string, args: string[], env = process.env): string | undefined {
  return spawnSync(program, args, { env, encoding: 'utf8', windowsHide: true }).stdout?.trim() || undefined;
}
