import type { Protocol } from 'devtools-protocol';
import type { Calm } from '../../../../core/page/settling.ts';
import type { Request } from '../../targets/tab-events.ts';

// The rules for how long to wait after a step. They are pure: times are given to them, in milliseconds.

/** A document gets this long to settle, and a chain of redirects twice that. */
const SETTLE_MS = 5000;
/** A site gets this long to answer a navigation that a step or the page began. */
const ANSWER_MS = 15_000;
/** A body of unknown length that takes longer than this is taken for a stream. */
const BODY_MS = 1500;
/** Chrome does not read a `no-store` body until the page asks for it, which may be never. */
const UNREAD_MS = 400;
/** A timer's delay cannot be known, so the wait is longer the more it looks as if the result is still to come. */
const TIMER_MS = { busy: 1500, unanswered: 500, answered: 40 };
const MAX_TIMER_WAITS = 3;
/** Only these can change a report. Documents are followed by their frames, and images, fonts and beacons not at all. */
const AWAITED_TYPES: Request['type'][] = ['Fetch', 'XHR', 'Script', 'Stylesheet'];

/** When settling gives up. `arrivals` has the times at which the tab got a new document during the step. */
export function settleDeadline(start: number, arrivals: number[], navigating: boolean): number {
  const [first = start, last = start] = [arrivals[0], arrivals.at(-1)];
  return navigating ? start + ANSWER_MS : Math.max(start, Math.min(first + SETTLE_MS, last)) + SETTLE_MS;
}

/** A request with no loader is a worker's, and is not waited for. */
export function isAwaited({ type, loaderId }: Pick<Request, 'type' | 'loaderId'>): boolean {
  return AWAITED_TYPES.includes(type) && !!loaderId;
}

/** A key that is the same for each round of a poll, even if the address carries a timestamp. */
export function pollKey({ method, url }: Pick<Request, 'method' | 'url'>): string {
  return `${method} ${url.slice(0, 300).replace(/[\d.]{6,}(?=&|$)/g, '')}`;
}

/** How long to wait for a response's body, and how long again after each part of it. Scripts and styles have no limit. */
export function bodyPatience(
  type: Request['type'],
  { status, mimeType, headers }: Pick<Protocol.Network.Response, 'status' | 'mimeType' | 'headers'>,
): { ms: number; afterData?: number } {
  if (type === 'Script' || type === 'Stylesheet') return { ms: Number.POSITIVE_INFINITY };
  const header = (name: string) => Object.entries(headers).find(([key]) => key.toLowerCase() === name)?.[1];
  const length = header('content-length');
  if (mimeType === 'text/event-stream' || status === 204 || length === '0') return { ms: 0 };
  const mayGoUnread = type === 'Fetch' && /no-store/i.test(header('cache-control') ?? '');
  return {
    ms: mayGoUnread ? UNREAD_MS : BODY_MS,
    afterData: length || mimeType === 'application/json' ? BODY_MS : undefined,
  };
}

/** Decides how much longer to wait for the timers that one document has set since the step began. */
export class TimerPatience {
  #typed: boolean;
  readonly #hovered: boolean;
  #timers = 0;
  #waits = 0;
  #since?: number;

  /**
   * After typing, a page's first change is only the echo of the text, so it does not count as its answer. After a hover
   * no change does, since a highlight or a tooltip may come before a submenu.
   */
  constructor(typed: boolean, hovered = false) {
    this.#typed = typed;
    this.#hovered = hovered;
  }

  left({ timers, changed, busy }: Pick<Calm, 'timers' | 'changed' | 'busy'>, now: number): number {
    if (timers <= 0) return 0;
    const [hasNewTimer, typed] = [timers > this.#timers, this.#typed];
    [this.#timers, this.#typed] = [timers, false];
    this.#since ??= now;
    if (busy) return this.#since + TIMER_MS.busy - now;
    if (!changed || typed || this.#hovered) return this.#since + TIMER_MS.unanswered - now;
    return hasNewTimer && ++this.#waits <= MAX_TIMER_WAITS ? TIMER_MS.answered : 0;
  }
}
