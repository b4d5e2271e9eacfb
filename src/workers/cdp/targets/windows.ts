import type { Protocol } from 'devtools-protocol';
import type { CdpSettings } from '../../../core/cdp-api.ts';
import { ignoreClosed } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';
import { SwayWindow } from './sway-window.ts';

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
    await this.#inSway(targetId)?.focus();
  }

  /** Chrome will not minimise a window straight from fullscreen. */
  async minimise(windowId: number, state?: Protocol.Browser.WindowState): Promise<void> {
    const become = (windowState: 'normal' | 'minimized') =>
      this.#root.send('Browser.setWindowBounds', { windowId, bounds: { windowState } });
    if (state === 'fullscreen') await become('normal');
    await become('minimized');
  }

  /** Gives the screen's size to a window that Pillion has opened. On Xvnc, the window manager does that. */
  async fit(targetId: string): Promise<void> {
    await this.#inSway(targetId)?.fill();
    if (this.#display.display !== 'headless') return;
    // A headless window leaves room for a toolbar that nobody sees, so the page itself gets the screen's size.
    const window = await this.of(targetId);
    // A window that the user's flags have maximised cannot be resized.
    if (window?.bounds.windowState === 'normal')
      await this.#root.send('Browser.setContentsSize', { windowId: window.windowId, ...this.#display.screen });
  }

  #inSway(targetId: string): SwayWindow | undefined {
    const { swaySocket } = this.#display;
    if (!swaySocket) return undefined;
    return new SwayWindow(swaySocket, async () => {
      const { targetInfos } = await this.#root.send('Target.getTargets', { filter: [{ type: 'page' }] });
      const [own, ids] = await Promise.all([this.of(targetId), this.idsOf(targetInfos.map((info) => info.targetId))]);
      return own && { id: own.windowId, width: own.bounds.width ?? 0, allIds: ids };
    });
  }
}
