import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { System } from '../actors/system.ts';
import { type Grant, grantFor } from './grant.ts';
import { routeOf } from './route.ts';

/** `path` is what follows the token, and `origin` is where the person's browser finds Pillion. */
export type Admission = { grant: Grant; path: string; origin: string } | { refused: 403 | 404 };

/** The one door: every request and socket shows its `Host`, its `Origin` and its token here. */
export async function admit(system: System, { headers, socket, url = '' }: IncomingMessage): Promise<Admission> {
  const { PILLION_PUBLIC_URL: outside } = system.settings;
  const route = routeOf({ host: headers.host, origin: headers.origin, url }, socket.localPort, outside);
  if (!route) return { refused: 403 };

  const [, token = '', path = ''] = route.url.match(/^\/([\w-]+)([^?]*)/) ?? [];
  for (;;) {
    const overview = system.overview();
    const grant = grantFor(token, overview, system.watchToken);
    if (grant) return { grant: { ...grant, afar: route.afar }, path, origin: route.origin };
    // The window of `pillion show` opens before its link is on record.
    if (!overview.states.includes('supervisor.running.person.opening')) return { refused: 404 };
    await once(system, 'change');
  }
}
