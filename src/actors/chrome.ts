import getPort from 'get-port';
import type { ChromeFacts, DisplayFacts } from '../core/browser-facts.ts';
import { chromeFlags } from '../core/chrome-flags.ts';
import { fault, PillionError } from '../core/fault.ts';
import type { Settings, Variables } from '../core/settings.ts';
import { alreadyGone, within } from '../core/within.ts';
import type { Cdp } from './cdp.ts';
import { displayVariables } from './display/variables.ts';
import { findChrome } from './find-chrome.ts';
import type { Ledger } from './ledger.ts';
import type { Paths } from './paths.ts';
import { becomesTrue, endProcess, endsWithin, groupRuns, isRunning, signalGroup } from './processes.ts';
import { prepareProfile } from './profile.ts';
import { startProgram } from './program.ts';

const START_MS = 30_000;
const CLOSE_MS = 10_000;

interface Needs {
  paths: Paths;
  settings: Settings;
  ledger: Ledger;
  cdp: Cdp;
}

/** The Chrome process. */
export class Chrome {
  /** Says how the latest Chrome ended. */
  ended?: Promise<string>;
  readonly #needs: Needs;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async launch(display: DisplayFacts | undefined, desktop: Variables, signal: AbortSignal): Promise<ChromeFacts> {
    const { paths, settings, ledger } = this.#needs;
    const executable = findChrome(settings.PILLION_CHROME);
    const port = await getPort({ host: '127.0.0.1' });
    signal.throwIfAborted();
    const { passwordStore, env } = prepareProfile(paths, settings.PILLION_CHROME_ARGS, desktop);
    const flags = chromeFlags({
      profile: paths.profile,
      port,
      display: display?.kind ?? 'headless',
      screen: settings.PILLION_SCREEN,
      passwordStore,
      root: process.getuid?.() === 0,
      extra: settings.PILLION_CHROME_ARGS,
    });
    const screen = displayVariables(display, desktop);
    const program = startProgram(executable, flags, {
      log: paths.log('chrome'),
      env: { ...process.env, ...env, ...screen },
    });
    const { pid, born } = program;
    this.ended = program.ended;
    ledger.record({ chrome: { pid, born } });
    // The address comes from our own child's output, so it cannot be that of another program on the port.
    const [, endpoint] =
      (await program.says(/DevTools listening on (ws:\S+)\s|Cannot start http server/, START_MS)) ?? [];
    signal.throwIfAborted();
    if (!endpoint) {
      const how = isRunning(program) ? `opened no debugging port; it said ${program.lastWords()}` : await program.ended;
      throw new PillionError(fault('BROWSER_FAILED', `Chrome ${how}`, 'run `pillion doctor`, then call again'));
    }
    ledger.record({ chrome: { pid, born, endpoint } });
    return { pid, endpoint };
  }

  /** Closes the Chrome in the ledger, which an earlier supervisor may have started. */
  async close(): Promise<void> {
    const { ledger, cdp } = this.#needs;
    const { chrome } = ledger.read();
    if (chrome && isRunning(chrome)) {
      // A signal would lose the cookies of the last 30 s.
      const asked = chrome.endpoint && (await within(3000, cdp.closeBrowser(chrome.endpoint)));
      if (asked) await endsWithin(CLOSE_MS, chrome);
      await endProcess(chrome);
      // Its helpers end a moment later, and one of them writes the cookies.
      if (!(await becomesTrue(2000, () => !groupRuns(chrome.pid)))) signalGroup(chrome.pid, 'SIGKILL');
    }
    await cdp.disconnect().catch(alreadyGone);
    ledger.record({ chrome: undefined });
  }
}
