import { reach } from '../reach.ts';
import type { Flags } from '../verbs.ts';

export async function run({ force }: Flags): Promise<undefined> {
  const reached = await reach({ verb: 'hide', force: force === true });
  reached?.socket.destroy();
  console.log(reached ? 'The browser is hidden.' : 'Pillion is not running.');
}
