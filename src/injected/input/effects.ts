import { countTimers } from '../settling/clock.ts';
import { findElement } from '../snapshot/elements.ts';

/** The signs that a document has reacted to some input. */
interface Effects {
  /** The DOM, a field's value or a scroll position changed. */
  changed: boolean;
  /** The event types whose latest event the page cancelled, which shows that it handled the event itself. */
  claimed: string[];
  dropped: boolean;
  /** The watched element is no longer where it was in the document. */
  moved: boolean;
  /** The page set a timer. */
  timed: boolean;
}

const MAX_WRITTEN_NODES = 500;

let watch: { stop: AbortController; read(): Effects; written(): Node[] } | undefined;

export function watchEffects(id?: number): void {
  stopWatchingEffects();
  const stop = new AbortController();
  const last = new Map<string, Event>();
  const element = id === undefined ? undefined : findElement(id);
  const item = element?.closest('[draggable=true]') ?? element;
  const [parent, sibling] = [item?.parentNode, item?.previousElementSibling];
  const timers = countTimers();
  let mutated = false;
  let written: Node[] = [];
  const observer = new MutationObserver((records) => {
    mutated = true;
    const nodes = records.flatMap(({ type, target, addedNodes }) =>
      type === 'characterData' ? target : [...addedNodes],
    );
    written = [...written, ...nodes].slice(-MAX_WRITTEN_NODES);
  });
  for (const root of new Set([document, element?.getRootNode() ?? document]))
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  stop.signal.addEventListener('abort', () => observer.disconnect());
  for (const type of ['input', 'scroll', 'wheel', 'keydown', 'keypress', 'dragover', 'drop'])
    addEventListener(type, (event) => last.set(type, event), { capture: true, passive: true, signal: stop.signal });
  const read = () => ({
    changed: mutated || last.has('input') || last.has('scroll'),
    claimed: [...last.values()].filter((event) => event.defaultPrevented).map(({ type }) => type),
    dropped: last.has('drop'),
    moved: item?.parentNode !== parent || item?.previousElementSibling !== sibling,
    timed: countTimers() > timers,
  });
  watch = { stop, read, written: () => written };
}

export function effectsSeen(): Effects {
  return watch?.read() ?? { changed: false, claimed: [], dropped: false, moved: false, timed: false };
}

/** The text that the page has added to the document during the watch, and that is still there. */
export function textWritten(): string {
  const nodes = [...new Set(watch?.written())].filter((node) => node.isConnected);
  return nodes.map((node) => node.textContent).join('');
}

export function stopWatchingEffects(): void {
  watch?.stop.abort();
  watch = undefined;
}
