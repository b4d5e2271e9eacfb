import { DisposableStack } from '../../../../core/emitter.ts';
import type { Undrawn } from '../../../../core/page/line.ts';
import { quote } from '../../../../core/text.ts';
import { awakeNow, withTimeout } from '../../../../core/time.ts';
import type { LeftOut } from '../../../../injected/undrawn/collection.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import type { Tab } from '../../targets/tab.ts';

/** How long `read` goes on scrolling, for all of a page's lists together. */
const COLLECT_MS = 30_000;
/** How long a step waits for the data that its scrolling made the page ask for. */
const DATA_MS = 3000;
/** A section that has faded in may hold others that have yet to. */
const MAX_ROUNDS = 4;

/** How far `read` scrolls for undrawn content. */
export interface Collecting {
  /** A list is left once it has given this many characters. */
  enough: number | null;
  until: number;
  signal: AbortSignal;
  /** How many frames are being scrolled now. */
  scrolling: number;
}

interface Reading {
  leftOut: LeftOut & { collectable: boolean };
}

const EXPLANATIONS: Record<Undrawn, string> = {
  partial:
    'a list draws only some of its rows, and only those are here: read all of the list, by its ref, for the rest',
  partialColumns: 'a table draws only some of its columns, and only those are here: scroll it with dx, and read again',
  transparent: 'a part of the page is invisible now, and is left out: observe gives its ref, to scroll to',
  clipped: 'a box cuts off some of its text, which is left out: scroll or expand it, or use format html',
};

export function startCollecting(enough: number | null, signal: AbortSignal): Collecting {
  return { enough, until: awakeNow() + COLLECT_MS, signal, scrolling: 0 };
}

/** Reads a document. If that leaves something out, it scrolls through that, reads again, and scrolls back. */
export async function withUndrawn<Read extends Reading>(
  tab: Tab,
  injected: InjectedScript,
  collecting: Collecting,
  readNow: () => Promise<Read>,
): Promise<Read> {
  const { enough, until, signal } = collecting;
  let read = await readNow();
  if (!read.leftOut.collectable) return read;
  collecting.scrolling++;
  const hasTime = () => awakeNow() < until && !signal.aborted;
  try {
    for (let round = 0; round < MAX_ROUNDS && read.leftOut.collectable && hasTime(); round++) {
      let more = true;
      while (more && hasTime()) {
        const earlier = new Set(tab.requests.inFlight());
        more = await injected.call('collectMore', enough);
        await dataArrived(tab, earlier);
      }
      read = await readNow();
    }
  } finally {
    await injected.call('stopCollecting').catch(ignoreInterrupted);
    collecting.scrolling--;
  }
  return read;
}

/** The head lines that say what a reading lacks. */
export function noticesOf({ kinds, shares }: LeftOut): string[] {
  const unfinished = shares.map(
    (share) =>
      `a list goes on past the ${Math.floor(share * 100)}% of it that is here: read on, use a query or saveTo, or scroll it and observe`,
  );
  return [...kinds.map((kind) => EXPLANATIONS[kind]), ...unfinished].map((notice) => `notice ${quote(notice, 300)}`);
}

async function dataArrived(tab: Tab, earlier: Set<unknown>): Promise<void> {
  const isLoading = () =>
    tab.requests.inFlight().some((each) => !earlier.has(each) && (each.type === 'Fetch' || each.type === 'XHR'));
  if (!isLoading()) return;
  const subscriptions = new DisposableStack();
  const ended = new Promise<void>((resolve) => {
    for (const event of ['requestFinished', 'requestFailed', 'requestAbandoned'] as const)
      subscriptions.defer(tab.events.on(event, () => isLoading() || resolve()));
  });
  await withTimeout(DATA_MS, ended).finally(subscriptions.dispose);
}
