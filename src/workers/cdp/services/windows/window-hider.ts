import { setTimeout as sleep } from 'node:timers/promises';
import { type LaneId, ORPHAN } from '../../../../core/tabs.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Connection } from '../../connection/connection.ts';
import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import { minimise } from './minimise.ts';

const VIGIL_MS = 1500;
const QUICK_MS = 15;
const SLOW_MS = 100;

/** On the person's own desktop, keeps every window minimised that no handoff or claim is showing. */
export class WindowHider {
  readonly #connection: Connection;
  readonly #tabs: Tabs;
  /** The lane that each link shows. The person's own claim shows `orphan`. */
  readonly #shown = new Map<string, LaneId>();
  /** The lanes' tabs, each with the time until which it counts as new. */
  readonly #vigils = new Map<Tab, number>();
  readonly #choosers = new WeakMap<Tab, Promise<Session>>();

  constructor(connection: Connection, tabs: Tabs) {
    this.#connection = connection;
    this.#tabs = tabs;
    tabs.on('opened', (tab, hold) => {
      if (tab.lane === ORPHAN) return;
      this.#vigils.set(tab, performance.now() + VIGIL_MS);
      if (this.#vigils.size === 1) void this.#keepDown();
      this.#choosers.set(tab, this.#ownSession(tab));
      hold(this.#holdChooser(tab));
    });
  }

  async raise(token: string, lane: LaneId, front: string | undefined): Promise<void> {
    const again = this.#shown.has(token);
    this.#shown.set(token, lane);
    // An agent that goes on waiting must not take the person out of whatever they have turned to.
    if (again) return;
    await Promise.all(this.#tabs.of(lane).map((tab) => this.#holdChooser(tab)));
    const targetId = this.#tabs.find(front ?? '')?.targetId ?? this.#tabs.keepAlive;
    if (targetId) await this.#connection.root.send('Target.activateTarget', { targetId });
  }

  async lower(token: string): Promise<void> {
    if (!this.#shown.delete(token)) return;
    const tabs = this.#tabs.all();
    const pages = [this.#tabs.keepAlive, ...tabs.map(({ targetId }) => targetId)].filter((page) => page !== undefined);
    await Promise.allSettled([
      ...pages.map((page) => this.#minimise(page)),
      ...tabs.map((tab) => this.#holdChooser(tab)),
    ]);
  }

  /** Chrome raises a window for a new tab, or one that goes fullscreen, and says nothing. So it is asked. */
  async #keepDown(): Promise<void> {
    for (;;) {
      const tabs = [...this.#vigils.keys()];
      const fresh = tabs.filter((tab) => Number(this.#vigils.get(tab)) > performance.now());
      const restless = tabs.filter((tab) => tab.driven || tab.dialog || fresh.includes(tab));
      // A tab may close at once, and leave the window that it raised.
      await Promise.allSettled(
        restless.map((tab) => this.#minimise(((tab.session.ended && tab.opener) || tab).targetId)),
      );
      for (const tab of tabs) if (tab.session.ended && !fresh.includes(tab)) this.#vigils.delete(tab);
      if (this.#vigils.size === 0) return;
      await sleep(fresh.length > 0 ? QUICK_MS : SLOW_MS);
    }
  }

  async #minimise(targetId: string): Promise<void> {
    const window = await this.#connection.windowOf(targetId);
    if (!window) return;
    const { windowId, bounds } = window;
    if (bounds.windowState === 'minimized' || (await this.#shownWindows()).includes(windowId)) return;
    if (!this.#tabs.keepAlive && (await this.#othersWindows()).includes(windowId)) return;
    await minimise(this.#connection.root, windowId, bounds.windowState);
  }

  #shownWindows(): Promise<(number | undefined)[]> {
    const pages = [...this.#shown.values()].flatMap((lane) => [
      ...this.#tabs.of(lane).map(({ targetId }) => targetId),
      ...(lane === ORPHAN && this.#tabs.keepAlive ? [this.#tabs.keepAlive] : []),
    ]);
    return this.#connection.windowIdsOf(pages);
  }

  /** In the person's everyday Chrome, a window that holds a tab of theirs is theirs. */
  async #othersWindows(): Promise<(number | undefined)[]> {
    const { targetInfos } = await this.#connection.root.send('Target.getTargets', { filter: [{ type: 'page' }] });
    const ours = (targetId = '') => this.#tabs.withFrame(targetId);
    const others = targetInfos.filter(({ targetId, openerId }) => !ours(targetId) && !ours(openerId));
    return this.#connection.windowIdsOf(others.map(({ targetId }) => targetId));
  }

  /** A file chooser is a window too. The page tools hold it back only while they run, and scripts not at all. */
  async #holdChooser(tab: Tab): Promise<void> {
    const enabled = ![...this.#shown.values()].some((lane) => lane === tab.lane || lane === ORPHAN);
    const session = await this.#choosers.get(tab)?.catch(alreadyGone);
    session?.send('Page.setInterceptFileChooserDialog', { enabled }).catch(alreadyGone);
  }

  async #ownSession({ targetId }: Tab): Promise<Session> {
    const session = await this.#connection.attach(targetId);
    session.send('Page.enable').catch(alreadyGone);
    return session;
  }
}
