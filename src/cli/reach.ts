import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { isOurs, type Paths, pathsOf } from '../actors/paths.ts';
import { fault, PillionError } from '../core/fault.ts';
import { jsonLine } from '../core/json-line.ts';
import { type Lines, readLines } from '../core/lines.ts';
import type { Answers, Greeting, Welcome } from '../core/relay/greeting.ts';
import { alreadyGone, withTimeout } from '../core/with-timeout.ts';
import { platform } from '../platform/index.ts';
import { ownBuild } from './own-build.ts';
import { ownSettings } from './own-settings.ts';

type Own<Each> = Each extends Greeting ? Omit<Each, 'pillion' | 'version' | 'builtAt' | 'settings' | 'desktop'> : never;
export type Request = Own<Greeting>;

export interface Reached<Value> {
  value: Value;
  socket: Socket;
  lines: Lines;
}

const ANSWER_MS = 150_000;
const ATTEMPTS = 3;

/** Greets the state folder's supervisor, if one is running. */
export async function reach<Asked extends Request>(
  request: Asked,
  paths = pathsOf(),
): Promise<Reached<Answers[Asked['verb']]> | undefined> {
  const socket = await dial(paths);
  if (!socket) return undefined;
  socket.write(
    jsonLine({ pillion: 1, ...ownBuild, settings: ownSettings(), desktop: platform.findDesktop(), ...request }),
  );
  const lines = readLines(socket, () => {});
  const answered = new Promise<string | null>((resolve) => {
    lines.onLine = resolve;
    // A supervisor that is stopping, or giving way to this build, hangs up once another may start.
    socket.once('close', () => resolve(null));
  });
  const line = await withTimeout(ANSWER_MS, answered);
  if (line === null) return undefined;
  const silent = fault('SUPERVISOR_FAILED', 'the supervisor does not answer', `look in ${paths.log('supervisor')}`);
  const welcome: Welcome<Answers[Asked['verb']]> = line === undefined ? { fault: silent } : JSON.parse(line);
  if ('value' in welcome) return { value: welcome.value, socket, lines };
  socket.destroy();
  throw new PillionError(welcome.fault);
}

/** Greets the supervisor, starting one if there is none. */
export async function reachOrStart<Asked extends Request>(request: Asked): Promise<Reached<Answers[Asked['verb']]>> {
  const paths = pathsOf();
  for (let attempt = 0; attempt <= ATTEMPTS; attempt++) {
    if (attempt > 0) await (await import('./start-supervisor.ts')).startSupervisor(paths);
    const reached = await reach(request, paths);
    if (reached) return reached;
  }
  throw new PillionError(
    fault('SUPERVISOR_FAILED', 'the supervisor ends as soon as it starts', `look in ${paths.log('supervisor')}`),
  );
}

/** A connection to whatever listens on the supervisor's socket. */
export async function dial({ socket: path, run }: Paths): Promise<Socket | undefined> {
  const socket = connect(path).on('error', alreadyGone);
  const connected = await once(socket, 'connect').catch(alreadyGone);
  if (connected && isOurs(run)) return socket;
  socket.destroy();
  return undefined;
}
