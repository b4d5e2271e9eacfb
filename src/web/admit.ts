import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { System } from '../actors/system.ts';
import { type Grant, grantFor } from './grant.ts';

/** `path` is what follows the token. */
export type Admission = { grant: Grant; path: string } | { refused: 403 | 404 };

/** The one door: every request and socket shows its `Host`, its `Origin` and its token here. */
export async function admit(system: System, { headers, socket, url = '' }: IncomingMessage): Promise<Admission> {
  const { host, origin } = headers;
  const port = socket.localPort === 80 ? '' : `:${socket.localPort}`;
  const ourHost = host === `127.0.0.1${port}` || host === `localhost${port}`;
  // A browser leaves `Origin` out when it opens a page, and never when a page opens a socket.
  if (!ourHost || (origin !== undefined && origin !== `http://${host}`)) return { refused: 403 };

  const [, token = '', path = ''] = url.match(/^\/([\w-]+)([^?]*)/) ?? [];
  for (;;) {
    const overview = system.overview();
    const grant = grantFor(token, overview, system.watchToken);
    if (grant) return { grant, path };
    // The window of `pillion show` opens before its link is on record.
    if (!overview.states.includes('supervisor.running.person.opening')) return { refused: 404 };
    await once(system, 'change');
  }
}
