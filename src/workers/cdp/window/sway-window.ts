import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { FILL, fills, readSwayTree } from '../../../core/sway-tree.ts';
import { alreadyGone } from '../../../core/within.ts';
import type { Session } from '../session.ts';

/** sway learns of a window only when Chrome has drawn it. */
const APPEAR_MS = 5000;

/** A tab's window, as sway has it. */
export class SwayWindow {
  readonly #root: Session;
  readonly #socket: string;
  readonly #targetId: string;

  constructor(root: Session, socket: string, targetId: string) {
    this.#root = root;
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
    for await (const { window, screen } of this.#sightings()) {
      const { bounds } = await this.#root.send('Browser.getWindowForTarget', { targetId: this.#targetId });
      if (fills(window, screen) && Number(bounds.width) >= screen.width) return;
      await this.#swaymsg(`[con_id=${window.id}] ${FILL}`).catch(alreadyGone);
    }
  }

  /** Chrome and sway share no name for a window, but both number them in the order of their opening. */
  async *#sightings() {
    const windowOf = (targetId: string) =>
      this.#root.send('Browser.getWindowForTarget', { targetId }).then(({ windowId }) => windowId, alreadyGone);
    for (const deadline = performance.now() + APPEAR_MS; performance.now() < deadline; await sleep(20)) {
      const { targetInfos } = await this.#root.send('Target.getTargets', { filter: [{ type: 'page' }] });
      const ids = await Promise.all(targetInfos.map(({ targetId }) => windowOf(targetId)));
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
