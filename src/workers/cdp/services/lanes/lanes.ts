import type { TabRequest } from '../../../../core/cdp-api.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import type { Tab } from '../../targets/tab.ts';
import type { FrameEvent } from '../../targets/tab-events.ts';
import type { BrowserContext } from '../contexts/browser-context.ts';
import { Lane, type LaneDependencies } from './lane.ts';

/** The lanes that use this browser. */
export class Lanes {
  readonly #lanes = new Map<LaneId, Lane>();
  readonly #dependencies: LaneDependencies;

  constructor(dependencies: Omit<LaneDependencies, 'tabsOfTenant'>) {
    const tabsOfTenant = (tenant: string) =>
      dependencies.tabs.count([...this.#lanes.values()].flatMap((lane) => (lane.tenant?.id === tenant ? lane.id : [])));
    this.#dependencies = { ...dependencies, tabsOfTenant };
    dependencies.tabs.on('opened', (tab) => this.#enforceNetworkPolicy(tab));
  }

  find(id: LaneId | undefined): Lane | undefined {
    return this.#lanes.get(id ?? '');
  }

  /** The lane that a request names. It is created on first use. */
  get({ lane: id, jar }: Omit<TabRequest, 'tab'>): Lane {
    const lane = this.#lanes.get(id) ?? new Lane(this.#dependencies, id, jar);
    this.#lanes.set(id, lane);
    return lane;
  }

  /** The tab that a request names, or else a new one in its lane. */
  async tab(request: TabRequest): Promise<Tab> {
    return request.tab === undefined ? this.get(request).openTab() : this.#dependencies.tabs.get(request.tab);
  }

  end(id: LaneId): Promise<void> {
    const lane = this.get({ lane: id });
    this.#lanes.delete(id);
    return lane.end();
  }

  /**
   * Takes over the browser contexts of an earlier worker, before a new one can take the ports of their proxies.
   * `existing` lists those that are still there, since a borrowed browser may have been restarted.
   */
  async adopt(existing?: string[]): Promise<void> {
    const pagesKept = new Map<BrowserContext, boolean>();
    for (const [id, { jar, context: contextId, ports }] of Object.entries(this.#dependencies.settings.held.lanes)) {
      if (!jar || !contextId || existing?.includes(contextId) === false) continue;
      const lane = this.get({ lane: id, jar });
      const { context } = lane;
      if (!context) continue;
      if (!pagesKept.has(context)) pagesKept.set(context, await context.adopt({ context: contextId, ports }));
      if (pagesKept.get(context)) continue;
      lane.notice("the lane's guard could not be put back round its tabs, so they were closed; its cookies are kept");
      await lane.contextId();
    }
  }

  #enforceNetworkPolicy(tab: Tab): void {
    const { contexts, tabs } = this.#dependencies;
    const lane = this.find(tab.lane);
    if (lane?.context?.options.fence) lane.refusals.follow(tab, lane.context);
    if (!contexts.all().some(({ id, options }) => id && id === tab.context && options.fence)) return;
    // Chrome opens a dropped file that the page does not take, and a local page could then frame any other file.
    const closeIfLocal = ({ frameId }: FrameEvent) => {
      if (!tab.frames.get(frameId)?.url.startsWith('file:')) return;
      lane?.notice(`${tab.id} was closed: it showed a local file, which this lane does not open`);
      void tabs.close([tab]);
    };
    tab.events.on('frameNavigated', closeIfLocal);
    // Such a tab names no opener, so its page may have loaded while its lane was being looked for.
    tab.events.on('frameFound', closeIfLocal);
  }
}
