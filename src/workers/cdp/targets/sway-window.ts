import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { alreadyGone } from '../../../core/with-timeout.ts';
import type { Connection } from '../connection/connection.ts';

/** sway learns of a window only when Chrome has drawn it. */
const APPEAR_MS = 5000;

/** Loaded late, since its schema would slow every start on the other displays. */
const swayTree = () => import('../../../core/browser/sway-tree.ts');

/** A tab's window, as sway has it. */
export class SwayWindow {
  readonly #connection: Connection;
  readonly #socket: string;
  readonly #targetId: string;

  constructor(connection: Connection, socket: string, targetId: string) {
    this.#connection = connection;
    this.#socket = socket;
    this.#targetId = targetId;
  }

  /** Also waits for windows that are about to appear, since each would cover this one again. */
  async focus(): Promise<void> {
    for await (const { window, complete } of this.#sightings()) {
      await this.#swaymsg(`[con_id=${window.id}] focus`).catch(alreadyGone);
      if (complete) return;
    }
  }

  /** A window that has only just appeared may answer with its old size, and must be asked again. */
  async fill(): Promise<void> {
    const { FILL, fills } = await swayTree();
    for await (const { window, screen } of this.#sightings()) {
      const toChrome = await this.#connection.windowOf(this.#targetId);
      if (fills(window, screen) && Number(toChrome?.bounds.width) >= screen.width) return;
      await this.#swaymsg(`[con_id=${window.id}] ${FILL}`).catch(alreadyGone);
    }
  }

  /** Chrome and sway share no name for a window, but both number them in the order of their opening. */
  async *#sightings() {
    const { readSwayTree } = await swayTree();
    for (const deadline = performance.now() + APPEAR_MS; performance.now() < deadline; await sleep(20)) {
      const { targetInfos } = await this.#connection.root.send('Target.getTargets', { filter: [{ type: 'page' }] });
      const ids = await this.#connection.windowIdsOf(targetInfos.map(({ targetId }) => targetId));
      const own = targetInfos.findIndex(({ targetId }) => targetId === this.#targetId);
      if (own < 0) return;
      const known = [...new Set(ids)].filter((id) => id !== undefined).sort((one, other) => one - other);
      const { windows, screen } = readSwayTree(await this.#swaymsg('--raw', '--type', 'get_tree'));
      const window = windows[known.indexOf(ids[own] ?? -1)];
      if (window) yield { window, screen, complete: windows.length >= known.length && !ids.includes(undefined) };
    }
  }

  async #swaymsg(...args: string[]): Promise<string> {
    return (await promisify(execFile)('swaymsg', ['--socket', this.#socket, ...args], { timeout: APPEAR_MS })).stdout;
  }
}
