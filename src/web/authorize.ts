import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { Machines } from '../actors/machines.ts';
import type { Settings } from '../core/settings.ts';
import { type Grant, grantFor } from './grant.ts';

export interface AuthorizeDependencies {
  machines: Machines;
  settings: Pick<Settings, 'PILLION_PUBLIC_URL'>;
  watchToken: string;
}

/** `path` is what follows the token, and `origin` is where the person's browser finds Pillion. */
export type Access = { grant: Grant; path: string; origin: string } | { refused: 403 | 404 };

/** Checks the `Host`, the `Origin` and the token of a request. Every page, upload and socket passes here. */
export async function authorize(
  { machines, settings, watchToken }: AuthorizeDependencies,
  { headers, socket, url = '' }: IncomingMessage,
): Promise<Access> {
  const route = routeOf(url, headers, socket.localPort, settings.PILLION_PUBLIC_URL);
  if (!route) return { refused: 403 };

  const [, token = '', path = ''] = route.url.match(/^\/([\w-]+)([^?]*)/) ?? [];
  for (;;) {
    const overview = machines.overview();
    const grant = grantFor(token, overview, watchToken);
    if (grant) return { grant: { ...grant, remote: route.remote }, path, origin: route.origin };
    // The window of `pillion show` can ask for its page before the machine has stored its token.
    if (!overview.personOpening) return { refused: 404 };
    await machines.nextChange();
  }
}

/** Works out whether a request came to the loopback port or by the public URL. Any other gives `undefined`. */
export function routeOf(url: string, { host, origin }: IncomingHttpHeaders, port?: number, publicUrl?: string) {
  const external = publicUrl ? new URL(publicUrl) : undefined;
  const suffix = port === 80 ? '' : `:${port}`;
  const loopback = host === `127.0.0.1${suffix}` || host === `localhost${suffix}`;
  // A proxy may pass the host on with or without its port, or put ours in its place.
  const usualPort = external?.port || (external?.protocol === 'https:' ? 443 : 80);
  const named =
    external && [external.hostname, `${external.hostname}:${usualPort}`].includes(host?.toLowerCase() ?? '');
  // A proxy may also strip the public URL's path.
  const rest = external && url.startsWith(external.pathname) ? url.slice(external.pathname.length - 1) : url;
  // A browser leaves `Origin` out when it opens a page, and never when a page opens a socket.
  if (loopback && (origin === undefined || origin === `http://${host}`))
    return { url: rest, origin: `http://${host}`, remote: false };
  if (external && (loopback || named) && (origin === undefined || origin === external.origin))
    return { url: rest, origin: external.origin, remote: true };
  return undefined;
}
