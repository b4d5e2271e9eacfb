import type { DisplayFacts } from '../../core/browser-facts.ts';
import type { Settings } from '../../core/settings.ts';
import type { Ledger } from '../ledger.ts';
import type { Paths } from '../paths.ts';
import { endProcess, isRunning } from '../processes.ts';
import type { Program } from '../program.ts';
import { Screen } from './screen.ts';
import { startDisplay } from './start.ts';

interface Needs {
  paths: Paths;
  settings: Settings;
  ledger: Ledger;
}

/** The hidden screen that Chrome draws on. */
export class Display {
  /** Each says how one of the display's programs ended. */
  ends: Promise<string>[] = [];
  readonly screen: Screen;
  readonly #needs: Needs;
  #facts?: DisplayFacts;

  constructor(needs: Needs) {
    this.#needs = needs;
    this.screen = new Screen(needs);
  }

  /** A display that outlived its Chrome is kept. */
  async start(signal: AbortSignal): Promise<DisplayFacts> {
    const { paths, settings, ledger } = this.#needs;
    if (this.#facts && ledger.read().display.every(isRunning)) return this.#facts;
    await this.stop();
    const started = ({ pid, born, ended }: Program) => {
      this.ends.push(ended);
      ledger.record({ display: [...ledger.read().display, { pid, born }] });
    };
    this.#facts = await startDisplay({ paths, settings, signal, started }, this.screen, () => this.stop());
    return this.#facts;
  }

  async stop(): Promise<void> {
    const { ledger } = this.#needs;
    this.#facts = undefined;
    this.ends = [];
    await this.screen.stop();
    for (const program of ledger.read().display.toReversed()) await endProcess(program);
    ledger.record({ display: [] });
  }
}
