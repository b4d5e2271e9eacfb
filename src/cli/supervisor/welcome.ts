import type { Socket } from 'node:net';
import type { System } from '../../actors/system.ts';
import { fault, faultOf, logSocketError } from '../../core/fault.ts';
import { jsonLine } from '../../core/json-line.ts';
import { isNewer } from '../../core/relay/build.ts';
import { MAX_GREETING_BYTES, readGreeting, readRelayBuild, type Welcome } from '../../core/relay/greeting.ts';
import { ownBuild } from '../own-build.ts';
import { nameSuccessor } from '../succession.ts';
import { answer } from './answer.ts';

const servedOverHttp = fault(
  'IN_USE',
  'this state folder is served by `pillion serve --http`',
  'connect to that server with a key, or set another PILLION_STATE',
);

/** Reads a connection's greeting and answers it. A relay sends nothing more until it has the answer. */
export function welcome(system: System, socket: Socket, { hosted = false } = {}): void {
  const chunks: Buffer[] = [];
  const send = (message: Welcome<unknown>) => socket.write(jsonLine(message));
  const read = (chunk: Buffer) => {
    chunks.push(chunk);
    if (!chunk.includes('\n') && socket.bytesRead <= MAX_GREETING_BYTES) return;
    socket.off('data', read);
    const line = Buffer.concat(chunks);
    // The builds are compared first, because a newer relay's greeting may hold fields that this build does not know.
    const relay = hosted ? undefined : readRelayBuild(line);
    if (relay && isNewer(relay, ownBuild)) {
      nameSuccessor(system.paths, relay);
      return system.machines.send({ type: 'retire' });
    }
    const greeted = readGreeting(line);
    if ('code' in greeted || (hosted && greeted.verb === 'serve')) {
      send({ fault: 'code' in greeted ? greeted : servedOverHttp });
      return socket.destroySoon();
    }
    // A caller that gets no answer waits until this supervisor hangs up, and then starts the next one.
    const { supervisor } = system.machines.overview();
    const alsoWhileEnding = greeted.verb === 'status' || (greeted.verb === 'stop' && supervisor === 'stopping');
    if (supervisor !== 'running' && !alsoWhileEnding) return;
    answer(system, socket, greeted).then(
      (value) => send({ value }),
      (error) => send({ fault: faultOf(error) }),
    );
  };
  socket.on('error', logSocketError).on('data', read);
}
