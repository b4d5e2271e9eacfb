import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';

/** A person's reverse proxy on loopback. `rewrite` may change a request's `url` and `headers` on its way to `port`. */
export async function startProxy(port) {
  const proxy = { rewrite: () => {} };
  const sockets = new Set();
  const server = createServer((asked, response) => {
    proxy.rewrite(asked);
    const { url: path, method, headers } = asked;
    const onward = request({ host: '127.0.0.1', port, path, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    asked.pipe(onward.on('error', () => response.destroy()));
  });
  server.on('connection', (socket) => sockets.add(socket));
  server.on('upgrade', (asked, socket) => {
    proxy.rewrite(asked);
    const lines = Object.entries(asked.headers).map((header) => header.join(': '));
    const onward = connect(port, '127.0.0.1');
    onward.write([`GET ${asked.url} HTTP/1.1`, ...lines, '', ''].join('\r\n'));
    socket
      .on('error', () => onward.destroy())
      .pipe(onward.on('error', () => socket.destroy()))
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
