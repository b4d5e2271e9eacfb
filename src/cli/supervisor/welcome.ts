import type { Socket } from 'node:net';
import type { System } from '../../actors/system.ts';
import { fault, faultOf } from '../../core/fault.ts';
import { deedInShort } from '../../core/guards/deed.ts';
import type { ViewerLink } from '../../core/handoff.ts';
import { jsonLine } from '../../core/json-line.ts';
import { isNewer } from '../../core/relay/build.ts';
import {
  type Answers,
  type Greeting,
  MAX_GREETING_BYTES,
  readGreeting,
  type Welcome,
} from '../../core/relay/greeting.ts';
import { quote } from '../../core/text.ts';
import { alreadyGone } from '../../core/within.ts';
import { mcpServer } from '../../mcp/server.ts';
import { socketTransport } from '../../mcp/socket-transport.ts';
import { ownBuild } from '../own-build.ts';
import { nameSuccessor } from '../succession.ts';
import { statusOf } from './status-of.ts';

const waiting = { deadlineMs: 140_000 };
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

async function answer(system: System, socket: Socket, greeted: Greeting): Promise<Answers[keyof Answers]> {
  const { presenter } = system;
  if (Object.keys(greeted.desktop).length > 0) presenter.desktop = greeted.desktop;
  switch (greeted.verb) {
    case 'serve':
      await mcpServer(system, greeted).connect(socketTransport(socket, () => system.running));
      return null;
    case 'show': {
      const questions = withheldLinks(system);
      if (questions[0]) return { url: questions[0].url, opened: false, waiting: questions };
      const link = await system.ask<ViewerLink>((reply) => ({ type: 'person.show', reply }), waiting);
      return { url: link.url, opened: link.presenter === 'local' };
    }
    case 'watch': {
      const link = await presenter.link(system.watchToken);
      await presenter.present(link);
      return { url: link.url, opened: link.presenter === 'local' };
    }
    case 'lock':
      system.lock.review();
      return null;
    case 'hide':
      await system.ask<void>((reply) => ({ type: 'person.hide', force: greeted.force, reply }), waiting);
      return null;
    case 'stop':
      await system.ask<void>((reply) => ({ type: 'stop', force: greeted.force, why: 'pillion stop', reply }), waiting);
      return { pid: process.pid };
    case 'status':
      return statusOf(system);
  }
}

/** The handoffs that only the person can be sent to. */
function withheldLinks(system: System): { url: string; what: string }[] {
  return system.overview().lanes.flatMap(({ label, handoff: { link, withheld, deed } }) => {
    const what = `${label ? quote(label) : 'An agent'} ${deed ? `wants to ${deedInShort(deed)}` : 'has called for you'}.`;
    return link && withheld ? { url: link.url, what } : [];
  });
}
