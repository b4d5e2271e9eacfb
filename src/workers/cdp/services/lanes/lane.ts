import type { CdpEvent, CdpSettings } from '../../../../core/cdp-api.ts';
import { DisposableStack } from '../../../../core/emitter.ts';
import { codedError } from '../../../../core/fault.ts';
import type { Tenant } from '../../../../core/guards/rules.ts';
import type { ContextState, LanePolicy, LaneResources } from '../../../../core/lane-policy.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { RequestFilter, RequestInterceptor } from '../../targets/request-interceptor.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import type { BrowserContext } from '../contexts/browser-context.ts';
import type { BrowserContexts } from '../contexts/browser-contexts.ts';
import { Approvals } from '../policy/approvals.ts';
import { confirmationFilter } from '../policy/confirmation-filter.ts';
import { Refusals } from '../policy/refusals.ts';

/** Refs are reserved in blocks of this size, so that after a crash no old ref is given to a new element. */
const REF_BLOCK = 1000;

export interface LaneDependencies {
  tabs: Tabs;
  contexts: BrowserContexts;
  interceptor: RequestInterceptor;
  settings: Pick<CdpSettings, 'downloads'>;
  emit(event: CdpEvent): void;
  /** How many tabs all the lanes of a hosted key hold. */
  tabsOfTenant(tenant: string): number;
}

/** A lane's part of the browser: its browser context, its tabs, its guards, and the notices for its next reply. */
export class Lane {
  readonly id: LaneId;
  /** With none, the lane uses the profile. */
  readonly context?: BrowserContext;
  readonly approvals = new Approvals();
  readonly refusals = new Refusals();
  locked = false;
  /** Resolves once Chrome intercepts the requests that the policy has to check. */
  enforced?: Promise<unknown>;
  readonly #dependencies: LaneDependencies;
  readonly #subscriptions = new DisposableStack();
  readonly #confirmationFilter: RequestFilter;
  readonly #reportedPopups = new WeakSet<Tab>();
  readonly #notices = new Set<string>();
  #reportedState?: ContextState;
  #lastRef: number;
  #reservedRefs: number;

  constructor(dependencies: LaneDependencies, policy: LanePolicy) {
    const { contexts, tabs } = dependencies;
    const { lane: id, contextOptions: options } = policy;
    this.#dependencies = dependencies;
    this.id = id;
    this.context = options && contexts.join(id, options);
    if (this.context) this.#subscriptions.defer(this.context.on('notice', (text) => this.notice(text)));
    this.#confirmationFilter = confirmationFilter(this, tabs);
    this.#lastRef = this.#reservedRefs = policy.lastRef;
    this.enforce(policy);
  }

  get tenant(): Tenant | undefined {
    return this.context?.options.tenant;
  }

  get downloads(): string {
    return this.tenant?.downloads ?? this.#dependencies.settings.downloads;
  }

  /** How many more tabs the lane's hosted key may open. */
  roomForTabs(): number {
    const { tenant } = this;
    return tenant ? tenant.maxTabs - this.#dependencies.tabsOfTenant(tenant.id) : Number.POSITIVE_INFINITY;
  }

  tabs(): Tab[] {
    return this.#dependencies.tabs.of(this.id);
  }

  /** The popups that no reply has named yet. */
  takeNewPopups(): Tab[] {
    const popups = this.tabs().filter((tab) => tab.opener && !this.#reportedPopups.has(tab));
    for (const tab of popups) this.#reportedPopups.add(tab);
    return popups;
  }

  takeNotices(): string[] {
    const notices = [...this.#notices];
    this.#notices.clear();
    return notices;
  }

  notice(text: string): void {
    this.#notices.add(text);
  }

  markCookiesDirty(): void {
    if (this.context) this.context.dirty = true;
  }

  /** Refs are numbered across the lane, so that one tab's ref means nothing in another. */
  readonly nextRef = (): string => {
    if (++this.#lastRef > this.#reservedRefs) {
      this.#reservedRefs += REF_BLOCK;
      this.#report({ lastRef: this.#reservedRefs });
    }
    return `e${this.#lastRef}`;
  };

  /** Applies the lane's policy. It also holds between calls, since a page goes on by itself. */
  enforce({ confirm, locked }: LanePolicy): void {
    this.locked = locked;
    if (confirm.join() === this.approvals.confirm.join()) return;
    this.approvals.confirm = confirm;
    if (confirm.every((kind) => kind === 'download')) return;
    this.enforced = this.#dependencies.interceptor.add(this.#confirmationFilter);
    // The next call reports a failure, and does not run.
    this.enforced.catch(ignoreClosed);
  }

  /** Chrome's id for the lane's browser context, which is created if need be. The profile has none. */
  async contextId(): Promise<string | undefined> {
    const state = await this.context?.open();
    if (state && state !== this.#reportedState) this.#report(state);
    this.#reportedState = state;
    return state?.context;
  }

  async openTab(): Promise<Tab> {
    const { tabs } = this.#dependencies;
    const contextId = await this.contextId();
    if (this.roomForTabs() <= 0) {
      const next = 'close some with closeTabs, in any of its lanes, or have PILLION_KEY_TABS raised';
      throw codedError('TAB_LIMIT', `this key has all of its ${this.tenant?.maxTabs} tabs open`, next);
    }
    const tab = await tabs.open(this.id, contextId);
    // The lane may have ended while its tab was opening.
    if (this.#subscriptions.disposed) await tabs.close([tab]);
    // A renderer can crash if it is sent a page before it has started.
    await tab.resumed?.then(() => tab.ping()).catch(ignoreClosed);
    return tab;
  }

  /** The request filter goes last, because a page can still send something as it closes. */
  async end(): Promise<void> {
    const { contexts, tabs, interceptor } = this.#dependencies;
    this.#subscriptions.dispose();
    await contexts.leave(this.id);
    await tabs.close(this.tabs());
    await interceptor.remove(this.#confirmationFilter);
  }

  #report(resources: Partial<LaneResources>): void {
    this.#dependencies.emit({ type: 'resources.changed', lane: this.id, resources });
  }
}
