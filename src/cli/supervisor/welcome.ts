import type { Socket } from 'node:net';
import type { System } from '../../actors/system.ts';
import { fault, faultOf } from '../../core/fault.ts';
import { jsonLine } from '../../core/json-line.ts';
import { isNewer } from '../../core/relay/build.ts';
import { MAX_GREETING_BYTES, readGreeting, type Welcome } from '../../core/relay/greeting.ts';
import { alreadyGone } from '../../core/with-timeout.ts';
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
  const send = (word: Welcome<unknown>) => socket.write(jsonLine(word));
  const read = (chunk: Buffer) => {
    chunks.push(chunk);
    if (!chunk.includes('\n') && socket.bytesRead <= MAX_GREETING_BYTES) return;
    socket.off('data', read);
    const greeted = readGreeting(Buffer.concat(chunks));
    if ('code' in greeted || (hosted && greeted.verb === 'serve')) {
      send({ fault: 'code' in greeted ? greeted : servedOverHttp });
      return socket.destroySoon();
    }
    if (greeted.verb === 'serve' && isNewer(greeted, ownBuild)) {
      nameSuccessor(system.paths, greeted);
      system.send({ type: 'retire' });
    }
    // While stopping or retiring, the caller waits for the hang-up, and then starts the next supervisor.
    const { supervisor } = system.overview();
    if (
      supervisor !== 'running' &&
      greeted.verb !== 'status' &&
      !(greeted.verb === 'stop' && supervisor === 'stopping')
    )
      return;
    answer(system, socket, greeted).then(
      (value) => send({ value }),
      (error) => send({ fault: faultOf(error) }),
    );
  };
  socket.on('error', alreadyGone).on('data', read);
}
