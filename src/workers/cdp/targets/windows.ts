import { setTimeout as sleep } from 'node:timers/promises';
import type { Protocol } from 'devtools-protocol';
import type { CdpSettings } from '../../../core/cdp-api.ts';
import { commandWindow, FILL_SCREEN, listWindows } from '../../../platform/sway.ts';
import { ignoreClosed } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';

/** The display learns of a window only when Chrome has drawn it, which may take this long. */
const APPEAR_MS = 5000;

type Display = Pick<CdpSettings, 'display' | 'swaySocket' | 'screen'>;

/** Chrome's windows, each named by the target id of a page in it. */
export class Windows {
  readonly #root: Session;
  readonly #display: Display;

  constructor(root: Session, display: Display) {
    this.#root = root;
    this.#display = display;
  }

  /** The window that holds a page, unless the page has closed. */
  of(targetId: string): Promise<Protocol.Browser.GetWindowForTargetResponse | undefined> {
    return this.#root.send('Browser.getWindowForTarget', { targetId }).catch(ignoreClosed);
  }

  /** The ids of these pages' windows, in the same order. */
  idsOf(targetIds: string[]): Promise<(number | undefined)[]> {
    return Promise.all(targetIds.map(async (targetId) => (await this.of(targetId))?.windowId));
  }

  /** Puts a page in front of the others in its window, and that window in front of the others. */
  async bringToFront(targetId: string): Promise<void> {
    await this.#root.send('Target.activateTarget', { targetId });
    // sway grants Chrome's own request only if the pointer is over the focused window.
    for await (const { command, complete } of this.#pollSway(targetId)) {
      await command('focus');
      // A window that has yet to appear would cover this one again.
      if (complete) return;
    }
  }

  async setBounds(windowId: number, bounds: Protocol.Browser.Bounds): Promise<void> {
    await this.#root.send('Browser.setWindowBounds', { windowId, bounds });
  }

  /** Chrome will not minimise a window straight from fullscreen. */
  async minimise(windowId: number, state?: Protocol.Browser.WindowState): Promise<void> {
    const become = (windowState: 'normal' | 'minimized') =>
      this.#root.send('Browser.setWindowBounds', { windowId, bounds: { windowState } });
    if (state === 'fullscreen') await become('normal');
    await become('minimized');
  }

  /** Gives the screen's size to a window that Pillion has opened. */
  async fit(targetId: string): Promise<void> {
    // In sway, a window that has only just appeared may keep its old size, so the command is repeated until it has taken.
    for await (const { command, fillsScreen } of this.#pollSway(targetId)) {
      if (fillsScreen) return;
      await command(FILL_SCREEN);
    }
    if (this.#display.display === 'xvnc') await this.#untilMaximised(targetId);
    if (this.#display.display !== 'headless') return;
    // A headless window leaves room for a toolbar that nobody sees, so the page itself gets the screen's size.
    const window = await this.of(targetId);
    // A window that the user's flags have maximised cannot be resized.
    if (window?.bounds.windowState === 'normal')
      await this.#root.send('Browser.setContentsSize', { windowId: window.windowId, ...this.#display.screen });
  }

  /** openbox maximises a window a moment after it opens. A background tab opened before that would stay small. */
  async #untilMaximised(targetId: string): Promise<void> {
    for (const deadline = performance.now() + APPEAR_MS; performance.now() < deadline; await sleep(5)) {
      const bounds = (await this.of(targetId))?.bounds;
      if (!bounds || (bounds.windowState !== 'normal' && !bounds.left)) return;
    }
  }

  /**
   * Yields sway's view of a page's window, again and again. Chrome and sway share no name for a window, but both number
   * the windows in the order in which they opened. `complete` says that sway knows of all Chrome's windows.
   */
  async *#pollSway(targetId: string) {
    const { swaySocket: socket } = this.#display;
    for (const deadline = performance.now() + APPEAR_MS; socket && performance.now() < deadline; await sleep(20)) {
      const { targetInfos } = await this.#root.send('Target.getTargets', { filter: [{ type: 'page' }] });
      const [own, ids] = await Promise.all([this.of(targetId), this.idsOf(targetInfos.map((info) => info.targetId))]);
      if (!own) return;
      const known = [...new Set(ids)].filter((id) => id !== undefined).sort((one, other) => one - other);
      const { windows, screen } = await listWindows(socket);
      const window = windows[known.indexOf(own.windowId)];
      if (!window) continue;
      const complete = windows.length >= known.length && !ids.includes(undefined);
      const fillsScreen = window.fillsScreen && (own.bounds.width ?? 0) >= screen.width;
      yield { complete, fillsScreen, command: (command: string) => commandWindow(socket, window.id, command) };
    }
  }
}
