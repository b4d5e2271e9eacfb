import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { generate } from 'selfsigned';
import { onTestFinished } from 'vitest';

let certificate;

/**
 * Starts a loopback site that records all that arrives: `log` has `METHOD /path` for each request, and `WS /path` for each
 * WebSocket. A page is HTML, or a script if its path ends in `.js`. `/to?status=&url=` redirects.
 */
export async function startRecordingSite(scheme, pages = {}) {
  const events = new EventEmitter();
  const site = { pages, log: [], bodies: [], connections: 0 };
  const record = (line) => events.emit('line', site.log.push(line));
  async function serve(request, response) {
    const { pathname, searchParams } = new URL(request.url, 'http://site');
    // A page that is closed may abort its request in the middle of the body.
    const body = await text(request).catch(() => '');
    if (body) site.bodies.push(body);
    record(`${request.method} ${pathname}`);
    const page = pages[pathname] ?? `<title>${pathname}</title>${request.headers.cookie ?? 'nobody'}`;
    if (typeof page === 'function') return page(request, response);
    if (pathname === '/to')
      return response.writeHead(Number(searchParams.get('status')), { location: searchParams.get('url') }).end();
    const type = pathname.endsWith('.js') ? 'text/javascript' : 'text/html';
    response.writeHead(200, { 'content-type': type, 'access-control-allow-origin': '*' }).end(page);
  }
  if (scheme === 'https') certificate ??= await generate(undefined, { keyType: 'ec', algorithm: 'sha256' });
  const server =
    scheme === 'https'
      ? https.createServer({ key: certificate.private, cert: certificate.cert }, serve)
      : http.createServer(serve);
  // Connections stay open between page loads, so that a benchmark does not time their set-up.
  server.keepAliveTimeout = 60_000;
  server.on('connection', () => site.connections++);
  server.on('upgrade', (request, socket) => {
    record(`WS ${request.url}`);
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return Object.assign(site, {
    port,
    origin: `${scheme}://127.0.0.1:${port}`,
    url: (path = '/', host = '127.0.0.1') => `${scheme}://${host}:${port}${path}`,
    async saw(line) {
      while (!site.log.includes(line)) await once(events, 'line');
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  });
}

/** A recording site for the running test alone. */
export async function ownRecordingSite(scheme, pages) {
  const site = await startRecordingSite(scheme, pages);
  onTestFinished(site.close);
  return site;
}
