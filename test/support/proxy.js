import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';

/** Starts a reverse proxy on loopback. `rewrite` may change a request's `url` and `headers` on its way to `port`. */
export async function startProxy(port) {
  const proxy = { rewrite: () => {} };
  const sockets = new Set();
  const server = createServer((incoming, response) => {
    proxy.rewrite(incoming);
    const { url: path, method, headers } = incoming;
    const upstream = request({ host: '127.0.0.1', port, path, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(upstream.on('error', () => response.destroy()));
  });
  server.on('connection', (socket) => sockets.add(socket));
  server.on('upgrade', (incoming, socket) => {
    proxy.rewrite(incoming);
    const lines = Object.entries(incoming.headers).map((header) => header.join(': '));
    const upstream = connect(port, '127.0.0.1');
    upstream.write([`GET ${incoming.url} HTTP/1.1`, ...lines, '', ''].join('\r\n'));
    socket
      .on('error', () => upstream.destroy())
      .pipe(upstream.on('error', () => socket.destroy()))
      .pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(proxy, {
    port: server.address().port,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  });
}
