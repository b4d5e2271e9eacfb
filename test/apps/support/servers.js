import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const START_LIMIT_MS = 180_000;

/** Owns the servers of one run. Each has its own process group, which holds its workers too, and a log in `folder`. */
export function makeServers(folder) {
  const children = [];
  const listeners = [];
  const killAll = () => {
    for (const child of children) signalGroup(child, 'SIGKILL');
  };
  // Vitest skips its teardown on Ctrl+C.
  process.once('exit', killAll);

  return {
    /** Starts a program, and waits until `address` (a loopback port or a socket's path) takes connections. */
    async spawn(name, [program, ...args], { address, env, ...options }) {
      const log = path.join(folder, `${name}.log`);
      const output = fs.openSync(log, 'a', 0o600);
      const stdio = ['ignore', output, output];
      const child = spawn(program, args, {
        detached: true,
        stdio,
        env: { PATH: process.env.PATH, ...env },
        ...options,
      });
      fs.closeSync(output);
      await once(child, 'spawn');
      children.push(child);
      const deadline = Date.now() + START_LIMIT_MS;
      while (!(await accepts(address))) {
        if (hasExited(child) || Date.now() > deadline)
          throw new Error(`${name} did not start. Its log ends:\n${fs.readFileSync(log, 'utf8').slice(-2000)}`);
        await sleep(100);
      }
    },
    /** Has a server of this process listen on loopback, and gives its port. */
    async listen(server) {
      listeners.push(server);
      await once(server.listen(0, '127.0.0.1'), 'listening');
      return server.address().port;
    },
    /** Stops the servers in reverse order, so that a database outlives its users. */
    async stop() {
      for (const server of listeners) server.close();
      for (const child of children.toReversed()) {
        if (hasExited(child)) continue;
        signalGroup(child, 'SIGTERM');
        await Promise.race([once(child, 'exit'), sleep(10_000, undefined, { ref: false })]);
      }
      killAll();
      process.off('exit', killAll);
    },
  };
}

function hasExited(child) {
  return child.exitCode !== null || child.signalCode !== null;
}

function signalGroup({ pid }, signal) {
  try {
    process.kill(-pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

async function accepts(address) {
  const socket = typeof address === 'number' ? net.connect(address, '127.0.0.1') : net.connect(address);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    if (!['ECONNREFUSED', 'ENOENT'].includes(error.code)) throw error;
    return false;
  } finally {
    socket.destroy();
  }
}
