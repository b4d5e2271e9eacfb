import { Cdp } from '../../actors/cdp.ts';
import { Chrome } from '../../actors/chrome.ts';
import { Display } from '../../actors/display/display.ts';
import { displayVariables } from '../../actors/display/variables.ts';
import { type Paths, prepareFolders } from '../../actors/paths.ts';
import { ProcessRegistry } from '../../actors/records/process-registry.ts';
import { Store } from '../../actors/records/store.ts';
import type { DisplayFacts } from '../../core/browser/facts.ts';
import { withOfflineFlags } from '../../core/browser/offline-flags.ts';
import { codedError, faultOf } from '../../core/fault.ts';
import type { Settings } from '../../core/settings.ts';
import { platform } from '../../platform/index.ts';
import { makeScratchState, removeScratchState } from '../scratch-state.ts';

const ANSWER_MS = 20_000;

/** Starts the display and the browser as the supervisor would, but offline and in a temporary state folder. */
export class TrialLaunch {
  readonly #paths: Paths = makeScratchState('doctor');
  readonly #signal: AbortSignal;
  readonly #display: Display;
  readonly #chrome: Chrome;
  readonly #cdp = new Cdp();

  constructor(asked: Settings, signal: AbortSignal) {
    const paths = this.#paths;
    prepareFolders(paths);
    const settings = { ...asked, PILLION_CHROME_ARGS: withOfflineFlags(asked.PILLION_CHROME_ARGS) };
    const processRegistry = new ProcessRegistry(new Store(paths));
    this.#signal = signal;
    this.#display = new Display({ paths, settings, processRegistry });
    this.#chrome = new Chrome({ paths, settings, processRegistry, cdp: this.#cdp });
  }

  async startDisplay(): Promise<DisplayFacts> {
    const display = await this.#display.start(this.#signal);
    // This throws if there is no desktop, so that it is reported for the display and not later for the browser.
    displayVariables(display, platform.findDesktop());
    return display;
  }

  /** Launches Chrome with the pipe or the port, as PILLION_DEBUG says, and asks it for its version over that. */
  async startBrowser(display: DisplayFacts): Promise<string> {
    const { endpoint } = await this.#chrome.launch(display, platform.findDesktop(), this.#signal);
    this.#cdp.warmUp();
    const version = await this.#cdp.call('browserVersion', endpoint, ANSWER_MS).catch((cause) => {
      const what = `Chrome started, but does not answer Pillion: ${faultOf(cause).what}`;
      const next = 'reinstall the browser, or set PILLION_CHROME to another Chrome or Chromium';
      throw codedError('BROWSER_FAILED', what, next, { cause });
    });
    return version.replace('/', ' ');
  }

  async end(): Promise<void> {
    await this.#chrome.close().finally(() => this.#display.stop());
    removeScratchState(this.#paths);
  }
}
