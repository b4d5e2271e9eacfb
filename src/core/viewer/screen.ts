import type { LaneId, TabId } from '../tabs.ts';
import type { ViewerMessage } from './message.ts';
import type { PosedQuestion } from './question.ts';

/** With `window` the viewer has no picture: the person uses the real window on their desktop. */
export type ScreenKind = 'vnc' | 'screencast' | 'window';

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** A size in CSS pixels, and the device's pixels to each. */
export interface ScreenSize extends Size {
  scale: number;
}

export interface ScreenRequest {
  /** Under `vnc` the pictures come from the display, and most input goes there. */
  kind: ScreenKind;
  /** The lane whose tabs may be shown. With none, this is the person's own claim, and all may. */
  lane?: LaneId;
  /** The first of these that is still open is shown. */
  wanted: TabId[];
  phone: boolean;
}

export interface ShownTabs {
  type: 'tabs';
  /** Missing when no tab is left, or when it cannot be told which one is in front. */
  shown?: { tab: TabId; site: string; url: string };
  tabs: { tab: TabId; title: string }[];
}

export type Hint = { type: 'cursor'; cursor: string } | { type: 'editing'; inputMode: string };

/** What the tab that is shown has to tell. */
export type TabNews =
  | Hint
  | { type: 'question'; question?: PosedQuestion }
  | { type: 'copied'; text: string }
  | { type: 'notice'; text: string };

/** What is passed on to the viewer as it is. */
export type StageNews =
  | ShownTabs
  | TabNews
  /** Unless a page has the text, the viewer is to press the keys that paste, and to offer it if it is `stray`. */
  | { type: 'inserted'; fate: 'inPage' | 'onClipboard' | 'stray' }
  | { type: 'given'; refusal?: string }
  /** Another lane's window may be in front. */
  | { type: 'covered'; covered: boolean };

export type ScreenNews =
  | StageNews
  | { type: 'frame'; jpeg: Uint8Array }
  | { type: 'resize'; size: ScreenSize }
  | { type: 'stray'; text: string };
export type ScreenCommand =
  | Exclude<ViewerMessage, { type: 'finish' | 'files' | 'away' | 'ping' | 'blind' }>
  | { type: 'files'; paths: string[]; at?: Point };

const LOOPBACK = /^(([\w-]+\.)*localhost|127(\.\d+){3}|\[::1\])(?=$|[:/?#])/i;

/** What a person should check before typing a password: the origin, with no user name and in ASCII. */
export function siteOf(url: string): string {
  if (!URL.canParse(url)) return 'about:blank';
  const { origin, protocol, pathname } = new URL(url);
  if (origin !== 'null') return origin;
  return protocol === 'about:' ? protocol + pathname : protocol;
}

/** Whether others on the way could read what is typed there. */
export function isExposed(site: string): boolean {
  return site.startsWith('http://') && !LOOPBACK.test(site.slice('http://'.length));
}

/** The web address that a person means by what they typed, if there is one. */
export function webAddress(typed: string): string | undefined {
  const text = typed.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+($|[/?#]))/i.test(text);
  const address = hasScheme ? text : `${LOOPBACK.test(text) ? 'http' : 'https'}://${text}`;
  return /^https?:/i.test(address) && URL.canParse(address) ? new URL(address).href : undefined;
}
