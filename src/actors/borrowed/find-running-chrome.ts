import { once } from 'node:events';
import fs from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { codedError, ignoreCodes } from '../../core/fault.ts';
import { quote } from '../../core/text.ts';
import { platform } from '../../platform/index.ts';
import { expandHome } from '../paths.ts';

const PORT_FILE = 'DevToolsActivePort';

/** The WebSocket URL of the person's running Chrome. Looking for it does not trigger Chrome's consent dialog. */
export async function findRunningChrome(named: string | undefined): Promise<string> {
  const folders = named ? [path.resolve(expandHome(named))] : platform.chromeProfiles();
  const written = (file: string) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const files = folders.map((folder) => path.join(folder, PORT_FILE)).filter(written);
  // A Chrome that crashed leaves its file behind, so each port is tried, the newest first.
  for (const file of files.sort((one, other) => written(other) - written(one))) {
    const [, port, route] = /^(\d+)\s+(\/devtools\/browser\S*)/.exec(fs.readFileSync(file, 'utf8')) ?? [];
    if (await listens(Number(port))) return `ws://127.0.0.1:${port}${route}`;
  }
  const what = `no running Chrome allows remote debugging${named ? ` in ${quote(named, 500)}` : ''}`;
  const turnOn = 'start Chrome, open chrome://inspect/#remote-debugging in it, and turn on "Allow remote debugging"';
  const next = `${turnOn}; if it runs with a --user-data-dir, set PILLION_ATTACH_PROFILE to that`;
  throw codedError('CHROME_NOT_FOUND', what, next);
}

async function listens(port: number): Promise<boolean> {
  if (!(port > 0 && port < 65_536)) return false;
  const socket = connect(port, '127.0.0.1');
  const connected = await once(socket, 'connect').catch(ignoreCodes('ECONNREFUSED', 'ECONNRESET', 'ETIMEDOUT'));
  socket.destroy();
  return Boolean(connected);
}
