import type { ContextState, LaneHolds } from '../../../../core/cdp-api.ts';
import { fault, PillionError } from '../../../../core/fault.ts';
import type { ContextOptions, Tenant } from '../../../../core/guards/rules.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Browser } from '../../browser.ts';
import { RefNumbers } from '../../page/ref-numbers.ts';
import type { Tab } from '../../targets/tab.ts';
import { ToolRunner } from '../../tools/tool-runner.ts';
import type { BrowserContext } from '../contexts/browser-context.ts';
import { Approvals } from '../policy/approvals.ts';
import { Refusals } from '../policy/refusals.ts';
import { Scripting } from '../scripts/scripting.ts';

/** A lane's part of the browser: its cookie jar, its tabs, and what it has yet to be told. */
export class Lane {
  readonly id: LaneId;
  /** With none, the lane uses the profile. */
  readonly jar?: BrowserContext;
  readonly approvals: Approvals;
  readonly refusals = new Refusals();
  readonly pages: ToolRunner;
  readonly scripting: Scripting;
  readonly #browser: Browser;
  #told?: ContextState;
  readonly #announced = new WeakSet<Tab>();
  readonly #notices = new Set<string>();

  constructor(browser: Browser, id: LaneId, jar?: ContextOptions) {
    this.#browser = browser;
    this.id = id;
    this.jar = jar && browser.contexts.join(id, jar);
    this.approvals = new Approvals(browser, id);
    this.scripting = new Scripting(browser, this);
    const { lastRef = 0 } = browser.settings.held.lanes[id] ?? {};
    this.pages = new ToolRunner(browser, this, new RefNumbers(lastRef, (lastRef) => this.#tell({ lastRef })));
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
    const notices = [...this.#notices];
    this.#notices.clear();
    return notices;
  }

  notice(text: string): void {
    this.#notices.add(text);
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

  async end(): Promise<void> {
    this.pages.abort();
    await this.scripting.view?.close();
    await this.#browser.contexts.leave(this.id);
  }

  #tell(holds: LaneHolds): void {
    this.#browser.tell({ type: 'lane.holds', lane: this.id, holds });
  }
}
