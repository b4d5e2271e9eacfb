import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';

/** Starts a loopback site. `pages` maps each path to HTML or a request handler. `saw(path)` waits for a request. */
export async function startSite(pages = {}) {
  const requests = [];
  const events = new EventEmitter();
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, 'http://site');
    requests.push(pathname);
    events.emit(`request ${pathname}`, request);
    const page = pages[pathname];
    if (typeof page === 'function') return page(request, response);
    response.writeHead(page === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(`<!doctype html>${page ?? 'Not found'}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    port,
    pages,
    requests,
    url: (path = '/', host = '127.0.0.1') => `http://${host}:${port}${path}`,
    saw: async (path) => requests.includes(path) || once(events, `request ${path}`),
    /** Leaves the next request for `path` unanswered, and gives its response. */
    hold: (path) =>
      new Promise((resolve) => {
        pages[path] = (_, response) => resolve(response);
      }),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
