import { once } from 'node:events';
import { connect } from 'node:net';
import { withTimeout } from '../../core/time.ts';
import type { Size } from '../../core/viewer/screen.ts';

// The two requests that Pillion makes as a client of RFB, the protocol of VNC.

/** The client's side of the handshake: its version, the security type None, and the flag for a shared screen. */
const HANDSHAKE = Buffer.concat([Buffer.from('RFB 003.008\n'), Buffer.from([1, 1])]);
/** The server's side: its version, its one security type, the security result, and ServerInit. */
const SERVER_HANDSHAKE_BYTES = 12 + 2 + 4 + 24;
/** A SetEncodings message with ExtendedDesktopSize, without which a client may not resize. */
const ENABLE_RESIZE = Buffer.from([2, 0, 0, 1, 0xff, 0xff, 0xfe, 0xcc]);
const RESIZE_MS = 3000;

/** A server that is `silent` has hung. One that is `absent` has ended, lost its socket, or has no frame yet. */
export async function probeVnc(vncSocket: string, ms: number): Promise<'answers' | 'silent' | 'absent'> {
  const socket = connect(vncSocket);
  socket.write(HANDSHAKE);
  const handshake = new Promise<'answers' | 'absent'>((resolve) => {
    socket.on('data', () => socket.bytesRead >= SERVER_HANDSHAKE_BYTES && resolve('answers'));
    for (const event of ['error', 'close']) socket.on(event, () => resolve('absent'));
  });
  return (await withTimeout(ms, handshake).finally(() => socket.destroy())) ?? 'silent';
}

/** Resizes Xvnc's screen. Xvnc does not need its answers to be read, so all the messages are sent at once. */
export async function setDesktopSize(vncSocket: string, { width, height }: Size): Promise<void> {
  // A SetDesktopSize message has the desktop's size at byte 2, and that of its one screen at byte 16.
  const resize = Buffer.alloc(24);
  resize.writeUInt8(251, 0);
  resize.writeUInt8(1, 6);
  for (const at of [2, 16]) resize.writeUInt32BE(width * 0x10000 + height, at);
  const socket = connect(vncSocket).end(Buffer.concat([HANDSHAKE, ENABLE_RESIZE, resize]));
  await withTimeout(RESIZE_MS, once(socket.resume(), 'close')).finally(() => socket.destroy());
}
