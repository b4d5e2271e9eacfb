import { setTimeout as sleep } from 'node:timers/promises';
import type { Protocol } from 'devtools-protocol';
import type { JarHolds } from '../../../core/cdp-api.ts';
import { type Fault, messageOf } from '../../../core/fault.ts';
import { admitsCookie, sealedReads, useOf } from '../../../core/guards/fence.ts';
import { hostOf, placeOf } from '../../../core/guards/origins.ts';
import type { JarSpec } from '../../../core/guards/rules.ts';
import { alreadyGone } from '../../../core/within.ts';
import type { Browser } from '../browser.ts';
import type { Inspector } from '../guards/checkpoint.ts';
import { Dialler } from './dialler.ts';
import type { KeptCookies } from './kept-cookies.ts';
import { offerCookies } from './offer-cookies.ts';
import { FenceProxy, type ProxyPorts } from './proxy.ts';

/** Only these can have a method that writes. */
const MAY_WRITE = ['Document', 'XHR', 'Fetch', 'Ping', 'CSPViolationReport', 'Other'] as const;

/** A browser context apart from the profile, with the proxy and the checks that keep it inside its fence. */
export class Jar {
  readonly spec: JarSpec;
  /** Its cookies may have changed since they were last saved. */
  stirred = false;
  readonly #browser: Browser;
  readonly #kept?: KeptCookies;
  readonly #dialler?: Dialler;
  /** Tells writes from reads where the proxy sees only a tunnel. */
  readonly #inspector?: Inspector;
  #proxy?: FenceProxy;
  #holds?: Promise<JarHolds>;
  #context?: string;
  #inherited?: Protocol.Network.Cookie[];

  constructor(browser: Browser, spec: JarSpec, kept?: KeptCookies) {
    this.#kept = kept;
    this.#browser = browser;
    this.spec = spec;
    if (!spec.fence) return;
    this.#dialler = new Dialler(spec.fence, browser.settings.hostRules);
    const globs = sealedReads(spec.fence).map((pattern) => `https://*${hostOf(pattern).replace('*', '')}*`);
    if (globs.length === 0) return;
    this.#inspector = {
      patterns: globs.flatMap((urlPattern) => MAY_WRITE.map((resourceType) => ({ urlPattern, resourceType }))),
      concerns: ({ request: { url, method } }) => useOf(method) === 'write' && !!this.refusalOf(url, method),
      judge: (_, sender) => (!sender || sender.context === this.#context ? 'BlockedByClient' : undefined),
    };
  }

  get context(): string | undefined {
    return this.#context;
  }

  /** What the jar is in Chrome. It is made when first asked for. */
  open(): Promise<JarHolds> {
    this.#holds ??= this.#create().catch(async (error) => {
      await this.#close();
      throw error;
    });
    return this.#holds;
  }

  refusalOf(url: string, method: string): Fault | undefined {
    const place = placeOf(url);
    return place && this.#dialler?.refusalOf(place, useOf(method));
  }

  /**
   * Takes up what an earlier worker made. Its traffic has been stopped since, for want of a proxy. If the fence cannot be
   * put back round its pages, they are closed, and only the cookies go on. Says whether the pages were kept.
   */
  async adopt(holds: JarHolds): Promise<boolean> {
    const { context: browserContextId, ports } = holds;
    const { connection, downloads } = this.#browser;
    // Chrome would not show this connection the requests of workers that began before it.
    if (this.#dialler && ports && !this.#inspector) this.#proxy = await reopen(this.#dialler, ports);
    if (!this.#dialler || this.#proxy) {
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
    const { connection, checkpoint } = this.#browser;
    const browserContextId = this.#context;
    this.cutOff();
    this.#holds = undefined;
    this.#context = undefined;
    if (this.#inspector) await checkpoint.dismiss(this.#inspector);
    if (browserContextId) await connection.root.send('Target.disposeBrowserContext', { browserContextId });
  }

  async #create(): Promise<JarHolds> {
    const { connection, downloads, checkpoint } = this.#browser;
    const { root } = connection;
    if (this.#inspector) await checkpoint.post(this.#inspector);
    this.#proxy = this.#dialler && (await FenceProxy.open(this.#dialler));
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
async function reopen(dialler: Dialler, ports: ProxyPorts): Promise<FenceProxy | undefined> {
  for (let tries = 1; ; tries++) {
    const proxy = await FenceProxy.open(dialler, ports).catch(alreadyGone);
    if (proxy || tries === 5) return proxy;
    await sleep(100);
  }
}

function asParam({ size: _, session, expires, ...rest }: Protocol.Network.Cookie): Protocol.Network.CookieParam {
  return session ? rest : { ...rest, expires };
}
