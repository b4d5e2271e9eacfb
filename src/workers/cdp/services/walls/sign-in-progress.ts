import { parseUrl, sameOrigin, samePage, segments } from '../../../../core/walls/address.ts';
import type { Measurement } from '../../../../core/walls/measurement.ts';
import { asksToSignIn, onSignInPath } from '../../../../core/walls/sign-in.ts';

const STEP_SEGMENT =
  /^(2fa|mfa|t?otp|two[-_]?(factor|step).*|verif(y|ication).*|challenge|checkpoint|confirm|consent|authorize|callback|sign[-_]?(in|out)|log[-_]?(in|on|out))$/;
const STEP_WORDS = new RegExp(
  [
    'check your|approve|authori[sz]e|verif(y|ying|ication)|confirm (it|that|your)|(two|2)[ -](step|factor)|authenticator',
    'security key|passkey|we(.ve| have)? (just )?(sent|emailed|texted)|waiting for|on your (phone|device)|one more step',
    '(enter|type) (the|your) code|(sign|logg)ing (you )?in|(signed|logged) out|(sign|log)[ -]?in (failed|was)|access denied',
  ]
    .map((words) => `\\b(${words})\\b`)
    .join('|'),
  'i',
);
/** The parameters by which a sign-in page names where it will send the person afterwards. */
const RETURN_PARAMETER =
  /^(next|continue|service|goto|came_from|(return|redirect|callback|dest(ination)?)[-_]?(to|ur[il])?)$/i;
/** The parameters of a request to a sign-in service, in OAuth, OpenID Connect and SAML. */
const REQUEST_PARAMETERS = ['client_id', 'SAMLRequest'];
/** The parameters by which such a service, or a CAS server, vouches for the person. */
const GRANT_PARAMETERS = ['code', 'id_token', 'access_token', 'token', 'SAMLResponse', 'ticket'];

export interface Destinations {
  /** The addresses that the agent asked for. */
  asked: readonly string[];
  /** Those of them from which it was sent on to another page. */
  redirected: readonly string[];
}

/** One request for the tab's next page. `from` is the address that redirected to it, or else that of the page before. */
export interface Hop {
  url: string;
  postData?: string;
  from: string;
  isRedirect: boolean;
}

/**
 * Judges whether a sign-in is complete. That its form has gone shows nothing, since a second factor may have no field
 * and any address. So it takes a page with no sign of a further step, and with evidence of a session.
 */
export class SignInProgress {
  readonly #wall: Measurement;
  /** The pages that the site would not show before. */
  readonly #withheld: string[];
  /** The pages that the sign-in said it would return to. */
  readonly #returns: string[];
  /** A page may hold a hidden menu for signing out whoever is signed in. */
  #alwaysOffersSignOut = false;
  #lastHop?: Hop;
  /** The address to which a sign-in service has sent its grant, while the tab stays on that site. */
  #granted?: string;

  /** `wall` is the first page that asked for a sign-in. */
  constructor(wall: Measurement, { asked, redirected }: Destinations) {
    const refused = [401, 403, 407].includes(wall.response?.status ?? 0) ? [wall.url] : [];
    this.#wall = wall;
    this.#withheld = [...redirected, ...refused].filter((url) => !onSignInPath(url) && !isRequest(parametersOf(url)));
    this.#returns = [wall.url, ...asked.filter((url) => sameOrigin(url, wall.url))].flatMap((url) => returnsOf(url));
  }

  /** Notes a page that still asks for a sign-in. A later step, such as a code's form, may rightly offer to sign out. */
  meet({ session }: Measurement): void {
    this.#alwaysOffersSignOut ||= !!session?.signOut && !this.#lastHop;
  }

  follow(hop: Hop): void {
    this.#lastHop = hop;
    if (sameOrigin(hop.from, hop.url)) return;
    const parameters = parametersOf(hop.url, hop.postData);
    const grants = GRANT_PARAMETERS.some((name) => parameters.has(name));
    this.#granted = grants && !isRequest(parameters) && !parameters.has('error') ? hop.url : undefined;
  }

  isComplete(page: Measurement): boolean {
    return this.#isDestination(page.url) && !this.#showsStep(page) && this.#showsSession(page);
  }

  /** A sign-in service has pages for its own users, which say nothing of the site that it signs them in to. */
  #isDestination(url: string): boolean {
    const wall = this.#wall.url;
    const elsewhere = [...this.#withheld, ...this.#returns].filter((each) => !sameOrigin(each, wall));
    const sites = elsewhere.length > 0 ? elsewhere : [wall, this.#granted ?? wall];
    return sites.some((site) => sameOrigin(site, url));
  }

  #showsStep(page: Measurement): boolean {
    const { url, title, heading, session } = page;
    if (!session || session.offersSignIn || asksToSignIn(page, 'possible')) return true;
    if (parametersOf(url).has('error')) return true;
    if (!page.readable && STEP_WORDS.test(`${title} ${heading} ${session.shortText}`)) return true;
    if (this.#isWithheld(url)) return false;
    if (STEP_WORDS.test(`${title} ${heading}`)) return true;
    // A service that has sent its grant leaves the tab at the site's callback, which may be the site's first page.
    const isStep = (segment: string) => STEP_SEGMENT.test(segment) && !(segment === 'callback' && this.#granted);
    return onSignInPath(url) || segments(url).some(isStep);
  }

  #showsSession({ url, readable, bare, session }: Measurement): boolean {
    if (this.#isWithheld(url) || (this.#granted && sameOrigin(this.#granted, url))) return true;
    if (this.#lastHop?.isRedirect && this.#returns.some((each) => samePage(each, url))) return true;
    if (readable && !this.#wall.readable && samePage(this.#wall.url, url)) return true;
    // A second factor may offer to sign out too. In another language, only its lack of content gives it away.
    return !this.#alwaysOffersSignOut && (session?.signOut === 'caption' || (session?.signOut === 'address' && !bare));
  }

  #isWithheld(url: string): boolean {
    return this.#withheld.some((each) => samePage(each, url));
  }
}

function isRequest(parameters: URLSearchParams): boolean {
  return REQUEST_PARAMETERS.some((name) => parameters.has(name));
}

/** The parameters of the query, of the fragment, and of a posted form. */
function parametersOf(url: string, postData = ''): URLSearchParams {
  const { search, hash } = parseUrl(url);
  return new URLSearchParams([search.slice(1), hash.slice(1), postData].join('&'));
}

/** A sign-in page may return to a service's own request, which in turn names the site. */
function returnsOf(url: string, depth = 2): string[] {
  const named = [...parseUrl(url).searchParams]
    .filter(([name, value]) => RETURN_PARAMETER.test(name) && /^(https?:)?\//.test(value) && URL.canParse(value, url))
    .map(([, value]) => new URL(value, url).href);
  return depth > 1 ? named.flatMap((each) => [each, ...returnsOf(each, depth - 1)]) : named;
}
