import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../../../../core/drop-oldest.ts';
import { awakeNow } from '../../../../core/time.ts';
import { parseUrl, samePage } from '../../../../core/walls/address.ts';
import type { Measurement } from '../../../../core/walls/measurement.ts';
import { onSignInPath } from '../../../../core/walls/sign-in.ts';
import type { Tab } from '../../targets/tab.ts';

export type Visit = Pick<Measurement, 'url' | 'from' | 'response' | 'failed'>;

type NavigatingTab = Pick<Tab, 'events' | 'requests' | 'url'>;

/** What began a navigation: an address that was given, a click or a key, the page by itself, or back and reload. */
type Cause = 'address' | 'input' | 'page' | 'history';

/** A page that navigates this soon after a click or a key does so because of it. */
const REACTION_MS = 3000;
/** A navigation that the page has requested starts within this time, or never. */
const START_MS = 250;
const KEPT_ADDRESSES = 50;

/** How a tab reached its page. A login is often recognised by the redirect that led to it. */
export class NavigationHistory {
  /** Counts the changes of page, so that a measurement can tell that its page has gone. */
  moves = 0;
  /** When the current document arrived. */
  arrivedAt = Number.NEGATIVE_INFINITY;
  /** The page is known to be a step of a sign-in, so a link from it does not count as a new destination. */
  signingIn = false;
  readonly #tab: NavigatingTab;
  /** For each recent address, where the visit that ended there began. */
  readonly #beginnings = new Map<string, string>();
  #document?: Pick<Protocol.Page.Frame, 'loaderId' | 'unreachableUrl'>;
  #url?: string;
  #typed?: string;
  #followed?: string;
  #inputAt = Number.NEGATIVE_INFINITY;
  #requested?: { url: string; cause: Cause; at: number };
  #started?: Protocol.Page.FrameStartedNavigatingEvent;
  #underWay?: string;
  #firstCause?: Cause;

  constructor(tab: NavigatingTab, opener?: NavigationHistory) {
    const { events } = tab;
    this.#tab = tab;
    if (opener) [this.#typed, this.#followed, this.#firstCause] = [opener.#typed, opener.#followed, 'input'];
    events.on('navigationRequested', ({ isMain, url, reason, disposition }) => {
      if (isMain && disposition === 'currentTab')
        this.#requested = { url, cause: this.#causeOf(reason), at: awakeNow() };
    });
    events.on('navigationStarted', (started) => {
      if (!started.isMain) return;
      this.#started = started;
      if (!started.sameDocument) this.#underWay = started.loaderId;
    });
    events.on('frameNavigated', ({ isMain, frame, restored }) => isMain && this.#commit(frame, restored));
    events.on('navigatedWithinDocument', ({ isMain, url }) => isMain && this.#route(url));
    // A download, or an answer with no content, ends a navigation and leaves the page as it was.
    events.on('requestFailed', ({ id }, { canceled }) => {
      if (!canceled || id !== this.#underWay) return;
      if (this.#requested?.url === this.#started?.url) this.#requested = undefined;
      this.#underWay = undefined;
    });
    events.on('frameStoppedLoading', ({ isMain }) => {
      if (isMain) this.#underWay = undefined;
    });
  }

  /** The last address that was typed, and the last link followed from there that was not a way to sign in. */
  get asked(): string[] {
    return [this.#typed ?? [], this.#followed ?? []].flat();
  }

  /** Those of the asked addresses from which the tab was sent on to another page. */
  get redirected(): string[] {
    const visits = [...this.#beginnings];
    return this.asked.filter((asked) => visits.some(([url, from]) => samePage(from, asked) && !samePage(url, asked)));
  }

  /** Another document is on its way. */
  get leaving(): boolean {
    const due = this.#requested !== undefined && awakeNow() - this.#requested.at < START_MS;
    return due || this.#underWay !== undefined;
  }

  /** The current page, and how it was reached. An adopted tab has no history, so only its address is known. */
  visit(): Visit {
    const here = this.#url ?? this.#tab.url;
    const response = this.#tab.requests.documentResponse(this.#document?.loaderId);
    return { url: here, from: this.#beginnings.get(here) ?? here, response, failed: !!this.#document?.unreachableUrl };
  }

  noteInput(): void {
    this.#inputAt = awakeNow();
  }

  #causeOf(reason?: Protocol.Page.ClientNavigationReason): Cause {
    if (reason === 'reload') return 'history';
    if (reason === 'metaTagRefresh' || reason === 'httpHeaderRefresh') return 'page';
    return reason === 'anchorClick' || awakeNow() - this.#inputAt < REACTION_MS ? 'input' : 'page';
  }

  #commit(frame: Protocol.Page.Frame, restored: boolean): void {
    const url = frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? '');
    const started = this.#started?.loaderId === frame.loaderId ? this.#started : undefined;
    const first = started?.url ?? this.#requested?.url ?? url;
    const revisit = restored || /^(reload|restore|history)/.test(started?.navigationType ?? '');
    const byPage = this.#requested && samePage(this.#requested.url, first) ? this.#requested.cause : undefined;
    this.#arrive(first, url, revisit ? 'history' : (byPage ?? this.#firstCause ?? 'address'));
    if (url !== 'about:blank') this.#firstCause = undefined;
    this.#document = frame;
    this.#requested = this.#started = this.#underWay = undefined;
    this.arrivedAt = awakeNow();
  }

  /** Only the browser's own same-document navigations are announced before they happen. */
  #route(url: string): void {
    const announced = this.#started?.url === url ? this.#started.navigationType : undefined;
    const byBrowser = announced?.startsWith('history') ? 'history' : 'address';
    const byPage = this.#requested?.url === url ? this.#requested.cause : undefined;
    if (announced) this.#started = this.#underWay = undefined;
    if (byPage) this.#requested = undefined;
    // A router may rewrite the address without going anywhere, and the click may still cause a real navigation.
    if (this.#url !== undefined && samePage(this.#url, url)) this.#remember(url, this.visit().from);
    else this.#arrive(url, url, byPage ?? (announced ? byBrowser : this.#causeOf()));
  }

  #arrive(first: string, url: string, cause: Cause): void {
    // Being sent back to the address that was asked for, as after a sign-in, does not count as a redirect.
    const wanted = cause !== 'address' && this.asked.some((asked) => samePage(asked, url));
    if (cause === 'address') [this.#typed, this.#followed] = [first, undefined];
    if (cause === 'input' && !this.#isSignInStep(first)) this.#followed = first;
    const earlier = cause === 'page' ? this.#url : cause === 'history' ? first : undefined;
    // A blank page that is sent somewhere by its opener has not been redirected.
    const continues = earlier !== undefined && earlier !== 'about:blank';
    const from = continues ? (this.#beginnings.get(earlier) ?? earlier) : first;
    this.#remember(url, wanted ? url : from);
    this.#inputAt = Number.NEGATIVE_INFINITY;
    if (cause === 'address') this.signingIn = false;
    this.moves++;
  }

  /** A link to a sign-in service names the site to come back to. */
  #isSignInStep(link: string): boolean {
    if (this.signingIn || onSignInPath(link) || onSignInPath(this.#url ?? '')) return true;
    const values = [...parseUrl(link).searchParams.values()];
    return values.some((value) => this.asked.some((asked) => value.startsWith(parseUrl(asked).origin)));
  }

  #remember(url: string, from: string): void {
    this.#url = url;
    this.#beginnings.delete(url);
    this.#beginnings.set(url, from);
    dropOldest(this.#beginnings, KEPT_ADDRESSES);
  }
}
