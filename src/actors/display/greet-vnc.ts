import { once } from 'node:events';
import { connect } from 'node:net';
import { within } from '../../core/within.ts';

/** A VNC server speaks first. One that is `silent` has hung; one that is `absent` has gone, or lost its socket. */
export async function greetVnc(vncSocket: string, ms: number): Promise<'answers' | 'silent' | 'absent'> {
  const socket = connect(vncSocket);
  const greeting = Promise.race([
    once(socket, 'data').then(() => 'answers' as const),
    once(socket, 'close').then(() => 'absent' as const),
  ]).catch(() => 'absent' as const);
  const result = await within(ms, greeting);
  socket.destroy();
  return result ?? 'silent';
}
