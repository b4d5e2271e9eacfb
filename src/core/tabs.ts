import { type Fault, fault } from './fault.ts';
import { quote } from './text.ts';

export type LaneId = string;
export type TabId = string;

/** The lane that holds the tabs which a person opened. */
export const ORPHAN = 'orphan';
const TABS_PER_LANE = 12;

export interface TabInfo {
  tab: TabId;
  url: string;
  title: string;
}

export interface OpenDialog {
  type: string;
  message: string;
}

/** Why a lane that holds `tabs` may not have one more, when the browser holds `total`. */
export function tabLimit(tabs: TabId[], total: number, maxTabs: number): Fault | undefined {
  const held = `this lane holds ${tabs.join(', ') || 'none'}`;
  if (tabs.length >= TABS_PER_LANE) {
    const what = `a lane may hold ${TABS_PER_LANE} tabs; ${held}`;
    return fault('TAB_LIMIT', what, 'reuse one, or close some with closeTabs');
  }
  if (total >= maxTabs) {
    const next = 'close some with closeTabs, wait for other lanes to finish, or raise PILLION_MAX_TABS';
    return fault('TAB_LIMIT', `the browser may hold ${maxTabs} tabs and is full; ${held}`, next);
  }
  return undefined;
}

/** Another lane's tab gets the same error as one that never existed, so that trying ids reveals nothing. */
export function tabNotFound(tab: string): Fault {
  return fault('TAB_NOT_FOUND', `this lane has no tab ${quote(tab, 40)}`, 'call listTabs for its tabs');
}
