import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import { type Duplex, finished } from 'node:stream';
import { WebSocketServer } from 'ws';
import { DisplaySize } from '../actors/display/display-size.ts';
import type { VncOutlet } from '../actors/display/vnc-outlet.ts';
import type { Paths } from '../actors/paths.ts';
import type { RecentTransitions } from '../actors/recent-transitions.ts';
import { codedError, logError, logSocketError, messageOf } from '../core/fault.ts';
import type { Settings } from '../core/settings.ts';
import { MAX_MESSAGE_BYTES } from '../core/viewer/message.ts';
import { type AuthorizeDependencies, authorize } from './authorize.ts';
import { trackConnections } from './connections.ts';
import { serveControlRoom } from './control-room.ts';
import { DisplayViewers } from './display-viewers.ts';
import { screenKindOf } from './grant.ts';
import { loadPages, sendText, servePage } from './pages.ts';
import { Uploads } from './uploads.ts';
import { serveViewer } from './viewer-connection.ts';
import { bridgeVnc } from './vnc-bridge.ts';

export interface WebDependencies extends AuthorizeDependencies {
  settings: Settings;
  paths: Paths;
  screen: VncOutlet;
  recentTransitions: RecentTransitions;
}

export type ViewerHandlers = Awaited<ReturnType<typeof viewerHandlers>>;

/** The viewer's HTTP and WebSocket handlers, for its own server or for that of a hosted Pillion. */
export async function viewerHandlers(dependencies: WebDependencies) {
  const { machines, paths, settings, screen, recentTransitions } = dependencies;
  const pages = await loadPages();
  const track = trackConnections(machines);
  const sockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: MAX_MESSAGE_BYTES });
  const uploads = new Uploads(machines, paths.file('uploads'));
  const displaySize = new DisplaySize({ paths, settings, overview: () => machines.overview() });
  const displayViewers = new DisplayViewers();
  const request = async (request: IncomingMessage, response: ServerResponse) => {
    const access = await authorize(dependencies, request);
    const isUpload = 'grant' in access && access.path === '/file' && request.method === 'PUT';
    if (!isUpload || access.grant.kind === 'watch') return servePage(pages, access, request, response);
    const [status, text, headers] = await uploads.receive(access.grant, request);
    // Closing the connection lets a refusal arrive before the whole file has been sent.
    sendText(response, status, text, { ...headers, connection: 'close' });
  };

  const upgrade = async (request: IncomingMessage, stream: Duplex, head: Buffer) => {
    stream.on('error', logSocketError);
    const access = await authorize(dependencies, request);
    if ('refused' in access) return refuseSocket(stream, access.refused);
    const { grant, path } = access;
    const overview = machines.overview();
    const vncSocket = path === '/vnc' && screenKindOf(grant, overview) === 'vnc' && overview.display?.vncSocket;
    if (path !== '/socket' && !vncSocket) return refuseSocket(stream, 404);
    if (vncSocket && overview.display) {
      const opened = screen.open(overview.display);
      finished(stream, () => screen.close().catch(logError));
      await opened.catch(logError);
      if (!displayViewers.admits(grant)) return refuseSocket(stream, 404);
    }
    const device = new URL(request.url ?? '', 'http://viewer').searchParams.get('device') ?? undefined;
    sockets.handleUpgrade(request, stream, head, (socket) => {
      if (grant.kind === 'watch') track(socket, serveControlRoom(machines, recentTransitions.entries, socket, grant));
      else if (vncSocket) track(socket, bridgeVnc(socket, grant, vncSocket, displayViewers));
      else track(socket, serveViewer({ machines, uploads, displaySize, displayViewers }, socket, grant, device));
    });
  };
  return { request, upgrade };
}

/** Starts the viewer's own server, and gives its port. */
export async function listen(dependencies: WebDependencies): Promise<number> {
  const { request, upgrade } = await viewerHandlers(dependencies);
  const server = createServer(request).on('upgrade', upgrade);
  const port = dependencies.settings.PILLION_VIEWER_PORT;
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (cause) {
    const what = `the viewer cannot listen on port ${port}: ${messageOf(cause)}`;
    const next = 'free that port and call again, or run `pillion stop` and change or unset PILLION_VIEWER_PORT';
    throw codedError('VIEWER_FAILED', what, next, { cause });
  }
  const address = server.address();
  return typeof address === 'object' && address ? address.port : port;
}

export function refuseSocket(stream: Duplex, status: number): void {
  const response = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`;
  stream.end(response, () => stream.destroy());
}
