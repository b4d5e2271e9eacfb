import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { logError } from '../../core/fault.ts';
import { parseJsonObject } from '../../core/json-line.ts';
import { platform } from '../../platform/index.ts';
import { batchWrites, ChromePipe } from './chrome-pipe.ts';
import { PausedRequests } from './paused-requests.ts';
import { withoutLargeStrings } from './without-large-strings.ts';

// Serves Chrome's debugging pipe as a WebSocket on a unix socket. It is a separate process because Chrome exits when
// the pipe closes, and Chrome must outlive the supervisor. Each caller gets a new browser session, so that whatever it
// enabled ends when it disconnects, except the interception of requests. Messages are forwarded as bytes, since
// screenshots and page contents pass here.

/** Chrome exits if a message overflows the pipe's buffer of 100 MiB, so such a caller is disconnected instead. */
const MAX_COMMAND_BYTES = 100_000_000;
const SESSION_EVENT = /^\{"method":"Target\.(attachedTo|detachedFrom)Target"/;

const [path = ''] = process.argv.slice(2);
const chrome = new ChromePipe({
  sessionMessage: toCaller,
  requestPaused: (message) => paused.receive(withoutLargeStrings(message)),
});
const paused: PausedRequests = new PausedRequests(chrome);
/** The callers' sessions, by id. One without a parent is a caller's browser session. */
const sessions = new Map<unknown, { caller: WebSocket; socket: Socket; parent?: string }>();

const server = createServer();
new WebSocketServer({ server, maxPayload: MAX_COMMAND_BYTES }).on('connection', serve).on('error', logError);
platform.removeStaleSocket(path);
await Promise.all([once(server.listen(path), 'listening'), chrome.send('Browser.getVersion')]);
console.log('listening');

function serve(caller: WebSocket, { socket }: IncomingMessage): void {
  const attached = chrome.send('Target.attachToBrowserTarget').then(({ result: { sessionId = '' } = {} }) => {
    if (sessionId) sessions.set(sessionId, { caller, socket });
    else caller.terminate();
    return sessionId;
  });
  caller.on('error', logError).on('message', async (command: Buffer) => toChrome(caller, await attached, command));
  caller.on('close', async () => {
    const sessionId = await attached;
    paused.leave(caller);
    forget(sessionId);
    await chrome.send('Target.detachFromTarget', { sessionId });
  });
}

/** Chrome would report a bad command on the pipe's own session, where the caller never sees it, so it is checked here. */
function toChrome(caller: WebSocket, browserSession: string, command: Buffer): void {
  const { id, sessionId, method, params } = parseJsonObject(String(command)) ?? {};
  const refuse = (error: object) => caller.send(JSON.stringify(error));
  if (method === 'Browser.close') paused.close();
  if (!Number.isInteger(id) || Number(id) < 0)
    refuse({ error: { code: -32600, message: 'Message must be a JSON object with a whole number as its id' } });
  else if (sessionId === undefined && typeof method === 'string' && method.startsWith('Fetch.'))
    void paused.command(caller, { id, method, params });
  else if (sessionId === undefined)
    chrome.write(Buffer.from(`{"sessionId":"${browserSession}",`), command.subarray(command.indexOf('{') + 1));
  else if (sessions.get(sessionId)?.caller === caller) chrome.write(command);
  else refuse({ id, error: { code: -32001, message: 'Session with given id not found.' } });
}

function toCaller(sessionId: string, message: Buffer): void {
  const session = sessions.get(sessionId);
  if (!session) return;
  if (SESSION_EVENT.test(message.toString('latin1', 0, 40))) {
    const { method, params } = JSON.parse(String(message));
    if (method === 'Target.attachedToTarget') sessions.set(params.sessionId, { ...session, parent: sessionId });
    else forget(params.sessionId);
  }
  // To the caller, its browser session is the connection itself, whose messages carry no session id.
  const sent = session.parent
    ? message
    : Buffer.concat([message.subarray(0, message.lastIndexOf(',')), Buffer.from('}')]);
  batchWrites(session.socket);
  session.caller.send(sent, { binary: false });
}

/** Chrome sends no event for the sessions that end with their parent. */
function forget(sessionId: string): void {
  sessions.delete(sessionId);
  for (const [id, { parent }] of sessions) if (parent === sessionId) forget(String(id));
}
