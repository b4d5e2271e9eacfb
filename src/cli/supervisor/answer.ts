import type { Socket } from 'node:net';
import type { System } from '../../actors/system.ts';
import { Deadline } from '../../core/deadline.ts';
import { faultText } from '../../core/fault.ts';
import { describeRequest } from '../../core/guards/confirmation.ts';
import type { ViewerLink } from '../../core/handoff.ts';
import type { Overview, SupervisorStatus } from '../../core/overview.ts';
import type { Answers, Greeting, Status } from '../../core/relay/greeting.ts';
import { quote } from '../../core/text.ts';
import { mcpServer } from '../../mcp/server.ts';
import { socketTransport } from '../../mcp/socket-transport.ts';

const COMMAND_SECONDS = 140;

/** Does what a greeting's verb asks. */
export function answer(system: System, socket: Socket, greeting: Greeting): Promise<Answers[keyof Answers]> {
  const { machines } = system;
  const { verb, desktop } = greeting;
  machines.checkClock();
  // Every connection does this, in case `pillion lock` ran while the supervisor was starting and could not be reached.
  system.readLock();
  // A `pillion status` over ssh must not draw later handoffs to that session's display.
  if (['serve', 'show', 'watch'].includes(verb) && Object.keys(desktop).length > 0)
    machines.send({ type: 'desktop.found', desktop });
  return Deadline.run(COMMAND_SECONDS, async ({ signal }) => {
    switch (greeting.verb) {
      case 'serve':
        await mcpServer(system, greeting).connect(socketTransport(socket, () => machines.snapshot.hasTag('serving')));
        return null;
      case 'show': {
        const waiting = withheldLinks(machines.overview());
        if (waiting[0]) return { url: waiting[0].url, opened: false, waiting };
        return opened(await machines.ask({ type: 'person.show' }, signal));
      }
      case 'watch':
        return opened(await machines.ask({ type: 'person.watch' }, signal));
      case 'lock':
        return null;
      case 'hide':
        await machines.ask({ type: 'person.hide', force: greeting.force }, signal);
        return null;
      case 'stop':
        await machines.ask({ type: 'stop', force: greeting.force, why: 'pillion stop' }, signal);
        return { pid: process.pid };
      case 'status':
        return summarise(system.status());
    }
  });
}

function opened({ url, presenter }: ViewerLink) {
  return { url, opened: presenter === 'local' };
}

/** The open handoffs whose links their agents were not given, so that the person can reach them only from here. */
function withheldLinks({ lanes }: Overview): { url: string; what: string }[] {
  return lanes.flatMap(({ label, handoff: { link, withheld, confirmation } }) => {
    const what = `${label ? quote(label) : 'An agent'} ${confirmation ? `wants to ${describeRequest(confirmation)}` : 'has called for you'}.`;
    return link && withheld ? { url: link.url, what } : [];
  });
}

/** What `pillion status` prints. The full status also holds the viewers' tokens. */
function summarise(status: SupervisorStatus): Status {
  const { supervisor, browser, display, presenter, onScreen, claims, tabs, states, chrome } = status;
  const lanes = status.lanes.map(({ lane, label, tabs, handoff, states }) => {
    return { lane, label, tabs: tabs.length, handoff: handoff.state, states };
  });
  const warnings = status.warnings.map(faultText);
  const pids = { supervisor: process.pid, chrome: chrome?.pid ?? null, display: display.pid ?? null };
  const screen = { display: display.kind, displayWhy: display.why, presenter, onScreen, claims };
  return { supervisor, browser, ...screen, tabs, lanes, states, warnings, pids };
}
