interface Asked {
  host?: string;
  origin?: string;
  url: string;
}

interface Route {
  /** Without the public address's own path. */
  url: string;
  origin: string;
  afar: boolean;
}

/** The way that a request came: straight to the loopback port, or by the public address. Any other is foreign. */
export function routeOf({ host, origin, url }: Asked, port?: number, publicUrl?: string): Route | undefined {
  const outside = publicUrl ? new URL(publicUrl) : undefined;
  const suffix = port === 80 ? '' : `:${port}`;
  const loopback = host === `127.0.0.1${suffix}` || host === `localhost${suffix}`;
  // A proxy may pass the host on with or without its port, or put ours in its place.
  const usualPort = outside?.port || (outside?.protocol === 'https:' ? 443 : 80);
  const named = outside && [outside.hostname, `${outside.hostname}:${usualPort}`].includes(host?.toLowerCase() ?? '');
  // It may also take the path off, or leave it.
  const rest = outside && url.startsWith(outside.pathname) ? url.slice(outside.pathname.length - 1) : url;
  // A browser leaves `Origin` out when it opens a page, and never when a page opens a socket.
  if (loopback && (origin === undefined || origin === `http://${host}`))
    return { url: rest, origin: `http://${host}`, afar: false };
  if (outside && (loopback || named) && (origin === undefined || origin === outside.origin))
    return { url: rest, origin: outside.origin, afar: true };
  return undefined;
}
