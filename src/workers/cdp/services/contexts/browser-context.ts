import { setTimeout as sleep } from 'node:timers/promises';
import type { Protocol } from 'devtools-protocol';
import { Emitter } from '../../../../core/emitter.ts';
import { type Fault, ignoreCodes } from '../../../../core/fault.ts';
import { sealedReads, useOf } from '../../../../core/guards/network-policy.ts';
import { hostOf, type Place, placeOf } from '../../../../core/guards/origins.ts';
import type { ContextOptions } from '../../../../core/guards/rules.ts';
import type { ContextState } from '../../../../core/lane-policy.ts';
import { cookieParam } from '../../../../core/logins/site-data.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import { MAY_WRITE, type RequestFilter, type RequestInterceptor } from '../../targets/request-interceptor.ts';
import type { LoginCopy } from '../logins/login-copy.ts';
import type { Logins } from '../logins/logins.ts';
import { PolicyConnector } from '../policy/policy-connector.ts';
import { PolicyProxy, type ProxyPorts } from '../policy/policy-proxy.ts';

export interface ContextDependencies {
  browserTarget: BrowserTarget;
  interceptor: RequestInterceptor;
  logins: Logins;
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
  /** Its copy of the logins of the profile or a hosted key, once it has been created. An isolated context has none. */
  logins?: LoginCopy;
  /** Decides whether the proxy may connect a WebSocket that the network policy allows. */
  admitsSocket?: (place: Place) => Promise<boolean>;
  readonly #dependencies: ContextDependencies;
  readonly #connector?: PolicyConnector;
  /** Refuses writes to an https origin that may only be read, since the proxy sees only a tunnel there. */
  readonly #filter?: RequestFilter;
  #proxy?: PolicyProxy;
  #state?: Promise<ContextState>;
  /** The cookies of an earlier context that could not be adopted. */
  #inherited?: Protocol.Network.Cookie[];

  constructor(dependencies: ContextDependencies, options: ContextOptions) {
    super();
    this.#dependencies = dependencies;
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
      this.#register(state.context, true);
      this.#state = Promise.resolve(state);
      // Chrome forgets where downloads go when the connection that told it closes.
      await browserTarget.reportDownloads(downloadPath, this.id).catch(ignoreClosed);
      await this.logins?.saveAll();
      return true;
    }
    this.#inherited = await browserTarget.cookies(state.context).catch(ignoreClosed);
    await browserTarget.disposeContext(state.context).catch(ignoreClosed);
    return false;
  }

  /** Notes whether the person has a lane of this context, since a login of theirs replaces any other. */
  notePerson(present: boolean): void {
    if (!this.logins || this.logins.personHasLane === present) return;
    if (!present) this.logins.markDirty('cookies');
    this.logins.personHasLane = present;
  }

  stopTraffic(): void {
    this.#proxy?.close();
    this.#proxy = undefined;
  }

  async close(): Promise<void> {
    await this.#created();
    await this.logins?.saveAll();
    await this.#dispose();
  }

  /** Waits for a creation that is under way. If that fails, it is the caller of `open` who is told. */
  async #created(): Promise<void> {
    await Promise.allSettled([this.#state]);
  }

  async #dispose(): Promise<void> {
    const { id } = this;
    this.stopTraffic();
    this.#state = undefined;
    this.id = undefined;
    this.logins = undefined;
    if (id) this.#dependencies.logins.remove(id);
    if (this.#filter) await this.#dependencies.interceptor.remove(this.#filter);
    if (id) await this.#dependencies.browserTarget.disposeContext(id);
  }

  async #create(): Promise<ContextState> {
    const { browserTarget, interceptor, downloadPath } = this.#dependencies;
    if (this.#filter) await interceptor.add(this.#filter);
    this.#proxy = this.#connector && (await PolicyProxy.open(this.#connector));
    const id = await browserTarget.createContext(this.#proxy?.settings ?? {});
    this.#register(id, !!this.#inherited);
    await browserTarget.setCookies(this.#inherited?.map(cookieParam) ?? [], id);
    await this.logins?.start();
    await browserTarget.reportDownloads(downloadPath, id);
    return { context: id, ports: this.#proxy?.ports };
  }

  #register(id: string, adopted: boolean): void {
    this.id = id;
    this.logins = this.#dependencies.logins.add(id, this.options, adopted, (text) => this.emit('notice', text));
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
