import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DisplayFacts } from '../../core/browser/facts.ts';
import { fault, PillionError } from '../../core/fault.ts';
import { alreadyGone } from '../../core/with-timeout.ts';
import { swaymsg } from '../../platform/sway.ts';
import type { Paths } from '../paths.ts';
import { endProcess, isRunning } from '../processes/processes.ts';
import { startProgram } from '../processes/program.ts';
import type { ProcessRegistry } from '../records/process-registry.ts';
import { greetVnc } from './greet-vnc.ts';
import { locate } from './programs.ts';
import { failureOf, START_MS } from './start-part.ts';
import { displayVariables } from './variables.ts';

const HUNG_MS = 5000;
const RETRY_AFTER_MS = [1500, 3000];

interface Needs {
  paths: Paths;
  processRegistry: ProcessRegistry;
}

/** A display's way out to the viewer. It needs only the display's facts, whoever started that. */
export class VncOutlet {
  readonly #needs: Needs;
  #users = 0;
  #last: Promise<unknown> = Promise.resolve();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Mends what can be mended, and fails if the display has hung. */
  async check(display: DisplayFacts): Promise<void> {
    const { vncSocket, wayland, kind, pid } = display;
    if (!vncSocket) return;
    const hung = wayland
      ? !(await swaymsg(wayland.control, ['--type', 'get_version'], HUNG_MS).catch(alreadyGone))
      : (await greetVnc(vncSocket, HUNG_MS)) === 'silent';
    if (hung) {
      const what = `the ${kind} display (pid ${pid}) has not answered for ${HUNG_MS / 1000} s, so the person would see nothing`;
      const next = 'call again; if it stays so, ask the person to run `pillion stop --force`, which keeps their logins';
      throw new PillionError(fault('DISPLAY_FAILED', what, next));
    }
    await this.prove(display);
  }

  /** Fails unless a viewer could connect. */
  async prove(display: DisplayFacts): Promise<void> {
    await this.open(display).finally(() => this.close());
  }

  /**
   * Makes the display's socket answer until `close`, which is due even if this fails. wayvnc captures whether or not
   * anyone is connected, so it runs only meanwhile. Chrome and its tabs do not notice.
   */
  open(display: DisplayFacts): Promise<void> {
    this.#users++;
    return this.#inTurn(() => this.#mend(display));
  }

  close(): Promise<void> {
    this.#users--;
    return this.#inTurn(async () => (this.#users === 0 ? this.#endWayvnc() : undefined));
  }

  stop(): Promise<void> {
    return this.#inTurn(() => this.#endWayvnc());
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#last.then(work);
    this.#last = done.catch(alreadyGone);
    return done;
  }

  async #mend(display: DisplayFacts): Promise<void> {
    const { vncSocket, wayland } = display;
    if (!vncSocket || !wayland || (await greetVnc(vncSocket, HUNG_MS)) === 'answers') return;
    // Now and then wayvnc never gets its first frame, and hangs up on every client until it is started afresh.
    for (const ms of RETRY_AFTER_MS)
      if (await this.#start(display, vncSocket, ms).then(() => true, alreadyGone)) return;
    await this.#start(display, vncSocket, START_MS);
  }

  async #start(display: DisplayFacts, vncSocket: string, ms: number): Promise<void> {
    const { paths, processRegistry } = this.#needs;
    await this.#endWayvnc();
    fs.rmSync(vncSocket, { force: true });
    const args = ['--config=/dev/null', '--max-fps=120', '--unix-socket', vncSocket];
    const env = { ...process.env, ...displayVariables(display), XDG_RUNTIME_DIR: paths.run };
    const wayvnc = startProgram(locate('wayvnc') ?? 'wayvnc', args, { log: paths.log('wayvnc'), env });
    processRegistry.record({ vnc: { pid: wayvnc.pid, born: wayvnc.born } });
    // It prints nothing when it is ready.
    const deadline = performance.now() + ms;
    while ((await greetVnc(vncSocket, ms)) !== 'answers') {
      if (!isRunning(wayvnc) || performance.now() > deadline) throw await failureOf('wayvnc', wayvnc);
      await sleep(10);
    }
  }

  async #endWayvnc(): Promise<void> {
    const { processRegistry } = this.#needs;
    const { vnc } = processRegistry.read();
    if (!vnc) return;
    await endProcess(vnc, 500);
    processRegistry.record({ vnc: undefined });
  }
}
