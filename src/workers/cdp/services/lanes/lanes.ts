import type { TabRequest } from '../../../../core/cdp-api.ts';
import { codedError } from '../../../../core/fault.ts';
import type { LanePolicy } from '../../../../core/lane-policy.ts';
import type { LaneId } from '../../../../core/tabs.ts';
import type { Tab } from '../../targets/tab.ts';
import type { FrameEvent } from '../../targets/tab-events.ts';
import type { BrowserDialogs } from '../browser-dialogs/browser-dialogs.ts';
import type { BrowserContext } from '../contexts/browser-context.ts';
import type { Recorder } from '../logs/recorder.ts';
import { Lane, type LaneDependencies } from './lane.ts';

interface Dependencies extends Omit<LaneDependencies, 'tabsOfTenant' | 'laneFor'> {
  policies: ReadonlyMap<LaneId, LanePolicy>;
  recorder: Pick<Recorder, 'pause' | 'resume'>;
  dialogs: Pick<BrowserDialogs, 'allow' | 'prevent'>;
}

/** The lanes that use this browser. Their machines decide their policies, which are only enforced here. */
export class Lanes {
  readonly #lanes = new Map<LaneId, Lane>();
  readonly #dependencies: Dependencies & LaneDependencies;

  constructor(dependencies: Dependencies) {
    const tabsOfTenant = (tenant: string) =>
      dependencies.tabs.count([...this.#lanes.values()].flatMap((lane) => (lane.tenant?.id === tenant ? lane.id : [])));
    this.#dependencies = { ...dependencies, tabsOfTenant, laneFor: (context, url) => this.#laneFor(context, url) };
    dependencies.tabs.on('opened', (tab) => {
      this.find(tab.lane)?.requestGuard.watch(tab, tab.adopted);
      this.#enforceNetworkPolicy(tab);
      this.#noteBlockedWindows(tab);
    });
  }

  find(id: LaneId | undefined): Lane | undefined {
    return this.#lanes.get(id ?? '');
  }

  /** A lane is created from its policy on first use. */
  get(id: LaneId): Lane {
    const policy = this.#dependencies.policies.get(id);
    if (!policy) throw codedError('LANE_NOT_FOUND', 'the lane has ended', 'call openLane for a new one');
    return this.find(id) ?? this.#create(policy);
  }

  enforce(policy: LanePolicy): void {
    const [{ recorder, dialogs }, { lane, shown }] = [this.#dependencies, policy];
    if (shown) recorder.pause(lane, lane);
    else recorder.resume(lane);
    if (shown) dialogs.allow(lane, (tab) => tab.lane === lane);
    else dialogs.prevent(lane);
    this.find(lane)?.enforce(policy);
  }

  /** The tab that a request names, or else a new one in its lane. */
  async tab(request: TabRequest): Promise<Tab> {
    return request.tab === undefined ? this.get(request.lane).openTab() : this.#dependencies.tabs.get(request.tab);
  }

  end(id: LaneId): Promise<void> {
    const [{ tabs, recorder }, lane] = [this.#dependencies, this.find(id)];
    this.#lanes.delete(id);
    recorder.resume(id);
    return lane ? lane.end() : tabs.close(tabs.of(id));
  }

  /**
   * Enforces the policies of the lanes that already have pages, and takes over their browser contexts and proxy ports.
   * `existing` lists the contexts that are still there, since a borrowed browser may have been restarted.
   */
  async adopt(existing?: string[]): Promise<void> {
    const pagesKept = new Map<BrowserContext, boolean>();
    for (const policy of [...this.#dependencies.policies.values()]) {
      const { lane: id, targets, context: contextId, ports } = policy;
      this.enforce(policy);
      if (!contextId && Object.keys(targets).length === 0) continue;
      const lane = this.find(id) ?? this.#create(policy, true);
      const { context } = lane;
      await lane.enforced;
      if (!context || !contextId || existing?.includes(contextId) === false) continue;
      if (!pagesKept.has(context)) pagesKept.set(context, await context.adopt({ context: contextId, ports }));
      if (pagesKept.get(context)) continue;
      lane.notice("the lane's guard could not be put back round its tabs, so they were closed; its cookies are kept");
      await lane.contextId();
    }
  }

  #laneFor(context: BrowserContext, url: string): Lane | undefined {
    const lanes = [...this.#lanes.values()].filter((lane) => lane.context === context);
    const { origin } = URL.parse(url) ?? {};
    const shows = (tab: Tab) => tab.frames.all().some((frame) => URL.parse(frame.url)?.origin === origin);
    return lanes.find((lane) => lane.tabs().some(shows)) ?? lanes.find((lane) => lane.tabs().length > 0) ?? lanes[0];
  }

  #create(policy: LanePolicy, adopted = false): Lane {
    const lane = new Lane(this.#dependencies, policy, adopted);
    this.#lanes.set(lane.id, lane);
    return lane;
  }

  #noteBlockedWindows(tab: Tab): void {
    const { focusLock } = this.#dependencies;
    const text = `${tab.id} asked for a new tab or window while the person was using Chrome's own, so Chrome may have blocked it; a click step waits for them instead`;
    const isBlocked = () => focusLock.excludes(tab.lane) && !focusLock.isActivated(tab);
    tab.events.on('windowOpen', () => isBlocked() && this.find(tab.lane)?.notice(text));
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
