import path from 'node:path';
import type { CdpSettings } from '../../../../core/cdp-api.ts';
import { codedError } from '../../../../core/fault.ts';
import type { ContextOptions, Tenant } from '../../../../core/guards/rules.ts';
import { type Area, areasOf } from '../../../../core/logins/site-data.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import { BrowserStore } from './browser-store.ts';
import { followStorage } from './follow-storage.ts';
import { LoginCopy } from './login-copy.ts';
import { LoginHome } from './login-home.ts';
import { StoragePages } from './storage-pages.ts';

type Settings = Pick<CdpSettings, 'browser' | 'loginKeys'>;

/** Makes logins last outside the profile: it gives each browser context that is not isolated a copy of its home's. */
export class Logins {
  readonly pages: StoragePages;
  readonly profile: LoginHome;
  readonly #browserTarget: BrowserTarget;
  readonly #settings: Settings;
  readonly #tenants = new Map<string, LoginHome>();
  /** By Chrome's id for the browser context. An isolated one has no copy. */
  readonly #copies = new Map<string | undefined, LoginCopy | undefined>();
  readonly #followed = new WeakSet<Tab>();

  constructor(browserTarget: BrowserTarget, tabs: Tabs, settings: Settings) {
    this.#browserTarget = browserTarget;
    this.#settings = settings;
    this.pages = new StoragePages(browserTarget);
    const store = new BrowserStore(browserTarget, this.pages);
    this.profile = new LoginHome(async () => store, true);
    tabs.on('opened', (tab, waitUntil) => waitUntil(this.#follow(tab)));
    this.profile.on('joined', () => {
      for (const tab of tabs.all()) this.#follow(tab).catch(ignoreClosed);
    });
  }

  /** Registers a browser context. Gives its copy, unless it is isolated. */
  add(id: string, options: ContextOptions, adopted: boolean, notice: (text: string) => void): LoginCopy | undefined {
    const { seeded, kept, tenant, fence: policy = {} } = options;
    const home = seeded ? this.profile : kept && tenant ? this.#homeOf(tenant) : undefined;
    const store = new BrowserStore(this.#browserTarget, this.pages, id);
    const copy = home && new LoginCopy(home, store, { policy, adopted, notice });
    this.#copies.set(id, copy);
    return copy;
  }

  remove(id: string): void {
    this.#copies.get(id)?.stop();
    this.#copies.delete(id);
  }

  /** Waits until the profile has what guarded lanes have changed for a page that one of its own tabs is to open. */
  async collectForProfile(url: string): Promise<void> {
    if (this.profile.copies.size === 0) return;
    // A caller may leave out the scheme.
    const origins = ['', 'http://', 'https://'].flatMap((scheme) => URL.parse(scheme + url.trim())?.origin ?? []);
    const areas: Area[] = ['cookies', ...origins.flatMap(areasOf)];
    await Promise.all(areas.map((area) => this.profile.collect(area)));
  }

  /** The profile's tabs are followed only once something has a copy of it, so that ordinary lanes pay nothing. */
  async #follow(tab: Tab): Promise<void> {
    const copy = this.#copies.get(tab.context);
    const matters = this.#copies.has(tab.context) ? copy : this.profile.copies.size > 0;
    if (!matters || this.#followed.has(tab)) return;
    this.#followed.add(tab);
    if (!copy) return followStorage(tab, { changed: (area) => this.profile.changed(area) });
    tab.events.on('request', ({ url }) => copy.limits.noteRequest(url));
    await followStorage(tab, {
      changed: (area) => copy.markDirty(area),
      beforePage: (...page) => copy.prepare(...page),
    });
  }

  #homeOf({ id, cookies }: Tenant): LoginHome {
    const { browser, loginKeys } = this.#settings;
    const store = async () => {
      const key = loginKeys.find(({ tenant }) => tenant === id);
      if (!key) throw codedError('STATE_UNUSABLE', "this server does not have the lane's key", 'open a new lane');
      return new (await import('./tenant-store.ts')).TenantStore(path.dirname(cookies), key, browser);
    };
    const home = this.#tenants.get(id) ?? new LoginHome(store, false);
    this.#tenants.set(id, home);
    return home;
  }
}
