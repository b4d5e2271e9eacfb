import type { CdpEvent, CdpSettings } from '../../../../core/cdp-api.ts';
import { DisposableStack } from '../../../../core/emitter.ts';
import { codedError } from '../../../../core/fault.ts';
import { holdsRequests } from '../../../../core/guards/confirmation.ts';
import { originOf } from '../../../../core/guards/origins.ts';
import type { Tenant } from '../../../../core/guards/rules.ts';
import type { ContextState, LanePolicy, LaneResources } from '../../../../core/lane-policy.ts';
import type { Area } from '../../../../core/logins/site-data.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import { withTimeout } from '../../../../core/time.ts';
import type { Quota } from '../../../../platform/quota.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { RequestInterceptor } from '../../targets/request-interceptor.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import type { BrowserContext } from '../contexts/browser-context.ts';
import type { BrowserContexts } from '../contexts/browser-contexts.ts';
import { Approvals } from '../policy/approvals.ts';
import { CarriedValues } from '../policy/carried-values.ts';
import { Refusals } from '../policy/refusals.ts';
import { RequestGuard } from '../policy/request-guard.ts';
import type { FocusLock } from '../windows/focus-lock.ts';

/** Refs are reserved in blocks of this size, so that after a crash no old ref is given to a new element. */
const REF_BLOCK = 1000;
const COVER_MS = 5000;

export interface LaneDependencies {
  tabs: Tabs;
  focusLock: FocusLock;
  contexts: BrowserContexts;
  interceptor: RequestInterceptor;
  settings: Pick<CdpSettings, 'downloads' | 'keyMegabytes'>;
  emit(event: CdpEvent): void;
  /** How many tabs all the lanes of a hosted key hold. */
  tabsOfTenant(tenant: string): number;
  /** The lane to ask about a worker or a WebSocket of a browser context, which a hosted key's lanes share. */
  laneFor(context: BrowserContext, url: string): Lane | undefined;
}

/** A lane's part of the browser: its browser context, its tabs, its guards, and the notices for its next reply. */
export class Lane {
  readonly id: LaneId;
  /** With none, the lane uses the profile. */
  readonly context?: BrowserContext;
  readonly approvals: Approvals;
  readonly requestGuard: RequestGuard = new RequestGuard(this);
  readonly carried: CarriedValues;
  readonly refusals = new Refusals();
  locked = false;
  /** Resolves once Chrome intercepts the requests that the policy has to check. */
  enforced?: Promise<unknown>;
  readonly #dependencies: LaneDependencies;
  readonly #subscriptions = new DisposableStack();
  readonly #reportedPopups = new WeakSet<Tab>();
  readonly #notices = new Set<string>();
  #reportedState?: ContextState;
  #lastRef: number;
  #reservedRefs: number;

  constructor(dependencies: LaneDependencies, policy: LanePolicy, adopted = false) {
    const { contexts, emit, laneFor } = dependencies;
    const { lane: id, contextOptions: options } = policy;
    this.#dependencies = dependencies;
    this.id = id;
    this.context = options && contexts.join(id, options);
    if (this.context) this.#subscriptions.defer(this.context.on('notice', (text) => this.notice(text)));
    this.approvals = new Approvals(adopted);
    this.approvals.on('news', (news) => emit({ ...news, lane: id }));
    this.carried = new CarriedValues(adopted || policy.lastRef > 0);
    const { context } = this;
    if (context)
      context.admitsSocket = async (place) =>
        !!(await laneFor(context, originOf(place))?.requestGuard.admitsSocket(place));
    this.#lastRef = this.#reservedRefs = policy.lastRef;
    this.enforce(policy);
  }

  get tenant(): Tenant | undefined {
    return this.context?.options.tenant;
  }

  get downloads(): string {
    return this.tenant?.downloads ?? this.#dependencies.settings.downloads;
  }

  get quota(): Quota | undefined {
    return this.tenant && { folder: this.downloads, megabytes: this.#dependencies.settings.keyMegabytes };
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
    this.#dependencies.contexts.markDirty(this.id);
  }

  /** Runs a caller's own write to the lane's cookies or storage. */
  async writeSiteData(area: Area, write: () => Promise<void>): Promise<void> {
    await (this.context?.logins?.write(area, write) ?? write());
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
  enforce({ confirm, locked, shown }: LanePolicy): void {
    const { interceptor } = this.#dependencies;
    this.locked = locked;
    this.approvals.person.hasTabs = shown;
    this.context?.notePerson(shown);
    if (confirm.join() === this.approvals.confirm.join()) return;
    this.approvals.confirm = confirm;
    if (!holdsRequests(confirm)) return;
    const running = this.tabs();
    for (const tab of running) this.requestGuard.watch(tab, true);
    // A page that is stuck never confirms, and must not hold up the call that would leave it.
    const cover = () => withTimeout(COVER_MS, Promise.all(running.map((tab) => interceptor.cover(tab))));
    this.enforced = interceptor.add(this.requestGuard).then(cover);
    // The next call reports a failure, and does not run.
    this.enforced.catch(ignoreClosed);
  }

  /** Waits until the lane's guards are in force. Throws if they would not last through a crash of Pillion. */
  async guarded(): Promise<void> {
    await this.enforced;
    if (this.#dependencies.interceptor.failsClosed || !holdsRequests(this.approvals.confirm)) return;
    const what = 'this Chrome was started with a debugging port, so it would send a held request if Pillion crashed';
    throw codedError('REFUSED', what, 'ask the person to unset PILLION_DEBUG=port, and to run `pillion stop`');
  }

  answersFor(url: string): boolean {
    return !!this.context && this.#dependencies.laneFor(this.context, url) === this;
  }

  /** Chrome's id for the lane's browser context, which is created if need be. The profile has none. */
  async contextId(): Promise<string | undefined> {
    const state = await this.context?.open();
    if (state && state !== this.#reportedState) this.#report(state);
    this.#reportedState = state;
    return state?.context;
  }

  async openTab(): Promise<Tab> {
    const { tabs, focusLock } = this.#dependencies;
    const contextId = await this.contextId();
    if (this.roomForTabs() <= 0) {
      const next = 'close some with closeTabs, in any of its lanes, or have PILLION_KEY_TABS raised';
      throw codedError('TAB_LIMIT', `this key has all of its ${this.tenant?.maxTabs} tabs open`, next);
    }
    const open = () => tabs.open(this.id, contextId);
    const tab = await (tabs.needsWindow(contextId) ? focusLock.run(this.id, open) : open());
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
    this.approvals.end();
    await contexts.leave(this.id);
    await tabs.close(this.tabs());
    await interceptor.remove(this.requestGuard);
  }

  #report(resources: Partial<LaneResources>): void {
    this.#dependencies.emit({ type: 'resources.changed', lane: this.id, resources });
  }
}
