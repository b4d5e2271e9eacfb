import { randomUUID } from 'node:crypto';
import type { Aftermath } from '../../core/call.ts';
import type { Inspection, JarHolds, LaneHolds, ScriptAccess } from '../../core/cdp-api.ts';
import { fault, PillionError } from '../../core/fault.ts';
import type { JarSpec, Tenant } from '../../core/guards/rules.ts';
import type { LaneId } from '../../core/tabs.ts';
import type { WallCheck } from '../../core/walls/blocked.ts';
import { alreadyGone, within } from '../../core/within.ts';
import type { Browser } from './browser.ts';
import { Approvals } from './guards/approvals.ts';
import { Refusals } from './guards/refusals.ts';
import type { Jar } from './jars/jar.ts';
import { Pages } from './page/pages.ts';
import { RefNumbers } from './page/ref-numbers.ts';
import type { View } from './script-view/view.ts';
import type { Tab } from './tabs/tab.ts';

const NAVIGATION_PATIENCE_MS = 10_000;

/** A lane's part of the browser: its cookie jar, and its script's view of its tabs. */
export class Lane {
  readonly id: LaneId;
  /** With none, the lane uses the profile. */
  readonly jar?: Jar;
  readonly approvals: Approvals;
  readonly refusals: Refusals;
  /** Admits the lane's script thread. It changes when a script is cut off, so that one cannot come back. */
  key = randomUUID();
  view?: View;
  readonly pages: Pages;
  readonly #browser: Browser;
  #told?: JarHolds;
  #check?: { run: number; result: Promise<WallCheck> };
  readonly #announced = new WeakSet<Tab>();
  #notices: string[] = [];

  constructor(browser: Browser, id: LaneId, jar?: JarSpec) {
    this.#browser = browser;
    this.id = id;
    this.jar = jar && browser.jars.join(id, jar);
    this.approvals = new Approvals(browser, id);
    this.refusals = new Refusals(browser.connection);
    const { lastRef = 0 } = browser.settings.held.lanes[id] ?? {};
    this.pages = new Pages(browser, this, new RefNumbers(lastRef, (lastRef) => this.#tell({ lastRef })));
  }

  get tenant(): Tenant | undefined {
    return this.jar?.spec.tenant;
  }

  get downloads(): string {
    return this.tenant?.downloads ?? this.#browser.settings.downloads;
  }

  /** How many more tabs its key may have. */
  roomForTabs(): number {
    const { tenant } = this;
    if (!tenant) return Number.POSITIVE_INFINITY;
    const kin = [...this.#browser.lanes.values()].filter((lane) => lane.tenant?.id === tenant.id);
    return tenant.maxTabs - this.#browser.tabs.count(kin.map(({ id }) => id));
  }

  tabs(): Tab[] {
    return this.#browser.tabs.of(this.id);
  }

  /** The popups that no report has named yet. */
  takeOpened(): Tab[] {
    const opened = this.tabs().filter((tab) => tab.opener && !this.#announced.has(tab));
    for (const tab of opened) this.#announced.add(tab);
    return opened;
  }

  takeNotices(): string[] {
    return this.#notices.splice(0);
  }

  notice(text: string): void {
    this.#notices.push(text);
  }

  /** The id of its jar's browser context, if it has a jar. */
  async context(): Promise<string | undefined> {
    const holds = await this.jar?.open();
    if (holds && holds !== this.#told) this.#tell({ ...holds, jar: this.jar?.spec });
    this.#told = holds;
    return holds?.context;
  }

  async openTab(): Promise<Tab> {
    const context = await this.context();
    if (this.roomForTabs() <= 0) {
      const next = 'close some with closeTabs, in any of its lanes, or have PILLION_KEY_TABS raised';
      throw new PillionError(fault('TAB_LIMIT', `this key has all of its ${this.tenant?.maxTabs} tabs open`, next));
    }
    const tab = await this.#browser.tabs.open(this.id, context);
    // The lane may have ended while its tab was opening.
    if (this.#browser.lanes.get(this.id) !== this) await this.#browser.tabs.close([tab]);
    // A process that is sent a page before it has started can crash.
    await tab.resumed?.then(() => tab.ping()).catch(alreadyGone);
    return tab;
  }

  async prepareScript(tab: Tab): Promise<ScriptAccess> {
    for (const each of this.tabs()) each.drive(true);
    if (!this.view?.hasScripted(tab)) {
      // Playwright cannot set up a page that does not answer, or that has never had a document.
      if (tab.navigating) await within(NAVIGATION_PATIENCE_MS, tab.arrived());
      if (tab.navigating || !(await tab.responsive())) await this.#free(tab);
      if (tab.opener && [':', '', undefined].includes(tab.frames.get(tab.targetId)?.url))
        await tab.session.send('Page.navigate', { url: 'about:blank' });
      await this.view?.show(tab);
    }
    this.view?.markScripted(tab);
    return {
      tab: tab.id,
      targetId: tab.targetId,
      dialogOpen: !!tab.dialog,
      key: this.view ? undefined : this.key,
    };
  }

  async cutOffScript(freeTabs: boolean): Promise<void> {
    this.key = randomUUID();
    await this.view?.close();
    if (freeTabs) await Promise.all(this.tabs().map((tab) => this.#free(tab)));
  }

  checkWallEarly({ tab: id, run }: Record<string, unknown>): void {
    const tab = this.tabs().find((tab) => tab.id === id);
    if (tab) void this.#checkWall(tab, Number(run));
  }

  async inspect({ tab: id, checkWall, failed, run }: Inspection): Promise<Aftermath> {
    this.#browser.jars.stir(this.id);
    const tab = this.#browser.tabs.find(id);
    // A page that loops would make every later script fail alike. A dialog, or a slow form on its way, is left alone.
    if (failed && tab && !tab.dialog && !(await tab.responsive())) {
      if (tab.navigating && !tab.crashed) this.#notices.push(`${tab.id} is still waiting for its next page`);
      else await this.#free(tab);
    }
    const [wall, downloads] = await Promise.all([
      checkWall && tab ? this.#checkWall(tab, run) : { wallChecked: false },
      this.#browser.downloads.report(this.id),
    ]);
    const notices = [...this.takeNotices(), ...downloads.notices];
    return { ...wall, downloads: downloads.files, dialog: tab?.dialog, notices };
  }

  async end(): Promise<void> {
    this.pages.abort();
    await this.view?.close();
    await this.#browser.jars.leave(this.id);
  }

  /** One check for each run, whether the script's thread or the supervisor asks first. */
  #checkWall(tab: Tab, run: number): Promise<WallCheck> {
    if (this.#check?.run !== run) this.#check = { run, result: tab.walls.check(this.#browser.settings.headless) };
    return this.#check.result;
  }

  #tell(holds: LaneHolds): void {
    this.#browser.tell({ type: 'lane.holds', lane: this.id, holds });
  }

  async #free(tab: Tab): Promise<void> {
    this.#notices.push(...((await tab.free().catch(alreadyGone)) ?? []));
  }
}
