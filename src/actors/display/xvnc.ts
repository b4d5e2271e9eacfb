import { randomBytes, randomInt } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { DisplayFacts } from '../../core/browser/facts.ts';
import { requirePrograms } from './programs.ts';
import { type DisplayLaunch, startDisplayProgram } from './start-display-program.ts';
import { displayVariables } from './variables.ts';

const click = (context: string, on: string, ...actions: string[]) =>
  `<context name="${context}"><mousebind button="Left" action="${on}">${actions.map((name) => `<action name="${name}"/>`).join('')}</mousebind></context>`;

/** It has no key bindings or menus, so that the person can reach only the browser. Popups can be moved and closed. */
const OPENBOX_CONFIG = `<?xml version="1.0" encoding="UTF-8"?>
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><titleLayout>LC</titleLayout><keepBorder>no</keepBorder><animateIconify>no</animateIconify></theme>
  <desktops><number>1</number></desktops>
  <placement><policy>Smart</policy><center>yes</center></placement>
  <keyboard/>
  <mouse>
    ${click('Client', 'Press', 'Focus', 'Raise')}
    ${click('Titlebar', 'Drag', 'Move')}
    ${click('Close', 'Click', 'Close')}
  </mouse>
  <applications>
    <application role="browser"><decor>no</decor><maximized>yes</maximized></application>
  </applications>
</openbox_config>
`;

/** Starts an X server, which opens no TCP port and admits only this user, and a window manager in it. */
export async function startXvnc(launch: DisplayLaunch): Promise<Omit<DisplayFacts, 'kind' | 'why'>> {
  const { paths, settings } = launch;
  const { width, height } = settings.PILLION_SCREEN;
  requirePrograms('xvnc');
  const x11 = { display: `:${freeDisplayNumber()}`, authority: path.join(paths.run, 'xauthority') };
  const env = { ...process.env, ...displayVariables({ x11 }), XDG_CACHE_HOME: paths.run, SESSION_MANAGER: undefined };
  const config = path.join(paths.run, 'openbox.xml');
  fs.writeFileSync(config, OPENBOX_CONFIG);
  fs.writeFileSync(x11.authority, authorityEntry(), { mode: 0o600 });
  fs.rmSync(paths.vncSocket, { force: true });
  const serverArgs = [
    ...[x11.display, '-displayfd', '1', '-geometry', `${width}x${height}`, '-depth', '24'],
    ...['-auth', x11.authority, '-nolisten', 'tcp'],
    ...['-rfbunixpath', paths.vncSocket, '-rfbport', '-1', '-SecurityTypes', 'None', '-AlwaysShared'],
    // Selecting text must not overwrite the person's clipboard.
    ...['-SendPrimary=0', '-SetPrimary=0', '-desktop', 'Pillion'],
  ];
  const { pid } = await startDisplayProgram(launch, { name: 'Xvnc', args: serverArgs, env, ready: /^\d+$/m });
  const args = ['--sm-disable', '--config-file', config, '--startup', 'echo managing'];
  await startDisplayProgram(launch, { name: 'openbox', args, env, ready: /^managing$/m });
  return { pid, x11, vncSocket: paths.vncSocket };
}

/** By default Xvnc would take :0, which programs assume to be the person's own desktop. */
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
