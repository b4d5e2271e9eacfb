import { connect } from 'node:net';
import { Transform } from 'node:stream';
import type { WebSocket } from 'ws';
import { logSocketError } from '../core/fault.ts';
import type { Refresh } from './connections.ts';
import { type Grant, screenKindOf } from './grant.ts';

const RFB_POINTER_EVENT = 5;
const LEFT_BUTTON = 1;
const MIN_GAP_MS = 100;

/** Connects a viewer's WebSocket to the display's VNC socket, for as long as its grant allows VNC. */
export function bridgeVnc(socket: WebSocket, grant: Grant, vncSocket: string): Refresh {
  const display = connect(vncSocket);
  // Each side waits for the other, so a slow viewer makes the display skip frames and nothing piles up here.
  display.on('data', (bytes) => {
    display.pause();
    socket.send(bytes, () => display.resume());
  });
  const input = spaceClicks().on('drain', () => socket.resume());
  input.pipe(display);
  socket.on('message', (bytes: Buffer) => display.writable && !input.write(bytes) && socket.pause());
  display.on('error', logSocketError).once('close', () => socket.close(1000));
  socket.once('close', () => display.destroy());
  return (overview) => screenKindOf(grant, overview) === 'vnc' || display.destroy();
}

/**
 * Delays a press of the left button that follows another too closely. The display stamps each press as it arrives, and
 * Chrome counts two with the same stamp as one, so a double click that was held up on its way would be lost.
 */
export function spaceClicks(): Transform {
  let pressed = false;
  let lastPress = -Infinity;
  return new Transform({
    transform(message: Buffer, _, done) {
      const wasPressed = pressed;
      if (message[0] === RFB_POINTER_EVENT) pressed = ((message[1] ?? 0) & LEFT_BUTTON) !== 0;
      if (wasPressed || !pressed) return done(null, message);
      const press = () => {
        lastPress = performance.now();
        done(null, message);
      };
      const waitMs = lastPress + MIN_GAP_MS - performance.now();
      if (waitMs > 0) setTimeout(press, waitMs);
      else press();
    },
  });
}
