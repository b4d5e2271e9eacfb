import type { CdpEvent, Held, LaneHolds } from '../core/cdp-api.ts';
import type { LaneRecord } from '../core/stored/registry.ts';
import type { LaneId, TabId } from '../core/tabs.ts';

/** The highest tab number used so far. Every browser's worker draws the next from it, so that no two tabs share an id. */
export function tabCounter(last: number): BigInt64Array {
  return new BigInt64Array(new SharedArrayBuffer(8)).fill(BigInt(last));
}

/** What each lane has in one browser. It outlasts the CDP worker, so that the next one can take up the same tabs. */
export class Holdings {
  readonly #lastTab: BigInt64Array;
  readonly #tabs = new Map<TabId, { lane: LaneId; targetId: string }>();
  readonly #lanes = new Map<LaneId, LaneHolds>();

  constructor(lastTab = tabCounter(0), lanes: LaneRecord[] = []) {
    this.#lastTab = lastTab;
    for (const { lane, tabs, jar, context, ports, lastRef } of lanes) {
      this.#lanes.set(lane, { jar, context, ports, lastRef });
      for (const { tab, targetId } of tabs) this.#tabs.set(tab, { lane, targetId });
    }
  }

  get lastTab(): number {
    return Number(Atomics.load(this.#lastTab, 0));
  }

  hear(news: CdpEvent): void {
    if (news.type === 'tab.opened') this.#tabs.set(news.tab, { lane: news.lane, targetId: news.targetId });
    if (news.type === 'tab.closed') this.#tabs.delete(news.tab);
    if (news.type === 'lane.holds') this.#lanes.set(news.lane, { ...this.#lanes.get(news.lane), ...news.holds });
  }

  all(): Held {
    return {
      lastTab: this.#lastTab,
      tabs: [...this.#tabs].map(([tab, facts]) => ({ tab, ...facts })),
      lanes: Object.fromEntries(this.#lanes),
    };
  }

  of(lane: LaneId, tabs: TabId[]) {
    const { context, ports, lastRef = 0 } = this.#lanes.get(lane) ?? {};
    const held = tabs.flatMap((tab) => {
      const { targetId } = this.#tabs.get(tab) ?? {};
      return targetId ? { tab, targetId } : [];
    });
    return { tabs: held, context, ports, lastRef };
  }

  holdsAnything(lane: LaneId): boolean {
    return !!this.#lanes.get(lane)?.context || [...this.#tabs.values()].some((tab) => tab.lane === lane);
  }

  forgetLane(lane: LaneId): void {
    this.#lanes.delete(lane);
    for (const [tab, facts] of this.#tabs) if (facts.lane === lane) this.#tabs.delete(tab);
  }

  /** Numbers go on, so that an old id or ref never means something new. */
  forgetChrome(): void {
    this.#tabs.clear();
    for (const held of this.#lanes.values()) held.context = undefined;
  }
}
