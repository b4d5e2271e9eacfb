import { printViewer } from '../print-viewer.ts';
import { reachOrStart } from '../reach.ts';

export async function run(): Promise<undefined> {
  printViewer(await reachOrStart({ verb: 'watch' }));
}
