import type { Socket } from 'node:net';
import type { System } from '../../actors/system.ts';
import { describeRequest } from '../../core/guards/confirmation.ts';
import type { ViewerLink } from '../../core/handoff.ts';
import type { Answers, Greeting } from '../../core/relay/greeting.ts';
import { quote } from '../../core/text.ts';
import { mcpServer } from '../../mcp/server.ts';
import { socketTransport } from '../../mcp/socket-transport.ts';
import { statusOf } from './status-of.ts';

const waiting = { deadlineMs: 140_000 };

/** Does what a greeting's verb asks. */
export async function answer(system: System, socket: Socket, greeted: Greeting): Promise<Answers[keyof Answers]> {
  const { presenter } = system;
  // A `pillion status` over ssh must not draw later handoffs to that session's display.
  const presents = ['serve', 'show', 'watch'].includes(greeted.verb);
  if (presents && Object.keys(greeted.desktop).length > 0) presenter.desktop = greeted.desktop;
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
  return system.overview().lanes.flatMap(({ label, handoff: { link, withheld, confirmation } }) => {
    const what = `${label ? quote(label) : 'An agent'} ${confirmation ? `wants to ${describeRequest(confirmation)}` : 'has called for you'}.`;
    return link && withheld ? { url: link.url, what } : [];
  });
}
