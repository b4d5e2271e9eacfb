import { printViewer } from '../print-viewer.ts';
import { reachOrStart } from '../reach.ts';

export async function run(): Promise<undefined> {
  printViewer(
    await reachOrStart({ verb: 'show' }),
    ' Press Done there, or run `pillion hide`, when you have finished.',
  );
}
