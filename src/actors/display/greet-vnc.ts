import { connect } from 'node:net';
import { withTimeout } from '../../core/with-timeout.ts';

/** A client's version, its choice of no password, and its wish to share the screen. */
export const VNC_GREETING = Buffer.concat([Buffer.from('RFB 003.008\n'), Buffer.from([1, 1])]);
/** The server's version, its one kind of security, its consent, and the screen's size and format. */
const WELCOME_BYTES = 12 + 2 + 4 + 24;

/** A server that is `silent` has hung. One that is `absent` has gone, lost its socket, or has no picture yet. */
export async function greetVnc(vncSocket: string, ms: number): Promise<'answers' | 'silent' | 'absent'> {
  const socket = connect(vncSocket);
  socket.write(VNC_GREETING);
  const greeting = new Promise<'answers' | 'absent'>((resolve) => {
    const absent = () => resolve('absent');
    socket.on('data', () => socket.bytesRead >= WELCOME_BYTES && resolve('answers'));
    socket.on('error', absent).on('close', absent);
  });
  const result = await withTimeout(ms, greeting);
  socket.destroy();
  return result ?? 'silent';
}
