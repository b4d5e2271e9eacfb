import { withTimeout } from '../../../../core/time.ts';
import { ANSWER_MS, type FrontTab } from './front-tab.ts';
import type { ViewerSession } from './viewer-session.ts';

/** A press that no page has reported by now was on Chrome's own interface. */
const PRESS_MS = 1000;
/** How long to wait for the marker key before asking who has the focus, and how long if the page has it. */
const MARKER_MS = 150;
const SLOW_MARKER_MS = 2000;

/**
 * Finds out whether the person's next key is for the shown page or for Chrome's own interface. Clicks and Chrome's keys
 * travel by VNC, so it first waits until those have had their effect.
 */
export class DisplayFocus {
  readonly #viewer: ViewerSession;
  readonly #front: FrontTab;
  #marker: Promise<true>;
  /** The presses that the viewer has announced and no page has reported. */
  #presses?: { count: number; landed: Promise<unknown>; land(): void };

  constructor(viewer: ViewerSession, front: FrontTab) {
    this.#viewer = viewer;
    this.#front = front;
    this.#marker = this.#nextMarker();
    const moved = () => viewer.send({ type: 'focusMoved' });
    viewer.shownTab.on('shown', moved);
    viewer.on('focus', moved);
    viewer.on('press', () => this.#presses && --this.#presses.count === 0 && this.#presses.land());
  }

  expectPress(): void {
    const before = this.#presses;
    let land = () => {};
    const reported = new Promise<void>((resolve) => (land = resolve));
    const landed = withTimeout(PRESS_MS, reported).then(() => {
      if (this.#presses === presses) this.#presses = undefined;
    });
    const presses = { count: (before?.count ?? 0) + 1, landed, land };
    this.#presses = presses;
  }

  /** `marked` says that keys have gone by VNC, and the marker key after them. */
  async isInPage(marked: boolean): Promise<boolean> {
    const { shownTab } = this.#viewer;
    if (!shownTab.current?.dialog) await this.#presses?.landed;
    if (shownTab.current?.dialog) return false;
    if (marked) {
      const arrives = (await withTimeout(MARKER_MS, this.#marker)) || (await this.#front.update())?.focused;
      if (!arrives) return false;
      if (await withTimeout(SLOW_MARKER_MS, this.#marker)) this.#marker = this.#nextMarker();
    }
    if (!(await this.#front.update())?.focused) return false;
    const menus = this.#viewer.tabSession?.scripts.askAll((injected) => injected.call('hasOpenMenu'));
    return !!menus && !(await withTimeout(ANSWER_MS, menus))?.includes(true);
  }

  #nextMarker(): Promise<true> {
    return new Promise((resolve) => this.#viewer.once('marker', () => resolve(true)));
  }
}
