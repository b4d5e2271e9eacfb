import { pathsOf, prepareFolders } from '../../actors/paths.ts';
import { type System, startSystem } from '../../actors/system.ts';
import { faultOf, traceOf } from '../../core/fault.ts';
import type { Welcome } from '../../core/relay/greeting.ts';
import { NO_REPLY } from '../../core/reply.ts';
import { secretsIn } from '../../core/secrets/secret.ts';
import { parseSettings } from '../../core/settings.ts';
import { ViewerServer } from '../../web/server.ts';
import { STOP_SIGNALS } from '../interruption.ts';
import { claimSocket } from './claim-socket.ts';
import { welcome } from './welcome.ts';

// The supervisor's process: one for each state folder, started by whichever client first needs it.

// An error in one client's call must not end the process that all clients share.
process.on('uncaughtException', (error) => console.error(new Date(), traceOf(error)));

try {
  await supervise();
} catch (error) {
  console.error(new Date(), error);
  await reportToParent({ fault: faultOf(error) });
  process.exitCode = 1;
}
process.exit();

async function supervise(): Promise<void> {
  const paths = pathsOf();
  // A bad setting is refused before anything is made.
  parseSettings(process.env);
  secretsIn(process.env);
  prepareFolders(paths);
  let system: System | undefined;
  const server = await claimSocket(paths, () => {
    const started: System = startSystem(paths, process.env, (token) => viewer.url(token));
    const viewer = new ViewerServer(started);
    system = started;
    return (socket) => welcome(started, socket);
  });
  await reportToParent({ value: null });
  if (!server || !system) return;

  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => system?.machines.send({ type: 'stop', force: true, why: signal, reply: NO_REPLY }));
  }
  await system.stopped;
  // Only now may another supervisor start: the profile is free, or the records are ready for it.
  server.close();
}

/** Tells the process that started this one whether that worked. If it has gone, the callback gets an error to ignore. */
function reportToParent(message: Welcome<null>): Promise<unknown> {
  return new Promise((resolve) => (process.connected ? process.send?.(message, resolve) : resolve(undefined)));
}
