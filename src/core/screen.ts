import type { LaneId, TabId } from './tabs.ts';
import type { ViewerMessage } from './viewer-message.ts';

/** With `window` the viewer has no picture: the person uses the real window on their desktop. */
export type ScreenKind = 'vnc' | 'screencast' | 'window';

export interface ScreenRequest {
  /** Under `vnc` the pictures come from the display, and the worker only follows the tabs and inserts text. */
  kind: ScreenKind;
  /** The lane whose tabs may be shown. With none, this is the person's own claim, and all may. */
  lane?: LaneId;
  /** The first of these that is still open is shown. */
  wanted: TabId[];
}

export interface ShownTabs {
  type: 'tabs';
  /** Missing when no tab is left, or when it cannot be told which one is in front. */
  shown?: { tab: TabId; site: string; url: string };
  tabs: { tab: TabId; title: string }[];
}

export type ScreenNews = ShownTabs | { type: 'frame'; jpeg: Uint8Array } | { type: 'inserted'; delivered: boolean };
export type ScreenCommand = Exclude<ViewerMessage, { type: 'finish' }>;

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])(?=$|[:/?#])/i;

/** What a person should check before typing a password: the origin, with no user name and in ASCII. */
export function siteOf(url: string): string {
  if (!URL.canParse(url)) return 'about:blank';
  const { origin, protocol, pathname } = new URL(url);
  if (origin !== 'null') return origin;
  return protocol === 'about:' ? protocol + pathname : protocol;
}

/** The web address that a person means by what they typed, if there is one. */
export function webAddress(typed: string): string | undefined {
  const text = typed.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+($|[/?#]))/i.test(text);
  const address = hasScheme ? text : `${LOOPBACK.test(text) ? 'http' : 'https'}://${text}`;
  return /^https?:/i.test(address) && URL.canParse(address) ? new URL(address).href : undefined;
}
