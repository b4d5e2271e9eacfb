import { type StdioOptions, spawn } from 'node:child_process';
import fs from 'node:fs';
import { Duplex } from 'node:stream';
import type { Variables } from '../../core/settings.ts';
import { clip } from '../../core/text.ts';
import { identify, type OwnProcess, pollUntil } from './processes.ts';

/** Stands for a program that could not be run. It is above every system's highest pid. */
const UNUSED_PID = 2 ** 31 - 1;

export interface Program extends OwnProcess {
  /** Resolves to a description of how the program ended, with its last output. It never rejects. */
  ended: Promise<string>;
  /** Waits for `pattern` in the output. `undefined` means that the program ended, or stayed silent for `ms`. */
  waitForOutput(pattern: RegExp, ms: number): Promise<RegExpMatchArray | undefined>;
  lastOutput(): string;
  /** This process's ends of the pipes that `Options.pipes` created. */
  pipes: Duplex[];
}

interface Options {
  log: string;
  env: Variables;
  /** The program's descriptors from 3 on. */
  pipes?: ('pipe' | Duplex)[];
}

export function lastOutputIn(log: string): string {
  return JSON.stringify(clip(read(log).trim().split('\n').slice(-6).join('\n'), 1500));
}

function read(log: string): string {
  return fs.existsSync(log) ? fs.readFileSync(log, 'utf8') : '';
}

/** Starts a program in its own process group. It logs to a file, not a pipe, so that it can outlive the supervisor. */
export function startProgram(file: string, args: string[], { log, env, pipes = [] }: Options): Program {
  // With O_APPEND, the log can be truncated while the program runs.
  const { O_WRONLY, O_CREAT, O_TRUNC, O_APPEND } = fs.constants;
  const output = fs.openSync(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0o600);
  const stdio: StdioOptions = ['ignore', output, output, ...pipes];
  const subprocess = spawn(file, args, { stdio, env, detached: true, windowsHide: true });
  fs.closeSync(output);
  const lastOutput = () => lastOutputIn(log);
  let over = false;
  const ended = new Promise<string>((resolve) => {
    const end = (how: string) => {
      over = true;
      resolve(how);
    };
    subprocess.on('error', ({ message }) => end(`could not be run: ${message}`));
    subprocess.once('exit', (code, signal) =>
      end(`${signal ? `was ended by ${signal}` : `exited with code ${code}`}; its last words were ${lastOutput()}`),
    );
  });
  return {
    ...(subprocess.pid ? identify(subprocess.pid) : { pid: UNUSED_PID, born: '' }),
    ended,
    lastOutput,
    pipes: subprocess.stdio.slice(3).filter((end) => end instanceof Duplex),
    async waitForOutput(pattern, ms) {
      await pollUntil(ms, () => over || pattern.test(read(log)));
      return (!over && read(log).match(pattern)) || undefined;
    },
  };
}
