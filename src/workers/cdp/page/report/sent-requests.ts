import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../../../../core/drop-oldest.ts';
import { useOf } from '../../../../core/guards/network-policy.ts';
import { quote } from '../../../../core/text.ts';
import { parseUrl } from '../../../../core/walls/address.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Request } from '../../targets/tab-events.ts';

/** Beacons and reports are left out, because nobody waits for what they change. */
const TYPES: Request['type'][] = ['Document', 'Fetch', 'XHR'];
const MAX_LINES = 3;
const MAX_KEPT = 500;
const MAX_ADDRESS = 150;

/** One request that could change something. A redirect that repeats it is another. */
export interface Sent {
  /** Its id in the `Network` domain. */
  id: string;
  method: string;
  url: string;
  /** The address of the page that sent it. */
  from: string;
  status?: number;
  /** The network's error, if there was no answer. */
  error?: string;
  /** The page cancelled it or was left, so its answer will never be known. */
  cancelled?: boolean;
  /** How the page that it was redirected to has failed. */
  sequel?: { url: string; outcome: number | string };
  toldPending?: boolean;
}

/** Follows the requests that calls have caused and that could change something, until a reply has told how each ended. */
export class SentRequests {
  readonly #untold = new Set<Sent>();
  readonly #latest = new WeakMap<Request, Sent>();
  readonly #followed = new WeakSet<Tab>();

  /** Notes a request that a call has caused, in the call's tab or a popup of it. `from` is the page's address. */
  note(tab: Tab, request: Request, event: Protocol.Network.RequestWillBeSentEvent, from: string): void {
    const { method, url, type, frameId } = request;
    if (useOf(method) === 'read' || !TYPES.includes(type) || event.redirectResponse) return;
    const hosts = [from, tab.frames.get(frameId)?.url ?? from].map((each) => parseUrl(each).hostname);
    // For a new page, Chrome compares the request with that page itself.
    const isSameSite = event.request.isSameSite && !request.isMainDocument;
    const { hostname } = parseUrl(url);
    if (!isSameSite && !hosts.some((host) => sharesSite(host, hostname))) return;
    this.#follow(tab);
    this.#add(request, from);
  }

  /** The head's lines. A request that is still pending is told again once it has ended. */
  take(clean: (text: string) => string, wasRefused: (sent: Sent) => boolean): string[] {
    const due = [...this.#untold].filter((sent) => hasEnded(sent) || !sent.toldPending);
    for (const sent of due) {
      if (hasEnded(sent)) this.#untold.delete(sent);
      else sent.toldPending = true;
    }
    return sentLines(
      due.filter((sent) => !wasRefused(sent)),
      clean,
    );
  }

  #add(request: Request, from: string): void {
    const sent = { id: request.id, method: request.method, url: request.url, from };
    this.#latest.set(request, sent);
    dropOldest(this.#untold.add(sent), MAX_KEPT);
  }

  #follow(tab: Tab): void {
    if (this.#followed.has(tab)) return;
    this.#followed.add(tab);
    const { events, requests } = tab;
    const end = (request: Request, outcome: number | string | undefined) => {
      const sent = this.#latest.get(request);
      this.#latest.delete(request);
      if (!sent) return;
      if (sent.status) sent.sequel = outcome && isFailure(outcome) ? { url: request.url, outcome } : undefined;
      else if (typeof outcome === 'number') sent.status = outcome;
      else Object.assign(sent, { error: outcome, cancelled: !outcome });
    };
    events.on('request', (request, { redirectResponse }) => {
      const sent = this.#latest.get(request);
      if (!sent || !redirectResponse) return;
      sent.status ??= redirectResponse.status;
      if (useOf(request.method) === 'write') this.#add(request, sent.from);
    });
    events.on('response', (request, { response }) => end(request, response.status));
    // Chrome puts its own page in the place of an error with no body, and calls the request failed.
    events.on('requestFailed', (request, { canceled, errorText }) =>
      end(request, requests.documentResponse(request.id)?.status ?? (canceled ? undefined : errorText)),
    );
    events.on('requestAbandoned', (request) => end(request, requests.documentResponse(request.id)?.status));
  }
}

/** At most three requests, failures first, and then a count of the others. */
export function sentLines(all: Sent[], clean: (text: string) => string): string[] {
  const rankOf = (sent: Sent) => (hasFailed(sent) ? 0 : sent.status ? 2 : 1);
  const sorted = all.toSorted((a, b) => rankOf(a) - rankOf(b));
  const lines = sorted.slice(0, MAX_LINES).map((sent) => {
    const address = (url: string) => quote(clean(shortAddress(url, sent.from)), MAX_ADDRESS);
    const sequel = sent.sequel ? ` -- then ${address(sent.sequel.url)} ${outcomeText(sent.sequel.outcome)}` : '';
    // A page may choose any token as its method.
    const method = /^[A-Z]{1,12}$/.test(sent.method) ? sent.method : quote(sent.method, 20);
    return `sent ${method} ${address(sent.url)} ${stateText(sent)}${sequel}`;
  });
  const rest = sorted.slice(MAX_LINES);
  const failed = rest.filter(hasFailed).length;
  if (rest.length > 0)
    lines.push(`sent ${rest.length} more${failed ? `, ${failed} failed` : ''} -- traffic lists them`);
  return lines;
}

/** An address without its fragment, and without its origin if that is the page's own. */
export function shortAddress(url: string, pageUrl: string): string {
  const { origin, pathname, search } = parseUrl(url);
  if (!/^https?:/.test(url)) return url;
  return `${origin === parseUrl(pageUrl).origin ? '' : origin}${pathname}${search}`;
}

function stateText({ status, error, cancelled }: Sent): string {
  const outcome = status ?? error;
  if (outcome) return outcomeText(outcome);
  return cancelled ? 'unanswered -- the page gave it up, but the site may have acted on it' : 'pending';
}

function outcomeText(outcome: number | string): string {
  return typeof outcome === 'number' ? String(outcome) : `failed ${quote(outcome)}`;
}

function isFailure(outcome: number | string): boolean {
  return typeof outcome === 'string' || outcome >= 400;
}

function hasFailed({ status = 0, error, sequel }: Sent): boolean {
  return !!error || !!sequel || isFailure(status);
}

function hasEnded({ status, error, cancelled }: Sent): boolean {
  return !!(status || error || cancelled);
}

/** Whether two hosts are one, or differ only in a first label, as `www.shop.example` and `pay.shop.example` do. */
function sharesSite(one: string, other: string): boolean {
  const namesOf = (host: string) =>
    /^([^.]+\.){2,}[a-z]+$/.test(host) ? [host, host.replace(/^[^.]+\./, '')] : [host];
  return namesOf(one).some((name) => namesOf(other).includes(name));
}
