import { type Flags, UsageError } from '../command.ts';
import { DemoError } from '../demo/demo-error.ts';
import { DemoPillion } from '../demo/demo-pillion.ts';
import { Printer } from '../demo/printer.ts';
import { runScenario } from '../demo/scenario.ts';
import { startSite } from '../demo/site.ts';
import { interruption } from '../interruption.ts';

export async function run(flags: Flags): Promise<number> {
  if (flags.auto && flags.manual) throw new UsageError('--auto and --manual cannot be used together');
  const auto = Boolean(flags.auto || !(flags.manual || (process.stdin.isTTY && process.stdout.isTTY)));
  const signal = interruption();
  const printer = new Printer();
  const site = await startSite();
  let pillion: DemoPillion | undefined;
  try {
    pillion = await DemoPillion.prepare(auto);
    printer.title('Pillion: an agent meets a login, a person passes it, and the agent goes on.');
    await runScenario({ pillion, site, printer, auto, signal });
    printer.title('That is the whole handoff. The person signed in, and the agent never handled the password.');
    return 0;
  } catch (error) {
    if (!signal.aborted && !(error instanceof DemoError)) throw error;
    const why = error instanceof DemoError && !signal.aborted ? error.message : 'it was interrupted';
    console.error(`\nThe demo did not finish: ${why}.`);
    return 1;
  } finally {
    site.close();
    if (pillion) console.log(await pillion.cleanUp());
  }
}
