import { setTimeout as sleep } from 'node:timers/promises';
import { type LaneId, ORPHAN } from '../../../../core/tabs.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import type { Windows } from '../../targets/windows.ts';

/** For this long after it opens, a tab's window is checked at the quicker rate. */
const NEW_TAB_MS = 1500;
const QUICK_MS = 15;
const SLOW_MS = 100;

/** On the person's own desktop, keeps every window minimised that no handoff or claim is showing. */
export class WindowHider {
  readonly #browserTarget: BrowserTarget;
  readonly #windows: Windows;
  readonly #tabs: Tabs;
  /** The lane that each link shows. The person's own claim shows `orphan`. */
  readonly #shown = new Map<string, LaneId>();
  /** The lanes' tabs, each with the time until which it counts as new. */
  readonly #watched = new Map<Tab, { newUntil: number }>();

  constructor(browserTarget: BrowserTarget, windows: Windows, tabs: Tabs) {
    this.#browserTarget = browserTarget;
    this.#windows = windows;
    this.#tabs = tabs;
    tabs.on('opened', (tab) => {
      if (tab.lane === ORPHAN) return;
      this.#watched.set(tab, { newUntil: performance.now() + NEW_TAB_MS });
      if (this.#watched.size === 1) void this.#keepMinimised();
    });
  }

  async raise(token: string, lane: LaneId, front: string | undefined): Promise<void> {
    const again = this.#shown.has(token);
    this.#shown.set(token, lane);
    // An agent that goes on waiting must not take the person out of whatever they have turned to.
    if (again) return;
    const targetId = this.#tabs.find(front ?? '')?.targetId ?? this.#tabs.keepAliveTarget;
    if (targetId) await this.#windows.bringToFront(targetId);
  }

  async lower(token: string): Promise<void> {
    if (!this.#shown.delete(token)) return;
    await this.#minimiseAll(
      [this.#tabs.keepAliveTarget ?? [], this.#tabs.all().map(({ targetId }) => targetId)].flat(),
    );
  }

  /** Chrome raises a window for a new tab, or for one that goes fullscreen, and sends no event. So it is polled. */
  async #keepMinimised(): Promise<void> {
    for (;;) {
      const tabs = [...this.#watched.keys()];
      const fresh = tabs.filter((tab) => Number(this.#watched.get(tab)?.newUntil) > performance.now());
      const active = tabs.filter((tab) => tab.focusEmulated || tab.dialog || fresh.includes(tab));
      // A popup may close at once, and leave its opener's window raised.
      await this.#minimiseAll(active.map((tab) => ((tab.session.ended && tab.opener) || tab).targetId));
      for (const tab of tabs) if (tab.session.ended && !fresh.includes(tab)) this.#watched.delete(tab);
      if (this.#watched.size === 0) return;
      await sleep(fresh.length > 0 ? QUICK_MS : SLOW_MS);
    }
  }

  async #minimiseAll(targetIds: string[]): Promise<void> {
    await Promise.all(targetIds.map((targetId) => this.#minimise(targetId).catch(ignoreClosed)));
  }

  async #minimise(targetId: string): Promise<void> {
    const window = await this.#windows.of(targetId);
    if (!window) return;
    const { windowId, bounds } = window;
    if (bounds.windowState === 'minimized' || (await this.#shownWindows()).includes(windowId)) return;
    if (!this.#tabs.keepAliveTarget && (await this.#personsWindows()).includes(windowId)) return;
    await this.#windows.minimise(windowId, bounds.windowState);
  }

  #shownWindows(): Promise<(number | undefined)[]> {
    const pages = [...this.#shown.values()].flatMap((lane) => [
      ...this.#tabs.of(lane).map(({ targetId }) => targetId),
      ...(lane === ORPHAN && this.#tabs.keepAliveTarget ? [this.#tabs.keepAliveTarget] : []),
    ]);
    return this.#windows.idsOf(pages);
  }

  /** In the person's everyday Chrome, a window that holds a tab of theirs is theirs. */
  async #personsWindows(): Promise<(number | undefined)[]> {
    const isOurs = (targetId = '') => this.#tabs.withFrame(targetId);
    const pages = await this.#browserTarget.targets([{ type: 'page' }]);
    const theirs = pages.filter(({ targetId, openerId }) => !isOurs(targetId) && !isOurs(openerId));
    return this.#windows.idsOf(theirs.map(({ targetId }) => targetId));
  }
}
