import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispose } from '../../../../core/emitter.ts';
import { type LaneId, ORPHAN } from '../../../../core/tabs.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import type { Windows } from '../../targets/windows.ts';
import type { FocusLock } from './focus-lock.ts';

/** For this long after it opens, a tab's window is checked at the quicker rate. */
const NEW_TAB_MS = 1500;
const QUICK_MS = 15;
const SLOW_MS = 100;

/** On the person's own desktop, keeps every window minimised that no handoff or claim is showing. */
export class WindowHider {
  readonly #browserTarget: BrowserTarget;
  readonly #windows: Windows;
  readonly #tabs: Tabs;
  readonly #focusLock: FocusLock;
  /** The lane that each link shows. The person's own claim shows `orphan`. */
  readonly #shown = new Map<string, { lane: LaneId; release: Dispose }>();
  /** The lanes' tabs, each with the time until which it counts as new. */
  readonly #watched = new Map<Tab, { newUntil: number }>();

  constructor(browserTarget: BrowserTarget, windows: Windows, tabs: Tabs, focusLock: FocusLock) {
    this.#focusLock = focusLock;
    this.#browserTarget = browserTarget;
    this.#windows = windows;
    this.#tabs = tabs;
    tabs.on('opened', (tab) => {
      if (tab.lane === ORPHAN) return;
      this.#watched.set(tab, { newUntil: performance.now() + NEW_TAB_MS });
      if (this.#watched.size === 1) void this.#keepMinimised();
    });
  }

  /** Starts a person's turn at the real window, and says whether it has. A lane has to wait until no other has one. */
  async raise(token: string, lane: LaneId, front: string | undefined): Promise<boolean> {
    // An agent that goes on waiting must not take the person out of whatever they have turned to.
    if (this.#shown.has(token)) return true;
    if (lane !== ORPHAN && this.#focusLock.excludes(lane)) return false;
    const holder = { lane: lane === ORPHAN ? undefined : lane };
    this.#shown.set(token, { lane, release: this.#focusLock.hold(holder) });
    await this.#focusLock.untilQuiet(holder);
    const own = this.#tabs.find(front ?? '') ?? this.#tabs.of(lane).at(-1);
    const targetId = own?.targetId ?? this.#tabs.keepAliveTarget;
    if (targetId && this.#shown.has(token)) await this.#windows.bringToFront(targetId);
    return true;
  }

  async lower(token: string): Promise<void> {
    this.#shown.get(token)?.release();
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
    const pages = [...this.#shown.values()].flatMap(({ lane }) => [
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
