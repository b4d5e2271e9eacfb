import { EventEmitter, once } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { type Paths, pathsOf, prepareFolders } from '../../actors/paths.ts';
import { type System, startSystem } from '../../actors/system.ts';
import { codedError, faultText, PillionError, traceOf } from '../../core/fault.ts';
import { whyUnenforceable } from '../../core/guards/enforceable.ts';
import { NO_REPLY } from '../../core/reply.ts';
import { parseSettings, type Variables } from '../../core/settings.ts';
import { quote } from '../../core/text.ts';
import { withTimeout } from '../../core/time.ts';
import { encryptSavedLogins } from '../../hosted/encrypt-saved-logins.ts';
import { Keys } from '../../hosted/keys.ts';
import { DRAIN_MS, parseLimits } from '../../hosted/limits.ts';
import { type Endpoint, Listener } from '../../hosted/listener.ts';
import { log } from '../../hosted/log.ts';
import { Router } from '../../hosted/router.ts';
import { type ServerOptions, Tenants } from '../../hosted/tenants.ts';
import { viewerHandlers } from '../../web/listen.ts';
import { STOP_SIGNALS } from '../interruption.ts';
import { ownSettings } from '../own-settings.ts';
import { claimSocket } from './claim-socket.ts';
import { welcome } from './welcome.ts';

const ON_LOOPBACK = ['127.0.0.1', '0.0.0.0', '::'];

/** `pillion serve --http`: the folder's supervisor, in the foreground. Gives the exit code once it has stopped. */
export async function host(endpoint: Endpoint, options: ServerOptions, trustProxy: boolean): Promise<number> {
  const keys = new Keys(process.env.PILLION_API_KEYS, process.env.PILLION_RETIRED_KEYS);
  // Chrome and scripts must not inherit the keys.
  delete process.env.PILLION_API_KEYS;
  delete process.env.PILLION_RETIRED_KEYS;
  const limits = parseLimits(process.env);
  const { PILLION_BROWSER, PILLION_CHROME_ARGS } = parseSettings(process.env);
  const unenforceable = whyUnenforceable(options.rules, PILLION_BROWSER, PILLION_CHROME_ARGS);
  if (unenforceable)
    throw new PillionError({ ...unenforceable, next: 'change that setting or flag; --http always limits addresses' });

  const signals = new EventEmitter<{ signal: [string] }>();
  const signalled = once(signals, 'signal');
  for (const name of STOP_SIGNALS) process.on(name, () => signals.emit('signal', name));
  process.on('uncaughtException', (error) => log('error', { trace: traceOf(error) }));
  // If the log cannot be written, there is nowhere left to report that, and the server should go on.
  process.stderr.on('error', () => {});

  const listener = await Listener.open(endpoint);
  const onLoopback = ON_LOOPBACK.includes(endpoint.host);
  const named = `http://${endpoint.host.includes(':') ? `[${endpoint.host}]` : endpoint.host}:${listener.port}/`;
  const local = onLoopback ? `http://127.0.0.1:${listener.port}/` : named;
  const { system, socket } = await supervise(pathsOf(), variablesFor(onLoopback ? undefined : named), local, keys);
  const unencrypted = await encryptSavedLogins(system.paths, keys);
  const tenants = new Tenants(system, options, limits);
  await tenants.endOutdatedLanes(keys.tenants);
  const { machines, paths } = system;
  const [publicUrl, viewer] = [system.settings.PILLION_PUBLIC_URL, await viewerHandlers(system)];
  const router = new Router({ machines, paths, publicUrl, tenants, keys, limits, trustProxy, viewer });
  listener.router = router;
  router.probes.wakeBrowser();
  log('listening', { url: `${named}mcp`, links: publicUrl ?? local, tenants: keys.tenants });
  for (const cause of unencrypted) log('warning', { cause });
  for (const warning of system.status().warnings) log('warning', { cause: faultText(warning) });

  void signalled.then(async ([why]) => {
    log('draining', { why, seconds: DRAIN_MS / 1000 });
    await withTimeout(DRAIN_MS, Promise.race([router.calls.drain(), once(signals, 'signal')]));
    stop(system, why);
  });
  const why = await system.stopped;
  socket.close();
  await listener.close();
  log('stopped', { why });
  return why.startsWith('a fault') ? 1 : 0;
}

/** A server has no desktop to open a window on, and does not stop when it is idle. */
function variablesFor(address: string | undefined): Variables {
  const own = ownSettings();
  const { PILLION_PRESENTER: presenter, PILLION_PUBLIC_URL = address } = parseSettings(own);
  return {
    ...own,
    PILLION_PUBLIC_URL,
    PILLION_IDLE_STOP: '0',
    PILLION_PRESENTER: presenter === 'none' ? 'none' : 'web',
  };
}

async function supervise(paths: Paths, variables: Variables, local: string, { loginKeys }: Keys) {
  prepareFolders(paths);
  const start = () => startSystem(paths, variables, async (token) => `${local}${token}/`, loginKeys);
  let system!: System;
  const socket = await claimSocket(paths, () => {
    system = start();
    return (socket) => welcome(system, socket, { hosted: true });
  });
  if (!socket) {
    const what = `another Pillion is using the state folder ${quote(paths.state, 500)}`;
    throw codedError('IN_USE', what, 'run `pillion stop`, or give this server a PILLION_STATE of its own');
  }
  // A Chrome that outlived a crash brings the settings that it was started with.
  if (!isDeepStrictEqual(system.settings, parseSettings(variables))) {
    stop(system, 'its settings changed');
    await system.stopped;
    system = start();
  }
  system.readLock();
  return { system, socket };
}

function stop(system: System, why: string): void {
  system.machines.send({ type: 'stop', force: true, why, reply: NO_REPLY });
}
