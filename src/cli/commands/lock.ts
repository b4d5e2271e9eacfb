import { pathsOf, prepareFolders } from '../../actors/paths.ts';
import { lockFrom } from '../../actors/records/read-only-lock.ts';
import { askSupervisor } from '../reach.ts';

export async function run(): Promise<undefined> {
  const paths = pathsOf();
  prepareFolders(paths);
  lockFrom(paths, 0);
  await askSupervisor({ verb: 'lock' });
  console.log('Locked: agents can navigate and look, and nothing more, until you run `pillion unlock`.');
}
