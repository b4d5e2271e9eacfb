import { connect } from 'node:net';
import type { WebSocket } from 'ws';
import { alreadyGone } from '../core/with-timeout.ts';
import type { Spectator } from './connections.ts';
import type { Grant } from './grant.ts';
import { screenKindOf } from './screen-kind.ts';

/** Joins a viewer's socket to the display's, for as long as its grant gives that screen. */
export function bridgeVnc(socket: WebSocket, grant: Grant, vncSocket: string): Spectator {
  const display = connect(vncSocket);
  // Each side waits for the other, so a slow viewer makes the display skip frames and nothing piles up here.
  display.on('data', (bytes) => {
    display.pause();
    socket.send(bytes, () => display.resume());
  });
  socket.on('message', (bytes: Buffer) => display.writable && !display.write(bytes) && socket.pause());
  display.on('drain', () => socket.resume());
  display.on('error', alreadyGone).once('close', () => socket.close(1000));
  socket.once('close', () => display.destroy());
  return { refresh: (overview) => screenKindOf(grant, overview) === 'vnc' || display.destroy() };
}
