import { randomBytes, randomInt } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { DisplayFacts } from '../../core/browser-facts.ts';
import { fault, PillionError } from '../../core/fault.ts';
import type { Settings } from '../../core/settings.ts';
import type { Paths } from '../paths.ts';
import { isRunning } from '../processes.ts';
import { type Program, startProgram } from '../program.ts';
import { findXvnc, INSTALL_XVNC } from './choose.ts';
import { openboxConfig } from './openbox-config.ts';

const START_MS = 10_000;

/** Starts an X server that only this user can reach, by no network port, and a window manager in it. */
export async function startXvnc(
  paths: Paths,
  { width, height }: Settings['PILLION_SCREEN'],
  signal: AbortSignal,
  started: (program: Program) => void,
): Promise<Omit<DisplayFacts, 'kind' | 'why'>> {
  const programs = findXvnc();
  if (!programs) {
    throw new PillionError(
      fault('DISPLAY_NOT_FOUND', 'Xvnc or openbox is missing', `${INSTALL_XVNC}, or set PILLION_DISPLAY=headless`),
    );
  }
  const x11 = { display: `:${freeDisplayNumber()}`, authority: path.join(paths.run, 'xauthority') };
  const env = {
    ...process.env,
    DISPLAY: x11.display,
    XAUTHORITY: x11.authority,
    XDG_CACHE_HOME: paths.run,
    SESSION_MANAGER: undefined,
  };
  const start = async (name: string, file: string, args: string[], ready: RegExp) => {
    signal.throwIfAborted();
    const program = startProgram(file, args, { log: paths.log(name), env });
    started(program);
    if (await program.says(ready, START_MS)) return program.pid;
    const how = isRunning(program) ? `did not get ready; it said ${program.lastWords()}` : await program.ended;
    throw new PillionError(
      fault('DISPLAY_FAILED', `${name} ${how}`, 'run `pillion doctor`, or set PILLION_DISPLAY=headless'),
    );
  };

  const config = path.join(paths.run, 'openbox.xml');
  fs.writeFileSync(config, openboxConfig);
  fs.writeFileSync(x11.authority, authorityEntry(), { mode: 0o600 });
  fs.rmSync(paths.vncSocket, { force: true });
  const x = [
    x11.display,
    '-geometry',
    `${width}x${height}`,
    '-depth',
    '24',
    '-auth',
    x11.authority,
    '-nolisten',
    'tcp',
    '-displayfd',
    '1',
  ];
  const vnc = [
    '-rfbunixpath',
    paths.vncSocket,
    '-rfbport',
    '-1',
    '-SecurityTypes',
    'None',
    '-AlwaysShared',
    '-desktop',
    'Pillion',
  ];
  const pid = await start('xvnc', programs.xvnc, [...x, ...vnc], /^\d+$/m);
  await start(
    'openbox',
    programs.openbox,
    ['--sm-disable', '--config-file', config, '--startup', 'echo managing'],
    /^managing$/m,
  );
  return { pid, x11, vncSocket: paths.vncSocket };
}

/** Left to itself, Xvnc would take :0, where the person's own desktop is expected. */
function freeDisplayNumber(): number {
  for (;;) {
    const number = randomInt(100, 10_000);
    if (!fs.existsSync(`/tmp/.X${number}-lock`) && !fs.existsSync(`/tmp/.X11-unix/X${number}`)) return number;
  }
}

/** An Xauthority record for any host and display: a family, then four fields, each led by its length. */
function authorityEntry(): Buffer {
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from('MIT-MAGIC-COOKIE-1'), randomBytes(16)];
  return Buffer.concat([
    Buffer.from([0xff, 0xff]),
    ...fields.flatMap((field) => [Buffer.from([0, field.length]), field]),
  ]);
}
