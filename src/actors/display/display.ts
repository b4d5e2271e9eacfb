import type { DisplayFacts } from '../../core/browser/facts.ts';
import type { Settings } from '../../core/settings.ts';
import type { Paths } from '../paths.ts';
import { endProcess, isRunning } from '../processes/processes.ts';
import type { Program } from '../processes/program.ts';
import type { ProcessRegistry } from '../records/process-registry.ts';
import { startDisplay } from './start.ts';
import { VncOutlet } from './vnc-outlet.ts';

interface Needs {
  paths: Paths;
  settings: Settings;
  processRegistry: ProcessRegistry;
}

/** The hidden screen that Chrome draws on. */
export class Display {
  /** Each says how one of the display's programs ended. */
  ends: Promise<string>[] = [];
  readonly screen: VncOutlet;
  readonly #needs: Needs;
  /** Another supervisor's display may have been made for other settings. */
  #started = false;

  constructor(needs: Needs) {
    this.#needs = needs;
    this.screen = new VncOutlet(needs);
  }

  /** A display that outlived its Chrome is kept. */
  async start(signal: AbortSignal): Promise<DisplayFacts> {
    const { paths, settings, processRegistry } = this.#needs;
    const { displayFacts: kept } = processRegistry.read();
    if (kept && this.#started && this.runs()) return kept;
    await this.stop();
    const started = ({ pid, born, ended }: Program) => {
      this.ends.push(ended);
      processRegistry.record({ display: [...processRegistry.read().display, { pid, born }] });
    };
    const displayFacts = await startDisplay({ paths, settings, signal, started }, this.screen, () => this.stop());
    processRegistry.record({ displayFacts });
    this.#started = true;
    return displayFacts;
  }

  runs(): boolean {
    return this.#needs.processRegistry.read().display.every(isRunning);
  }

  async stop(): Promise<void> {
    const { processRegistry } = this.#needs;
    this.#started = false;
    this.ends = [];
    await this.screen.stop();
    for (const program of processRegistry.read().display.toReversed()) await endProcess(program);
    processRegistry.record({ display: [], displayFacts: undefined });
  }
}
