import { setTimeout as sleep } from 'node:timers/promises';
import type { Protocol } from 'devtools-protocol';
import { Emitter } from '../../../../core/emitter.ts';
import { type Fault, ignoreCodes, messageOf } from '../../../../core/fault.ts';
import { admitsCookie, sealedReads, useOf } from '../../../../core/guards/network-policy.ts';
import { hostOf, type Place, placeOf } from '../../../../core/guards/origins.ts';
import type { ContextOptions } from '../../../../core/guards/rules.ts';
import type { ContextState } from '../../../../core/lane-policy.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import type { RequestFilter, RequestInterceptor } from '../../targets/request-interceptor.ts';
import { PolicyConnector } from '../policy/policy-connector.ts';
import { PolicyProxy, type ProxyPorts } from '../policy/policy-proxy.ts';
import type { CookieStore } from './cookie-store.ts';

/** Only requests of these types can have a method that writes. */
const MAY_WRITE = ['Document', 'XHR', 'Fetch', 'Ping', 'CSPViolationReport', 'Other'] as const;

export interface ContextDependencies {
  browserTarget: BrowserTarget;
  interceptor: RequestInterceptor;
  /** Where Chrome is to put downloads, if it shares this machine's disk. */
  downloadPath?: string;
  /** Chrome's `--host-resolver-rules`, which a proxy has to follow in its place. */
  hostRules: string;
}

/** A browser context apart from the profile, with the proxy and the request filter that enforce its network policy. */
export class BrowserContext extends Emitter<{ notice: [text: string] }> {
  readonly options: ContextOptions;
  /** Chrome's id for the context, once it has been created. */
  id?: string;
  /** Its cookies may have changed since they were last saved. */
  dirty = false;
  /** Decides whether the proxy may connect a WebSocket that the network policy allows. */
  admitsSocket?: (place: Place) => Promise<boolean>;
  readonly #dependencies: ContextDependencies;
  readonly #cookieStore?: CookieStore;
  readonly #connector?: PolicyConnector;
  /** Refuses writes to an https origin that may only be read, since the proxy sees only a tunnel there. */
  readonly #filter?: RequestFilter;
  #proxy?: PolicyProxy;
  #state?: Promise<ContextState>;
  /** The cookies of an earlier context that could not be adopted. */
  #inherited?: Protocol.Network.Cookie[];

  constructor(dependencies: ContextDependencies, options: ContextOptions, cookieStore?: CookieStore) {
    super();
    this.#dependencies = dependencies;
    this.#cookieStore = cookieStore;
    this.options = options;
    if (!options.fence) return;
    this.#connector = new PolicyConnector(options.fence, dependencies.hostRules);
    this.#connector.admitsSocket = async (place) => this.admitsSocket?.(place) ?? true;
    const globs = sealedReads(options.fence).map((pattern) => `https://*${hostOf(pattern).replace('*', '')}*`);
    if (globs.length === 0) return;
    this.#filter = {
      patterns: globs.flatMap((urlPattern) => MAY_WRITE.map((resourceType) => ({ urlPattern, resourceType }))),
      concerns: ({ request: { url, method } }) => useOf(method) === 'write' && !!this.refusalOf(url, method),
      judge: (_, sender) => (!sender || sender.context === this.id ? 'BlockedByClient' : undefined),
    };
  }

  /** Creates the context in Chrome, the first time that it is called. */
  open(): Promise<ContextState> {
    this.#state ??= this.#create().catch(async (error) => {
      await this.#dispose();
      throw error;
    });
    return this.#state;
  }

  refusalOf(url: string, method: string): Fault | undefined {
    const place = placeOf(url);
    return place && this.#connector?.refusalOf(place, useOf(method));
  }

  /**
   * Takes over the context that an earlier worker created, whose traffic has stopped since for want of its proxy. If the
   * policy cannot be enforced on its pages again, they are closed and only the cookies are kept. Says whether they stay.
   */
  async adopt(state: ContextState): Promise<boolean> {
    const { browserTarget, downloadPath } = this.#dependencies;
    // A request filter cannot be restored: Chrome would not show it the requests of workers that started before it.
    if (this.#connector && state.ports && !this.#filter) this.#proxy = await reopen(this.#connector, state.ports);
    if (!this.#connector || this.#proxy) {
      this.id = state.context;
      this.#state = Promise.resolve(state);
      // Chrome forgets where downloads go when the connection that told it closes.
      await browserTarget.reportDownloads(downloadPath, this.id).catch(ignoreClosed);
      return true;
    }
    this.#inherited = await browserTarget.cookies(state.context).catch(ignoreClosed);
    await browserTarget.disposeContext(state.context).catch(ignoreClosed);
    return false;
  }

  stopTraffic(): void {
    this.#proxy?.close();
    this.#proxy = undefined;
  }

  /** Only a hosted key's own context has its cookies saved. */
  async saveCookies(): Promise<void> {
    const id = this.#cookieStore && (await this.#created());
    if (!id) return;
    const current = async () => (await this.#dependencies.browserTarget.cookies(id)).map(asParam);
    await this.#cookieStore?.save(current).catch((error) => {
      console.error(error);
      this.emit(
        'notice',
        `this key's cookies could not be saved, so a restart would lose new logins: ${messageOf(error)}`,
      );
    });
  }

  async close(): Promise<void> {
    await this.saveCookies();
    await this.#created();
    await this.#dispose();
  }

  /** Waits for a creation that is under way. If that fails, it is the caller of `open` who is told. */
  async #created(): Promise<string | undefined> {
    await Promise.allSettled([this.#state]);
    return this.id;
  }

  async #dispose(): Promise<void> {
    const { id } = this;
    this.stopTraffic();
    this.#state = undefined;
    this.id = undefined;
    if (this.#filter) await this.#dependencies.interceptor.remove(this.#filter);
    if (id) await this.#dependencies.browserTarget.disposeContext(id);
  }

  async #create(): Promise<ContextState> {
    const { browserTarget, interceptor, downloadPath } = this.#dependencies;
    if (this.#filter) await interceptor.add(this.#filter);
    this.#proxy = this.#connector && (await PolicyProxy.open(this.#connector));
    const id = await browserTarget.createContext(this.#proxy?.settings ?? {});
    this.id = id;
    await browserTarget.setCookies(this.#inherited?.map(asParam) ?? (await this.#firstCookies()), id);
    await browserTarget.reportDownloads(downloadPath, id);
    return { context: id, ports: this.#proxy?.ports };
  }

  async #firstCookies(): Promise<Protocol.Network.CookieParam[]> {
    if (this.#cookieStore) return this.#cookieStore.load((text) => this.emit('notice', text));
    const { seeded, fence: policy = {} } = this.options;
    const ofProfile = seeded ? await this.#dependencies.browserTarget.cookies() : [];
    return ofProfile.filter(({ domain }) => admitsCookie(policy, domain)).map(asParam);
  }
}

/** This tries a few times, because the worker that had the ports may still be exiting. */
async function reopen(connector: PolicyConnector, ports: ProxyPorts): Promise<PolicyProxy | undefined> {
  for (let tries = 1; ; tries++) {
    const proxy = await PolicyProxy.open(connector, ports).catch(ignoreCodes('EADDRINUSE', 'EACCES'));
    if (proxy || tries === 5) return proxy;
    await sleep(100);
  }
}

function asParam({ size: _, session, expires, ...rest }: Protocol.Network.Cookie): Protocol.Network.CookieParam {
  return session ? rest : { ...rest, expires };
}
