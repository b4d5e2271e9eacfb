import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A TCP link to a loopback port. `cut()` ends its connections and refuses new ones, until `mend()`. */
export async function startLink(port) {
  const sockets = new Set();
  let down = false;
  const server = createServer((near) => {
    if (down) return void near.destroy();
    const far = connect(port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('error', () => to.destroy()).pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const link = {
    port: server.address().port,
    cut() {
      down = true;
      for (const socket of sockets) socket.destroy();
    },
    mend() {
      down = false;
    },
    close() {
      server.close();
      link.cut();
    },
  };
  return link;
}
