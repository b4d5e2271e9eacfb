import getPort from 'get-port';
import { chromeFlags } from '../core/browser/chrome-flags.ts';
import type { ChromeFacts, DisplayFacts } from '../core/browser/facts.ts';
import { codedError, logError } from '../core/fault.ts';
import type { Settings, Variables } from '../core/settings.ts';
import { IS_ROOT } from '../platform/index.ts';
import type { Cdp } from './cdp.ts';
import { displayVariables } from './display/variables.ts';
import { findChrome } from './launch/find-chrome.ts';
import { choosePasswordStore } from './launch/password-store.ts';
import { clearStaleLock, prepareProfile } from './launch/profile.ts';
import { built, type Paths } from './paths.ts';
import {
  endProcess,
  endsWithin,
  groupRuns,
  interrupt,
  isRunning,
  pollUntil,
  signalGroup,
} from './processes/processes.ts';
import { lastOutputIn, type Program, startProgram } from './processes/program.ts';
import type { ProcessRegistry } from './records/process-registry.ts';

const START_MS = 30_000;
const CLOSE_MS = 10_000;
const EXIT_MS = 500;

interface Dependencies {
  paths: Paths;
  settings: Settings;
  processRegistry: ProcessRegistry;
  cdp: Cdp;
  /** Whether a profile with the `basic` password store moves to the desktop's keyring. */
  mayUseKeyring?: boolean;
}

/** Launches and closes Pillion's own Chrome process. */
export class Chrome {
  readonly #dependencies: Dependencies;
  /** The last Chrome that this supervisor launched. An adopted Chrome is only in the process registry. */
  #child?: Program;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  async launch(display: DisplayFacts | undefined, desktop: Variables, signal: AbortSignal): Promise<ChromeFacts> {
    const { paths, settings, processRegistry, mayUseKeyring = false } = this.#dependencies;
    const executable = findChrome(settings.PILLION_CHROME);
    const port = settings.PILLION_DEBUG === 'port' ? await getPort({ host: '127.0.0.1' }) : undefined;
    signal.throwIfAborted();
    clearStaleLock(paths);
    const passwordStore = await choosePasswordStore(paths, settings.PILLION_CHROME_ARGS, desktop, mayUseKeyring);
    signal.throwIfAborted();
    const env = prepareProfile(paths, passwordStore?.bus);
    const flags = chromeFlags({
      profile: paths.profile,
      port,
      display: display?.kind ?? 'headless',
      screen: settings.PILLION_SCREEN,
      passwordStore: passwordStore?.name,
      root: IS_ROOT,
      extra: [...(settings.PILLION_WEBMCP ? ['--enable-features=WebMCP'] : []), ...settings.PILLION_CHROME_ARGS],
    });
    const program = startProgram(executable, flags, {
      log: paths.log('chrome'),
      env: { ...process.env, ...displayVariables(display, desktop), ...env },
      pipes: port ? [] : ['pipe', 'pipe'],
    });
    const { pid, born } = program;
    this.#child = program;
    processRegistry.record({ chrome: { pid, born } });
    const endpoint = await (port ? readPortUrl(program) : startBridge(program, paths));
    signal.throwIfAborted();
    if (!endpoint) {
      const how = (await this.howItEnded()) ?? `cannot be reached for debugging; it said ${program.lastOutput()}`;
      throw codedError('BROWSER_FAILED', `Chrome ${how}`, 'run `pillion doctor`, then call again');
    }
    processRegistry.record({ chrome: { pid, born, endpoint } });
    return { pid, endpoint };
  }

  /** Gives `undefined` if Chrome still runs. It waits briefly, because the connection closes just before Chrome exits. */
  async howItEnded(): Promise<string | undefined> {
    const { paths, processRegistry } = this.#dependencies;
    const { chrome } = processRegistry.read();
    if (chrome && !(await endsWithin(EXIT_MS, chrome))) return undefined;
    return this.#child?.ended ?? `has ended; its last words were ${lastOutputIn(paths.log('chrome'))}`;
  }

  /** Closes the Chrome in the process registry, which an earlier supervisor may have started. */
  async close(): Promise<'closed' | 'frozen'> {
    const { processRegistry, cdp } = this.#dependencies;
    const { chrome } = processRegistry.read();
    let frozen = false;
    if (chrome && isRunning(chrome)) {
      // SIGTERM would lose the cookies of the last 30 s. Without an endpoint, SIGINT also makes Chrome quit cleanly.
      const asked = chrome.endpoint ? await cdp.closeBrowser(chrome.endpoint) : !this.#child && interrupt(chrome);
      if (asked) await endsWithin(CLOSE_MS, chrome);
      frozen = !!chrome.endpoint && isRunning(chrome);
      await endProcess(chrome, frozen ? 500 : undefined);
      if (!(await childrenEnd(chrome.pid))) signalGroup(chrome.pid, 'SIGKILL');
    } else if (chrome && this.#child) await childrenEnd(chrome.pid);
    await cdp.disconnect();
    if (chrome) processRegistry.record({ chrome: undefined });
    return frozen ? 'frozen' : 'closed';
  }
}

/** The URL is read from Chrome's own output, so it cannot belong to another program that took the port. */
async function readPortUrl(chrome: Program): Promise<string | undefined> {
  return (await chrome.waitForOutput(/DevTools listening on (ws:\S+)\s|Cannot start http server/, START_MS))?.[1];
}

/** Passes Chrome's pipes to a bridge process, and returns its URL. Each of the two exits when the other does. */
async function startBridge(chrome: Program, paths: Paths): Promise<string | undefined> {
  if (!isRunning(chrome)) return undefined;
  const options = { log: paths.log('bridge'), env: process.env, pipes: chrome.pipes };
  const bridge = startProgram(process.execPath, [built('pipe-bridge.js'), paths.bridgeSocket], options);
  for (const pipe of chrome.pipes) pipe.destroy();
  // A frozen bridge would not notice that Chrome has ended.
  void chrome.ended.then(async () => (await endsWithin(EXIT_MS, bridge)) || endProcess(bridge, 0)).catch(logError);
  return (await bridge.waitForOutput(/^listening$/m, START_MS)) && `ws+unix://${paths.bridgeSocket}:/`;
}

/** Waits for Chrome's child processes, which end a moment after it. One of them writes the cookies. */
function childrenEnd(pid: number): Promise<boolean> {
  return pollUntil(2000, () => !groupRuns(pid));
}
