import fs from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { root } from '../../scripts/bundling.mjs';
import { hasEnded } from './processes.js';

/** Settings that load probe.mjs into the supervisor, so that `probe` works. */
export const PROBED = { NODE_OPTIONS: `--import=${new URL('./probe.mjs', import.meta.url)}` };

/** Has the supervisor run one of the commands in probe.mjs. */
export async function probe(pillion, name, argument) {
  const { pids } = await pillion.status();
  const socket = connect(path.join(pillion.env.PILLION_STATE, `probe-${pids.supervisor}`));
  socket.write(`${JSON.stringify([name, argument])}\n`);
  return json(socket);
}

/** Kills processes, and waits until they have gone. */
export async function kill(...pids) {
  for (const pid of pids) process.kill(pid, 'SIGKILL');
  while (!pids.every(hasEnded)) await sleep(5);
}

export function stateFile(pillion, ...names) {
  return path.join(pillion.env.PILLION_STATE, ...names);
}

export function readState(pillion, name) {
  return JSON.parse(fs.readFileSync(stateFile(pillion, name), 'utf8'));
}

/** The entries of the supervisor's event log. */
export function readEvents(pillion) {
  const lines = fs.readFileSync(stateFile(pillion, 'logs', 'events.log'), 'utf8').split('\n');
  // The last line is empty, or still being written.
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

/** Kills Chrome, and waits until the supervisor has noticed. A call made before then would fail with BROWSER_LOST. */
export async function killChrome(pillion) {
  const chromeOf = async () => (await pillion.status()).pids.chrome;
  const killed = await chromeOf();
  await kill(killed);
  while ((await chromeOf()) === killed) await sleep(20);
}

/** Copies this build into `folder`, marks the copy as built later, and gives the path of its pillion.js. */
export function copyOfBuild(folder) {
  const copy = fs.mkdtempSync(path.join(folder, 'build-'));
  for (const name of ['dist', 'package.json'])
    fs.cpSync(path.join(root, name), path.join(copy, name), { recursive: true });
  fs.symlinkSync(path.join(root, 'node_modules'), path.join(copy, 'node_modules'));
  const catalogue = path.join(copy, 'dist', 'catalogue.json');
  fs.writeFileSync(catalogue, JSON.stringify({ ...JSON.parse(fs.readFileSync(catalogue)), builtAt: Date.now() }));
  return path.join(copy, 'dist', 'pillion.js');
}
