import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { isOurs, type Paths, pathsOf } from '../actors/paths.ts';
import { fault, ignoreCodes, PillionError } from '../core/fault.ts';
import { jsonLine, type Lines, readLines } from '../core/json-line.ts';
import type { Answers, Greeting, Welcome } from '../core/relay/greeting.ts';
import { withTimeout } from '../core/time.ts';
import { platform } from '../platform/index.ts';
import { ownBuild } from './own-build.ts';
import { ownSettings } from './own-settings.ts';

type WithoutCommon<Each> = Each extends Greeting
  ? Omit<Each, 'pillion' | 'version' | 'builtAt' | 'settings' | 'desktop'>
  : never;
export type SupervisorRequest = WithoutCommon<Greeting>;

interface Greeted<Value> {
  value: Value;
  socket: Socket;
  lines: Lines;
}

const ANSWER_MS = 150_000;
const ATTEMPTS = 3;
/** A state folder that cannot be used also gives one of these, and is reported when a supervisor is started in it. */
const NOT_LISTENING = ['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'ENOTSOCK', 'ENOTDIR', 'EACCES', 'EAGAIN'];

/** Sends one request to the state folder's supervisor. Gives `undefined` if none is running. */
export async function askSupervisor<Asked extends SupervisorRequest>(request: Asked, paths = pathsOf()) {
  const greeted = await greet(request, paths);
  greeted?.socket.destroy();
  return greeted?.value;
}

/** Connects to the running supervisor and sends the greeting. The caller must close the socket. */
async function greet<Asked extends SupervisorRequest>(
  request: Asked,
  paths: Paths,
): Promise<Greeted<Answers[Asked['verb']]> | undefined> {
  const socket = await dial(paths);
  if (!socket) return undefined;
  socket.write(
    jsonLine({ pillion: 1, ...ownBuild, settings: ownSettings(), desktop: platform.findDesktop(), ...request }),
  );
  const lines = readLines(socket, () => {});
  const answered = new Promise<string | null>((resolve) => {
    lines.onLine = resolve;
    // A supervisor that is stopping, or giving way to this build, closes the connection once another may start.
    socket.once('close', () => resolve(null));
  });
  const line = await withTimeout(ANSWER_MS, answered);
  if (line === null) return undefined;
  const silent = supervisorFailed('does not answer', paths);
  const welcome: Welcome<Answers[Asked['verb']]> = line === undefined ? { fault: silent } : JSON.parse(line);
  if ('value' in welcome) return { value: welcome.value, socket, lines };
  socket.destroy();
  throw new PillionError(welcome.fault);
}

/** Like `greet`, but starts a supervisor if there is none. */
export async function greetOrStart<Asked extends SupervisorRequest>(
  request: Asked,
): Promise<Greeted<Answers[Asked['verb']]>> {
  const paths = pathsOf();
  for (let attempt = 0; attempt <= ATTEMPTS; attempt++) {
    if (attempt > 0) await (await import('./start-supervisor.ts')).startSupervisor(paths);
    const greeted = await greet(request, paths);
    if (greeted) return greeted;
  }
  throw new PillionError(supervisorFailed('ends as soon as it starts', paths));
}

/** Connects to the supervisor's socket, unless nothing listens there or its folder belongs to another user. */
export async function dial({ socket: path, run }: Paths): Promise<Socket | undefined> {
  // A later error only means that the supervisor has gone, which every user of the socket learns from `close`.
  const socket = connect(path).on('error', () => socket.destroy());
  const connected = await once(socket, 'connect').catch(ignoreCodes(...NOT_LISTENING));
  if (connected && isOurs(run)) return socket;
  socket.destroy();
  return undefined;
}

function supervisorFailed(how: string, paths: Paths) {
  return fault('SUPERVISOR_FAILED', `the supervisor ${how}`, `look in ${paths.log('supervisor')}`);
}
