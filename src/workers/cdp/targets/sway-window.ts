import { setTimeout as sleep } from 'node:timers/promises';
import { commandWindow, FILL_SCREEN, listWindows } from '../../../platform/sway.ts';

/** sway learns of a window only when Chrome has drawn it, which may take this long. */
const APPEAR_MS = 5000;

/** Asks Chrome about the window, and gives nothing once it has closed. `allIds` has the window of every page. */
type AskChrome = () => Promise<{ id: number; width: number; allIds: (number | undefined)[] } | undefined>;

/** One of Chrome's windows, as sway knows it. */
export class SwayWindow {
  readonly #socket: string;
  readonly #askChrome: AskChrome;

  constructor(socket: string, askChrome: AskChrome) {
    this.#socket = socket;
    this.#askChrome = askChrome;
  }

  /** This also waits for windows that are about to appear, because each of them would cover this one again. */
  async focus(): Promise<void> {
    for await (const { window, complete } of this.#poll()) {
      await commandWindow(this.#socket, window.id, 'focus');
      if (complete) return;
    }
  }

  /** A window that has only just appeared may keep its old size, so the command is repeated until it has taken. */
  async fill(): Promise<void> {
    for await (const { window, screen, width } of this.#poll()) {
      if (window.fillsScreen && width >= screen.width) return;
      await commandWindow(this.#socket, window.id, FILL_SCREEN);
    }
  }

  /** Chrome and sway share no name for a window, but both number the windows in the order in which they opened. */
  async *#poll() {
    for (const deadline = performance.now() + APPEAR_MS; performance.now() < deadline; await sleep(20)) {
      const inChrome = await this.#askChrome();
      if (!inChrome) return;
      const { id, width, allIds } = inChrome;
      const known = [...new Set(allIds)].filter((each) => each !== undefined).sort((one, other) => one - other);
      const { windows, screen } = await listWindows(this.#socket);
      const window = windows[known.indexOf(id)];
      const complete = windows.length >= known.length && !allIds.includes(undefined);
      if (window) yield { window, screen, width, complete };
    }
  }
}
