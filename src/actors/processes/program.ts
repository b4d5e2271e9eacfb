import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { Duplex } from 'node:stream';
import type { Variables } from '../../core/settings.ts';
import { clip } from '../../core/text.ts';
import { identify, type OwnProcess, pollUntil } from './processes.ts';

/** Stands for a program that could not be run. It is above every system's highest pid. */
const UNUSED_PID = 2 ** 31 - 1;

export interface Program extends OwnProcess {
  /** Says how it ended, with its last words. Never rejects. */
  ended: Promise<string>;
  /** Waits for `pattern` in the output. `undefined` means that the program ended, or stayed silent for `ms`. */
  says(pattern: RegExp, ms: number): Promise<RegExpMatchArray | undefined>;
  lastWords(): string;
  /** This end of the pipes that were asked for. */
  pipes: Duplex[];
}

interface Options {
  log: string;
  env: Variables;
  /** The program's descriptors from 3 on. */
  pipes?: ('pipe' | Duplex)[];
}

export function lastWordsIn(log: string): string {
  return JSON.stringify(clip(read(log).trim().split('\n').slice(-6).join('\n'), 1500));
}

function read(log: string): string {
  return fs.existsSync(log) ? fs.readFileSync(log, 'utf8') : '';
}

/** Starts a program in a group of its own. It writes to a file, not a pipe, so that it can outlive the supervisor. */
export function startProgram(file: string, args: string[], { log, env, pipes = [] }: Options): Program {
  // It appends, so that the file can be emptied under it.
  const { O_WRONLY, O_CREAT, O_TRUNC, O_APPEND } = fs.constants;
  const output = fs.openSync(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0o600);
  const subprocess = spawn(file, args, {
    stdio: ['ignore', output, output, ...pipes],
    env,
    detached: true,
    windowsHide: true,
  });
  fs.closeSync(output);
  const lastWords = () => lastWordsIn(log);
  let over = false;
  const ended = new Promise<string>((resolve) => {
    const end = (how: string) => {
      over = true;
      resolve(how);
    };
    subprocess.on('error', ({ message }) => end(`could not be run: ${message}`));
    subprocess.once('exit', (code, signal) =>
      end(`${signal ? `was ended by ${signal}` : `exited with code ${code}`}; its last words were ${lastWords()}`),
    );
  });
  return {
    ...(subprocess.pid ? identify(subprocess.pid) : { pid: UNUSED_PID, born: '' }),
    ended,
    lastWords,
    pipes: subprocess.stdio.slice(3).filter((end) => end instanceof Duplex),
    async says(pattern, ms) {
      await pollUntil(ms, () => over || pattern.test(read(log)));
      return (!over && read(log).match(pattern)) || undefined;
    },
  };
}
