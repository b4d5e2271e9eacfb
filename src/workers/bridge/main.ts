import { once } from 'node:events';
import { createServer } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import { platform } from '../../platform/index.ts';
import { ChromePipe, type Message } from './chrome-pipe.ts';

// Offers Chrome's debugging pipe as a WebSocket on a unix socket. It is a process of its own because Chrome exits when
// the pipe closes, and must outlive the supervisor. The pipe has one session for life, so each caller gets a new one.

const [path = ''] = process.argv.slice(2);
const chrome = new ChromePipe(receive);
const callers = new Map<string | undefined, { socket: WebSocket; root: string }>();

await chrome.ask('Browser.getVersion');
const server = createServer();
new WebSocketServer({ server, maxPayload: 0 }).on('connection', serve);
platform.removeStaleSocket(path);
await once(server.listen(path), 'listening');
console.log('listening');

async function serve(socket: WebSocket): Promise<void> {
  socket.on('error', () => socket.terminate());
  const attached = chrome.ask('Target.attachToBrowserTarget').then(({ sessionId: root = '' }) => {
    callers.set(root, { socket, root });
    return root;
  });
  socket.on('message', async (data) => chrome.send({ sessionId: await attached, ...JSON.parse(String(data)) }));
  socket.on('close', async () => {
    const sessionId = await attached;
    for (const [session, caller] of callers) if (caller.socket === socket) callers.delete(session);
    await chrome.ask('Target.detachFromTarget', { sessionId });
  });
}

function receive(message: Message, text: string): void {
  const { sessionId, method, params } = message;
  const caller = callers.get(sessionId);
  if (!caller) return;
  if (method === 'Target.attachedToTarget') callers.set(params?.sessionId, caller);
  if (method === 'Target.detachedFromTarget') callers.delete(params?.sessionId);
  caller.socket.send(sessionId === caller.root ? JSON.stringify({ ...message, sessionId: undefined }) : text);
}
