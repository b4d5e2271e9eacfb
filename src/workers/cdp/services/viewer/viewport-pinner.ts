import { setTimeout as sleep } from 'node:timers/promises';
import { withTimeout } from '../../../../core/time.ts';
import type { Size } from '../../../../core/viewer/screen.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import type { Windows } from '../../targets/windows.ts';

const ANSWER_MS = 500;
const RETURN_MS = 5000;
const POLL_MS = 50;
/** To Chrome, a size of 0 means that the tab keeps its size. */
const AS_IT_IS = { width: 0, height: 0 };

/** Says which tabs belong to a viewer, and so are resized with the display. */
type Exempt = (tab: Tab) => boolean;

/** Keeps other lanes' tabs at their size and density while the display has a viewer's. */
export class ViewportPinner {
  readonly #tabs: Tabs;
  readonly #windows: Windows;
  readonly #screen: Size;
  readonly #viewers = new Set<Exempt>();
  readonly #pins = new Map<Tab, object>();
  /** The size of a page in a window that fills the display, when no viewer is there. */
  #usualSize?: Size;
  /** The size of each tab before the display was resized. */
  #before = new WeakMap<Tab, Size | undefined>();
  #held?: Promise<unknown>;

  constructor(tabs: Tabs, windows: Windows, screen: Size) {
    this.#tabs = tabs;
    this.#windows = windows;
    this.#screen = screen;
    tabs.on('opened', (tab, waitUntil) => {
      if (this.#held)
        waitUntil(this.#fillsDisplay(tab).then((fills) => this.#pin(tab, fills ? this.#usualSize : undefined)));
    });
  }

  /** Pins every tab that is not exempt. The display may be resized when this settles. */
  hold(exempt: Exempt, front: Tab | undefined): Promise<unknown> {
    this.#viewers.add(exempt);
    this.#held ??= this.#pinAll(front);
    this.free(exempt);
    return this.#held;
  }

  /** Lets the tabs that have become a viewer's own follow the display. */
  free(exempt: Exempt): void {
    for (const tab of [...this.#pins.keys()].filter(exempt)) this.#unpin(tab);
  }

  async release(exempt: Exempt): Promise<void> {
    if (!this.#viewers.delete(exempt)) return;
    await this.#held;
    const deadline = performance.now() + RETURN_MS;
    while (this.#viewers.size === 0 && performance.now() < deadline && !(await this.#displayIsBack())) {
      await sleep(POLL_MS);
    }
    if (this.#viewers.size > 0 || !this.#held) return;
    this.#held = undefined;
    for (const tab of [...this.#pins.keys()]) this.#unpin(tab);
    for (const tab of this.#tabs.all()) void this.restoreSize(tab);
  }

  /** Chrome resizes only the front tab with its window. The others keep the size that they were last seen at. */
  async restoreSize(tab: Tab): Promise<void> {
    const rest = this.#before.get(tab) ?? this.#usualSize;
    if (!rest || !(await this.#fillsDisplay(tab)) || this.#held || this.#emulates(tab)) return;
    await tab.session.send('Emulation.setVisibleSize', rest).catch(ignoreClosed);
  }

  async #pinAll(front: Tab | undefined): Promise<void> {
    const sizes = new Map(await Promise.all(this.#tabs.all().map(async (tab) => [tab, await measure(tab)] as const)));
    const { width } = this.#screen;
    this.#before = new WeakMap([...sizes].filter(([tab, size]) => size?.width === width && !this.#emulates(tab)));
    const usual = [front, ...sizes.keys()].map((tab) => tab && !this.#emulates(tab) && sizes.get(tab));
    this.#usualSize = usual.find((size) => size && size.width === width) || this.#usualSize;
    await Promise.all([...sizes].map(([tab, size]) => this.#pin(tab, size)));
  }

  #pin(tab: Tab, size = AS_IT_IS): Promise<unknown> | undefined {
    if (!this.#held || this.#emulates(tab) || [...this.#viewers].some((exempt) => exempt(tab))) return undefined;
    const pin = { ...size, deviceScaleFactor: 1, mobile: false };
    this.#pins.set(tab, pin);
    return withTimeout(ANSWER_MS, tab.session.send('Emulation.setDeviceMetricsOverride', pin).catch(ignoreClosed));
  }

  #unpin(tab: Tab): void {
    // The lane may have chosen a screen of its own since.
    const others = this.#emulates(tab, tab.session);
    const pinned = tab.session.emulatedScreen === this.#pins.get(tab);
    this.#pins.delete(tab);
    if (pinned && others) tab.session.emulatedScreen = undefined;
    else if (pinned) tab.session.post('Emulation.clearDeviceMetricsOverride');
  }

  #emulates(tab: Tab, except?: object): boolean {
    return tab.pageSessions().some((each) => each !== except && each.emulatedScreen);
  }

  async #window({ targetId }: Tab) {
    return (await this.#windows.of(targetId))?.bounds;
  }

  /** A popup's window does not fill the display unless it is maximised. */
  async #fillsDisplay(tab: Tab): Promise<boolean> {
    const bounds = await this.#window(tab);
    return !tab.opener || bounds?.windowState === 'maximized';
  }

  async #displayIsBack(): Promise<boolean> {
    const tab = this.#tabs.all().find(({ opener }) => !opener);
    const bounds = tab && (await this.#window(tab));
    const { width, height } = this.#screen;
    return !bounds || (bounds.width === width && bounds.height === height);
  }
}

async function measure({ session }: Tab): Promise<Size | undefined> {
  const request = { expression: '({ width: innerWidth, height: innerHeight })', returnByValue: true, silent: true };
  const size = (await withTimeout(ANSWER_MS, session.send('Runtime.evaluate', request).catch(ignoreClosed)))?.result
    .value;
  return Number.isInteger(size?.width) && Number.isInteger(size?.height) ? size : undefined;
}
