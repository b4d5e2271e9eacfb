import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DisplayFacts } from '../../core/browser/facts.ts';
import { codedError, ignoreCodes } from '../../core/fault.ts';
import { swaymsg } from '../../platform/sway.ts';
import type { Paths } from '../paths.ts';
import { endProcess, isRunning } from '../processes/processes.ts';
import { startProgram } from '../processes/program.ts';
import type { ProcessRegistry } from '../records/process-registry.ts';
import { locate } from './programs.ts';
import { probeVnc } from './rfb.ts';
import { failureOf, START_MS } from './start-display-program.ts';
import { displayVariables } from './variables.ts';

const HUNG_MS = 5000;
const RETRY_AFTER_MS = [1500, 3000];

interface Dependencies {
  paths: Paths;
  processRegistry: ProcessRegistry;
}

/** Keeps a display's VNC socket working for the viewer. It also works for a display that was adopted. */
export class VncOutlet {
  readonly #dependencies: Dependencies;
  #users = 0;
  #last = Promise.resolve();

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Fails if the display has hung, or if a viewer could not connect to it. */
  async check(display: DisplayFacts): Promise<void> {
    const { vncSocket, wayland, kind, pid } = display;
    if (!vncSocket) return;
    const logFailure = (error: Error) => console.error(`asking sway for its version: ${error.message}`);
    const hung = wayland
      ? !(await swaymsg(wayland.control, ['--type', 'get_version'], HUNG_MS).catch(logFailure))
      : (await probeVnc(vncSocket, HUNG_MS)) === 'silent';
    if (hung) {
      const what = `the ${kind} display (pid ${pid}) has not answered for ${HUNG_MS / 1000} s, so the person would see nothing`;
      const next = 'call again; if it stays so, ask the person to run `pillion stop --force`, which keeps their logins';
      throw codedError('DISPLAY_FAILED', what, next);
    }
    await this.verify(display);
  }

  /** Fails unless a viewer could connect. */
  async verify(display: DisplayFacts): Promise<void> {
    await this.open(display).finally(() => this.close());
  }

  /**
   * Makes the VNC socket answer until `close`, which must be called even if this fails. Under sway, wayvnc runs only
   * for that time, because it captures the screen whether or not a viewer is connected.
   */
  open(display: DisplayFacts): Promise<void> {
    this.#users++;
    return this.#enqueue(() => this.#ensureWayvnc(display));
  }

  close(): Promise<void> {
    this.#users--;
    return this.#enqueue(async () => (this.#users === 0 ? this.#endWayvnc() : undefined));
  }

  stop(): Promise<void> {
    return this.#enqueue(() => this.#endWayvnc());
  }

  #enqueue(work: () => Promise<void>): Promise<void> {
    // A failure goes to the caller of the work that failed, and does not stop the next.
    this.#last = this.#last.then(work, work);
    return this.#last;
  }

  async #ensureWayvnc(display: DisplayFacts): Promise<void> {
    const { vncSocket, wayland } = display;
    if (!vncSocket || !wayland || (await probeVnc(vncSocket, HUNG_MS)) === 'answers') return;
    // Sometimes wayvnc never gets its first frame, and then disconnects every client until it is restarted.
    for (const ms of RETRY_AFTER_MS)
      if (await this.#start(display, vncSocket, ms).then(() => true, ignoreCodes('DISPLAY_FAILED'))) return;
    await this.#start(display, vncSocket, START_MS);
  }

  async #start(display: DisplayFacts, vncSocket: string, ms: number): Promise<void> {
    const { paths, processRegistry } = this.#dependencies;
    await this.#endWayvnc();
    fs.rmSync(vncSocket, { force: true });
    const args = ['--config=/dev/null', '--max-fps=120', '--unix-socket', vncSocket];
    const env = { ...process.env, ...displayVariables(display), XDG_RUNTIME_DIR: paths.run };
    const wayvnc = startProgram(locate('wayvnc') ?? 'wayvnc', args, { log: paths.log('wayvnc'), env });
    processRegistry.record({ vnc: { pid: wayvnc.pid, born: wayvnc.born } });
    // wayvnc prints nothing when it is ready, so its socket is polled.
    const deadline = performance.now() + ms;
    while ((await probeVnc(vncSocket, ms)) !== 'answers') {
      if (!isRunning(wayvnc) || performance.now() > deadline) throw await failureOf('wayvnc', wayvnc);
      await sleep(10);
    }
  }

  async #endWayvnc(): Promise<void> {
    const { processRegistry } = this.#dependencies;
    const { vnc } = processRegistry.read();
    if (!vnc) return;
    await endProcess(vnc, 500);
    processRegistry.record({ vnc: undefined });
  }
}
