import type { Confirmable } from './guards/confirmation.ts';
import type { ContextOptions } from './guards/rules.ts';
import type { LaneId, TabId } from './tabs.ts';

/** A browser context as Chrome knows it. */
export interface ContextState {
  context: string;
  /** The ports of its proxy, if it has a network policy. Chrome cannot be given others while the context lasts. */
  ports?: [web: number, sockets: number];
}

/** What a lane has in its browser. The worker reports each change, and the lane's machine remembers it. */
export interface LaneResources extends Partial<ContextState> {
  /** The target id of each tab, until Chrome reports that the tab has closed. */
  targets: Record<TabId, string>;
  /** No ref that the lane has been given is higher than this. */
  lastRef: number;
}

/** All that the CDP worker must know about a lane. It is sent whole on every connection, and whenever it changes. */
export interface LanePolicy extends LaneResources {
  lane: LaneId;
  /** Absent if the lane uses the profile's own browser context. */
  contextOptions?: ContextOptions;
  /** The kinds of request that need the person's approval. */
  confirm: Confirmable[];
  locked: boolean;
  /** The person is using the lane's tabs, so nothing in them may be recorded. */
  shown: boolean;
}
