import type { Protocol } from 'devtools-protocol';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Session } from '../../connection/session.ts';

export type Offered = Protocol.WebMCP.Tool & { session: Session };

/** The tools of a session's documents. Chrome announces them as the domain is turned on, which the caller undoes. */
export async function offeredIn(session: Session): Promise<Offered[]> {
  const offered: Offered[] = [];
  const add = ({ tools }: Protocol.WebMCP.ToolsAddedEvent) =>
    offered.push(...tools.map((tool) => ({ ...tool, session })));
  session.on('WebMCP.toolsAdded', add);
  await session.send('WebMCP.enable').catch(alreadyGone);
  session.off('WebMCP.toolsAdded', add);
  return offered;
}
