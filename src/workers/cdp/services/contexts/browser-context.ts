import { setTimeout as sleep } from 'node:timers/promises';
import type { Protocol } from 'devtools-protocol';
import type { ContextState } from '../../../../core/cdp-api.ts';
import { type Fault, messageOf } from '../../../../core/fault.ts';
import { admitsCookie, sealedReads, useOf } from '../../../../core/guards/network-policy.ts';
import { hostOf, placeOf } from '../../../../core/guards/origins.ts';
import type { ContextOptions } from '../../../../core/guards/rules.ts';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type { Browser } from '../../browser.ts';
import { PolicyConnector } from '../policy/policy-connector.ts';
import { PolicyProxy, type ProxyPorts } from '../policy/policy-proxy.ts';
import type { RequestFilter } from '../policy/request-interceptor.ts';
import type { CookieStore } from './cookie-store.ts';
import { offerCookies } from './offer-cookies.ts';

/** Only these can have a method that writes. */
const MAY_WRITE = ['Document', 'XHR', 'Fetch', 'Ping', 'CSPViolationReport', 'Other'] as const;

/** A browser context apart from the profile, with the proxy and the checks that keep it inside its fence. */
export class BrowserContext {
  readonly spec: ContextOptions;
  /** Its cookies may have changed since they were last saved. */
  dirty = false;
  readonly #browser: Browser;
  readonly #kept?: CookieStore;
  readonly #connector?: PolicyConnector;
  /** Tells writes from reads where the proxy sees only a tunnel. */
  readonly #filter?: RequestFilter;
  #proxy?: PolicyProxy;
  #holds?: Promise<ContextState>;
  #context?: string;
  #inherited?: Protocol.Network.Cookie[];

  constructor(browser: Browser, spec: ContextOptions, kept?: CookieStore) {
    this.#kept = kept;
    this.#browser = browser;
    this.spec = spec;
    if (!spec.fence) return;
    this.#connector = new PolicyConnector(spec.fence, browser.settings.hostRules);
    const globs = sealedReads(spec.fence).map((pattern) => `https://*${hostOf(pattern).replace('*', '')}*`);
    if (globs.length === 0) return;
    this.#filter = {
      patterns: globs.flatMap((urlPattern) => MAY_WRITE.map((resourceType) => ({ urlPattern, resourceType }))),
      concerns: ({ request: { url, method } }) => useOf(method) === 'write' && !!this.refusalOf(url, method),
      judge: (_, sender) => (!sender || sender.context === this.#context ? 'BlockedByClient' : undefined),
    };
  }

  get context(): string | undefined {
    return this.#context;
  }

  /** What the jar is in Chrome. It is made when first asked for. */
  open(): Promise<ContextState> {
    this.#holds ??= this.#create().catch(async (error) => {
      await this.#close();
      throw error;
    });
    return this.#holds;
  }

  refusalOf(url: string, method: string): Fault | undefined {
    const place = placeOf(url);
    return place && this.#connector?.refusalOf(place, useOf(method));
  }

  /**
   * Takes up what an earlier worker made. Its traffic has been stopped since, for want of a proxy. If the fence cannot be
   * put back round its pages, they are closed, and only the cookies go on. Says whether the pages were kept.
   */
  async adopt(holds: ContextState): Promise<boolean> {
    const { context: browserContextId, ports } = holds;
    const { connection, downloads } = this.#browser;
    // Chrome would not show this connection the requests of workers that began before it.
    if (this.#connector && ports && !this.#filter) this.#proxy = await reopen(this.#connector, ports);
    if (!this.#connector || this.#proxy) {
      this.#context = browserContextId;
      this.#holds = Promise.resolve(holds);
      // Chrome forgets where downloads go when the connection that told it closes.
      await downloads.allow(browserContextId).catch(alreadyGone);
      return true;
    }
    const kept = await connection.root.send('Storage.getCookies', { browserContextId }).catch(alreadyGone);
    this.#inherited = kept?.cookies;
    await connection.root.send('Target.disposeBrowserContext', { browserContextId }).catch(alreadyGone);
    return false;
  }

  /** Stops the jar's traffic at once. */
  cutOff(): void {
    this.#proxy?.close();
    this.#proxy = undefined;
  }

  /** Saves its cookies, if it is a key's own jar. */
  async keep(): Promise<void> {
    const holds = this.#kept && (await this.#holds?.catch(alreadyGone));
    if (!holds) return;
    const { root } = this.#browser.connection;
    const current = async () =>
      (await root.send('Storage.getCookies', { browserContextId: holds.context })).cookies.map(asParam);
    await this.#kept?.save(current).catch((error) => {
      console.error(error);
      this.#notice(`this key's cookies could not be saved, so a restart would lose new logins: ${messageOf(error)}`);
    });
  }

  #notice(text: string): void {
    for (const lane of this.#browser.lanes.values()) if (lane.jar === this) lane.notice(text);
  }

  async end(): Promise<void> {
    await this.keep();
    await this.#holds?.catch(alreadyGone);
    await this.#close();
  }

  async #close(): Promise<void> {
    const { connection, interceptor } = this.#browser;
    const browserContextId = this.#context;
    this.cutOff();
    this.#holds = undefined;
    this.#context = undefined;
    if (this.#filter) await interceptor.dismiss(this.#filter);
    if (browserContextId) await connection.root.send('Target.disposeBrowserContext', { browserContextId });
  }

  async #create(): Promise<ContextState> {
    const { connection, downloads, interceptor } = this.#browser;
    const { root } = connection;
    if (this.#filter) await interceptor.post(this.#filter);
    this.#proxy = this.#connector && (await PolicyProxy.open(this.#connector));
    const { browserContextId } = await root.send('Target.createBrowserContext', this.#proxy?.settings ?? {});
    this.#context = browserContextId;
    await offerCookies(connection, this.#inherited?.map(asParam) ?? (await this.#seed()), browserContextId);
    await downloads.allow(browserContextId);
    return { context: browserContextId, ports: this.#proxy?.ports };
  }

  async #seed(): Promise<Protocol.Network.CookieParam[]> {
    if (this.#kept) return this.#kept.load((text) => this.#notice(text));
    const { seeded, fence = {} } = this.spec;
    if (!seeded) return [];
    const { cookies } = await this.#browser.connection.root.send('Storage.getCookies', {});
    return cookies.filter(({ domain }) => admitsCookie(fence, domain)).map(asParam);
  }
}

/** The worker that had the ports may still be on its way out. */
async function reopen(connector: PolicyConnector, ports: ProxyPorts): Promise<PolicyProxy | undefined> {
  for (let tries = 1; ; tries++) {
    const proxy = await PolicyProxy.open(connector, ports).catch(alreadyGone);
    if (proxy || tries === 5) return proxy;
    await sleep(100);
  }
}

function asParam({ size: _, session, expires, ...rest }: Protocol.Network.Cookie): Protocol.Network.CookieParam {
  return session ? rest : { ...rest, expires };
}
