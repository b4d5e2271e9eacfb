import { Narrator } from '../demo/narrator.ts';
import { startSite } from '../demo/site.ts';
import { Stage } from '../demo/stage.ts';
import { tellStory } from '../demo/story.ts';
import { Unfinished } from '../demo/unfinished.ts';
import { interruption } from '../interruption.ts';
import { type Flags, UsageError } from '../verbs.ts';

export async function run(flags: Flags): Promise<number> {
  if (flags.auto && flags.manual) throw new UsageError('--auto and --manual cannot be used together');
  const auto = Boolean(flags.auto || !(flags.manual || (process.stdin.isTTY && process.stdout.isTTY)));
  const signal = interruption();
  const narrator = new Narrator();
  const site = await startSite();
  let stage: Stage | undefined;
  try {
    stage = await Stage.set(auto);
    narrator.title('Pillion: an agent meets a login, a person passes it, and the agent goes on.');
    await tellStory({ stage, site, narrator, auto, signal });
    narrator.title('That is the whole handoff. The person signed in, and the agent never handled the password.');
    return 0;
  } catch (error) {
    if (!signal.aborted && !(error instanceof Unfinished)) throw error;
    const why = error instanceof Unfinished && !signal.aborted ? error.message : 'it was interrupted';
    console.error(`\nThe demo did not finish: ${why}.`);
    return 1;
  } finally {
    site.close();
    if (stage) console.log(await stage.strike());
  }
}
