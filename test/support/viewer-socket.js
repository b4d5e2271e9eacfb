import { once } from 'node:events';
import { WebSocket } from 'ws';

/** Opens one of the viewer's sockets without a browser. If the server refuses, this gives the HTTP status instead. */
export function dial(url, headers = {}) {
  const socket = new WebSocket(url.replace('http', 'ws'), { headers });
  const [updates, frames] = [[], []];
  socket.on('message', (data, binary) => (binary ? frames.push(data) : updates.push(JSON.parse(data))));
  const closed = new Promise((resolve) => socket.once('close', resolve));
  const send = (message) => socket.send(JSON.stringify(message));
  /** Settles once the server has read everything sent so far. */
  const flush = () => once(socket, 'pong', socket.ping());
  return new Promise((resolve, reject) => {
    socket.once('open', () => resolve({ socket, updates, frames, closed, send, flush }));
    socket.once('unexpected-response', (_, { statusCode }) => resolve(statusCode)).on('error', reject);
  });
}
