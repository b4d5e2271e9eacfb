import type { DisplayFacts } from '../../core/browser/facts.ts';
import { faultOf } from '../../core/fault.ts';
import type { Settings } from '../../core/settings.ts';
import type { Paths } from '../paths.ts';
import { endProcess, isRunning } from '../processes/processes.ts';
import type { Program } from '../processes/program.ts';
import type { ProcessRegistry } from '../records/process-registry.ts';
import { chooseDisplay } from './choose.ts';
import { lackOf } from './programs.ts';
import type { DisplayLaunch } from './start-display-program.ts';
import { startSway } from './sway.ts';
import { VncOutlet } from './vnc-outlet.ts';
import { startXvnc } from './xvnc.ts';

interface Dependencies {
  paths: Paths;
  settings: Settings;
  processRegistry: ProcessRegistry;
}

/** Starts and stops the hidden display on which Chrome draws. */
export class Display {
  /** One promise for each of the display's programs, which resolves to how that program ended. */
  ends: Promise<string>[] = [];
  readonly screen: VncOutlet;
  readonly #dependencies: Dependencies;
  /** Whether this supervisor started the display. An adopted one is not reused, since its settings may differ. */
  #started = false;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
    this.screen = new VncOutlet(dependencies);
  }

  /** Starts the display, or reuses the one that outlived the last Chrome. */
  async start(signal: AbortSignal): Promise<DisplayFacts> {
    const { paths, settings, processRegistry } = this.#dependencies;
    const { displayFacts: kept } = processRegistry.read();
    if (kept && this.#started && this.runs()) return kept;
    await this.stop();
    const started = ({ pid, born, ended }: Program) => {
      this.ends.push(ended);
      processRegistry.record({ display: [...processRegistry.read().display, { pid, born }] });
    };
    const displayFacts = await this.#launch({ paths, settings, signal, started });
    processRegistry.record({ displayFacts });
    this.#started = true;
    return displayFacts;
  }

  runs(): boolean {
    return this.#dependencies.processRegistry.read().display.every(isRunning);
  }

  async stop(): Promise<void> {
    const { processRegistry } = this.#dependencies;
    this.#started = false;
    this.ends = [];
    await this.screen.stop();
    for (const program of processRegistry.read().display.toReversed()) await endProcess(program);
    processRegistry.record({ display: [], displayFacts: undefined });
  }

  async #launch(launch: DisplayLaunch): Promise<DisplayFacts> {
    const setting = launch.settings.PILLION_DISPLAY;
    const choice = chooseDisplay(setting);
    if (choice.kind === 'xvnc') return { ...choice, ...(await startXvnc(launch)) };
    if (choice.kind !== 'sway') return choice;
    try {
      const facts = { ...choice, ...(await startSway(launch)) };
      await this.screen.verify(facts);
      return facts;
    } catch (error) {
      // sway depends on the graphics driver and Xvnc does not, so `auto` falls back on Xvnc.
      if (setting !== 'auto' || launch.signal.aborted || lackOf('xvnc')) throw error;
      await this.stop();
      return { kind: 'xvnc', why: faultOf(error).what, ...(await startXvnc(launch)) };
    }
  }
}
