import getPort from 'get-port';
import { chromeFlags } from '../core/browser/chrome-flags.ts';
import type { ChromeFacts, DisplayFacts } from '../core/browser/facts.ts';
import { fault, PillionError } from '../core/fault.ts';
import type { Settings, Variables } from '../core/settings.ts';
import { alreadyGone } from '../core/with-timeout.ts';
import { IS_ROOT } from '../platform/index.ts';
import type { Cdp } from './cdp.ts';
import { displayVariables } from './display/variables.ts';
import { bridgeTo, portOf } from './launch/debug-endpoint.ts';
import { findChrome } from './launch/find-chrome.ts';
import { prepareProfile } from './launch/profile.ts';
import { clearStaleLock } from './launch/profile-lock.ts';
import type { Paths } from './paths.ts';
import {
  endProcess,
  endsWithin,
  groupRuns,
  interrupt,
  isRunning,
  pollUntil,
  signalGroup,
} from './processes/processes.ts';
import { lastWordsIn, type Program, startProgram } from './processes/program.ts';
import type { ProcessRegistry } from './records/process-registry.ts';

const CLOSE_MS = 10_000;
const DYING_MS = 500;

interface Needs {
  paths: Paths;
  settings: Settings;
  processRegistry: ProcessRegistry;
  cdp: Cdp;
}

/** The Chrome process. */
export class Chrome {
  readonly #needs: Needs;
  /** The latest Chrome, unless an earlier supervisor started it. */
  #child?: Program;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  async launch(display: DisplayFacts | undefined, desktop: Variables, signal: AbortSignal): Promise<ChromeFacts> {
    const { paths, settings, processRegistry } = this.#needs;
    const executable = findChrome(settings.PILLION_CHROME);
    const port = settings.PILLION_DEBUG === 'port' ? await getPort({ host: '127.0.0.1' }) : undefined;
    signal.throwIfAborted();
    clearStaleLock(paths);
    const { passwordStore, env } = prepareProfile(paths, settings.PILLION_CHROME_ARGS, desktop);
    const flags = chromeFlags({
      profile: paths.profile,
      port,
      display: display?.kind ?? 'headless',
      screen: settings.PILLION_SCREEN,
      passwordStore,
      root: IS_ROOT,
      extra: [...(settings.PILLION_WEBMCP ? ['--enable-features=WebMCP'] : []), ...settings.PILLION_CHROME_ARGS],
    });
    const screen = displayVariables(display, desktop);
    const program = startProgram(executable, flags, {
      log: paths.log('chrome'),
      env: { ...process.env, ...env, ...screen },
      pipes: port ? [] : ['pipe', 'pipe'],
    });
    const { pid, born } = program;
    this.#child = program;
    processRegistry.record({ chrome: { pid, born } });
    const endpoint = await (port ? portOf(program) : bridgeTo(program, paths));
    signal.throwIfAborted();
    if (!endpoint) {
      const how = (await this.howItEnded()) ?? `cannot be reached for debugging; it said ${program.lastWords()}`;
      throw new PillionError(fault('BROWSER_FAILED', `Chrome ${how}`, 'run `pillion doctor`, then call again'));
    }
    processRegistry.record({ chrome: { pid, born, endpoint } });
    return { pid, endpoint };
  }

  /** Nothing, if it still runs. Its socket closes a moment before it has gone. */
  async howItEnded(): Promise<string | undefined> {
    const { paths, processRegistry } = this.#needs;
    const { chrome } = processRegistry.read();
    if (chrome && !(await endsWithin(DYING_MS, chrome))) return undefined;
    return this.#child?.ended ?? `has ended; its last words were ${lastWordsIn(paths.log('chrome'))}`;
  }

  /** Closes the Chrome in the ledger, which an earlier supervisor may have started. */
  async close(): Promise<'closed' | 'frozen'> {
    const { processRegistry, cdp } = this.#needs;
    const { chrome } = processRegistry.read();
    let frozen = false;
    if (chrome && isRunning(chrome)) {
      // SIGTERM would lose the cookies of the last 30 s. Where its address was lost, Chrome takes SIGINT for Quit.
      const asked = chrome.endpoint ? await cdp.closeBrowser(chrome.endpoint) : !this.#child && interrupt(chrome);
      if (asked) await endsWithin(CLOSE_MS, chrome);
      frozen = !!chrome.endpoint && isRunning(chrome);
      await endProcess(chrome, frozen ? 500 : undefined);
      if (!(await helpersEnd(chrome.pid))) signalGroup(chrome.pid, 'SIGKILL');
    } else if (chrome && this.#child) await helpersEnd(chrome.pid);
    await cdp.disconnect().catch(alreadyGone);
    cdp.holdings.forgetChrome();
    if (chrome) processRegistry.record({ chrome: undefined });
    return frozen ? 'frozen' : 'closed';
  }
}

/** Chrome's helpers end a moment after it, and one of them writes the cookies. */
function helpersEnd(pid: number): Promise<boolean> {
  return pollUntil(2000, () => !groupRuns(pid));
}
