import { once } from 'node:events';
import { connect } from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { WebSocket } from 'ws';

// The two unix sockets in a test's state folder. Using them directly saves the start of a CLI process.

/** Sends the supervisor the greeting that a CLI command would, and gives the answer. Undefined if none is listening. */
export async function askSupervisor(state, request) {
  const socket = connect(path.join(state, 'run', 'supervisor.sock'));
  socket.write(
    `${JSON.stringify({ pillion: 1, version: '0.0.0', builtAt: 0, settings: {}, desktop: {}, ...request })}\n`,
  );
  try {
    for await (const line of createInterface({ input: socket })) {
      const { value, fault } = JSON.parse(line);
      if (fault) throw new Error(`the supervisor refused ${request.verb}: ${fault.what}`);
      return value;
    }
  } catch (error) {
    if (!['ENOENT', 'ENOTDIR', 'EINVAL', 'ECONNREFUSED', 'ECONNRESET', 'EPIPE'].includes(error.code)) throw error;
  } finally {
    socket.destroy();
  }
}

/** Sends Pillion's Chrome one browser-wide CDP command through the bridge, without the supervisor's knowledge. */
export async function askChrome(state, method, params) {
  const socket = new WebSocket(`ws+unix:${path.join(state, 'run', 'bridge.sock')}`);
  await once(socket, 'open');
  socket.send(JSON.stringify({ id: 1, method, params }));
  const [message] = await once(socket, 'message');
  socket.close();
  const { result, error } = JSON.parse(message);
  if (error) throw new Error(`Chrome refused ${method}: ${error.message}`);
  return result;
}
