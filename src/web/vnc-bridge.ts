import { connect } from 'node:net';
import { Transform } from 'node:stream';
import type { WebSocket } from 'ws';
import { logSocketError } from '../core/fault.ts';
import type { Refresh } from './connections.ts';
import type { DisplayViewers } from './display-viewers.ts';
import { type Grant, screenKindOf } from './grant.ts';

const RFB_POINTER_EVENT = 5;
const LEFT_BUTTON = 1;
const MIN_GAP_MS = 100;

/** Connects a viewer's WebSocket to the display's VNC socket, for as long as its link has the display. */
export function bridgeVnc(socket: WebSocket, grant: Grant, vncSocket: string, viewers: DisplayViewers): Refresh {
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
  const unsubscribe = viewers.on('left', () => viewers.admits(grant) || display.destroy());
  socket.once('close', () => {
    unsubscribe();
    display.destroy();
  });
  return (overview) => screenKindOf(grant, overview) === 'vnc' || display.destroy();
}

/**
 * Delays a press of the left button that follows another too closely, as when the network held them up. Chrome counts
 * two presses with the same time stamp as no double click.
 */
export function spaceClicks(): Transform {
  let pressed = false;
  let lastPress = -Infinity;
  return new Transform({
    transform(message: Buffer, _, done) {
      const wasPressed = pressed;
      if (message[0] === RFB_POINTER_EVENT) pressed = ((message[1] ?? 0) & LEFT_BUTTON) !== 0;
      if (!pressed || wasPressed) return done(null, message);
      const pass = () => {
        lastPress = performance.now();
        done(null, message);
      };
      const waitMs = lastPress + MIN_GAP_MS - performance.now();
      if (waitMs > 0) setTimeout(pass, waitMs);
      else pass();
    },
  });
}
