import { randomBytes, randomInt } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { DisplayFacts } from '../../core/browser/facts.ts';
import { openboxConfig } from './openbox-config.ts';
import { requirePrograms } from './programs.ts';
import { type Launch, startPart } from './start-part.ts';

/** Starts an X server that only this user can reach, by no network port, and a window manager in it. */
export async function startXvnc(launch: Launch): Promise<Omit<DisplayFacts, 'kind' | 'why'>> {
  const { paths, settings } = launch;
  const { width, height } = settings.PILLION_SCREEN;
  requirePrograms('xvnc');
  const x11 = { display: `:${freeDisplayNumber()}`, authority: path.join(paths.run, 'xauthority') };
  const env = {
    ...process.env,
    DISPLAY: x11.display,
    XAUTHORITY: x11.authority,
    XDG_CACHE_HOME: paths.run,
    SESSION_MANAGER: undefined,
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
    // A mere selection must not overwrite the person's clipboard.
    '-SendPrimary=0',
    '-SetPrimary=0',
    '-desktop',
    'Pillion',
  ];
  const { pid } = await startPart(launch, { name: 'Xvnc', args: [...x, ...vnc], env, ready: /^\d+$/m });
  const args = ['--sm-disable', '--config-file', config, '--startup', 'echo managing'];
  await startPart(launch, { name: 'openbox', args, env, ready: /^managing$/m });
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
