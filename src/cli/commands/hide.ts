import type { Flags } from '../command.ts';
import { askSupervisor } from '../reach.ts';

export async function run({ force }: Flags): Promise<undefined> {
  const answer = await askSupervisor({ verb: 'hide', force: force === true });
  console.log(answer === undefined ? 'Pillion is not running.' : 'The browser is hidden.');
}
