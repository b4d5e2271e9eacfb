import type { DisplayFacts } from '../../core/browser-facts.ts';
import type { Settings } from '../../core/settings.ts';
import type { Ledger } from '../ledger.ts';
import type { Paths } from '../paths.ts';
import { endProcess, isRunning } from '../processes.ts';
import { chooseDisplay } from './choose.ts';
import { startXvnc } from './xvnc.ts';

interface Needs {
  paths: Paths;
  settings: Settings;
  ledger: Ledger;
}

/** The hidden screen that Chrome draws on. */
export class Display {
  /** Each says how one of the display's programs ended. */
  ends: Promise<string>[] = [];
  readonly #needs: Needs;
  #facts?: DisplayFacts;

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** A display that outlived its Chrome is kept. */
  async start(signal: AbortSignal): Promise<DisplayFacts> {
    const { paths, settings, ledger } = this.#needs;
    if (this.#facts && ledger.read().display.every(isRunning)) return this.#facts;
    await this.stop();
    const choice = chooseDisplay(settings.PILLION_DISPLAY);
    if (choice.kind === 'headless') return choice;
    const facts = await startXvnc(paths, settings.PILLION_SCREEN, signal, ({ pid, born, ended }) => {
      this.ends.push(ended);
      ledger.record({ display: [...ledger.read().display, { pid, born }] });
    });
    this.#facts = { ...choice, ...facts };
    return this.#facts;
  }

  async stop(): Promise<void> {
    const { ledger } = this.#needs;
    this.#facts = undefined;
    this.ends = [];
    for (const program of ledger.read().display.toReversed()) await endProcess(program);
    ledger.record({ display: [] });
  }
}
