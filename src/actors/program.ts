import fs from 'node:fs';
import { execa } from 'execa';
import type { Variables } from '../core/settings.ts';
import { clip } from '../core/text.ts';
import { becomesTrue, identify, type OwnProcess } from './processes.ts';

export interface Program extends OwnProcess {
  /** Says how it ended, with its last words. Never rejects. */
  ended: Promise<string>;
  /** Waits for `pattern` in the output. `undefined` means that the program ended, or stayed silent for `ms`. */
  says(pattern: RegExp, ms: number): Promise<RegExpMatchArray | undefined>;
  lastWords(): string;
}

/** Starts a program in a group of its own. It writes to a file, not a pipe, so that it can outlive the supervisor. */
export function startProgram(file: string, args: string[], { log, env }: { log: string; env: Variables }): Program {
  const output = fs.openSync(log, 'w', 0o600);
  // execa's types admit only the first few descriptors, though it takes any.
  const stdio = ['ignore', output as 1, output as 2] as const;
  const subprocess = execa(file, args, { stdio, env, extendEnv: false, detached: true, cleanup: false, reject: false });
  fs.closeSync(output);
  const read = () => (fs.existsSync(log) ? fs.readFileSync(log, 'utf8') : '');
  const lastWords = () => JSON.stringify(clip(read().trim().split('\n').slice(-6).join('\n'), 1500));
  let over = false;
  const ended = subprocess.then(({ signal, exitCode, originalMessage }) => {
    over = true;
    const how = signal ? `was ended by ${signal}` : `exited with code ${exitCode}`;
    return subprocess.pid ? `${how}; its last words were ${lastWords()}` : `could not be run: ${originalMessage}`;
  });
  return {
    ...(subprocess.pid ? identify(subprocess.pid) : { pid: Number.MAX_SAFE_INTEGER, born: '' }),
    ended,
    lastWords,
    async says(pattern, ms) {
      await becomesTrue(ms, () => over || pattern.test(read()));
      return (!over && read().match(pattern)) || undefined;
    },
  };
}
