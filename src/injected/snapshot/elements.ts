import { refuse, requireCss } from '../refusal.ts';
import { queryAll } from '../tree.ts';
import { identify, presentElement } from './identity.ts';
import { ROW_KEYS } from './meaning.ts';
import type { SnapshotNode } from './snapshot-node.ts';
import { walk } from './walk.ts';

// Which element each id stands for: those that the last look gave out, and those that a step has pinned.

export const MAX_ELEMENTS = 600_000;
const WATCHED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ['aria-label', 'aria-labelledby', 'href', 'role', 'title', 'alt', ...ROW_KEYS],
};

/** Whether anything that a ref's meaning rests on has changed since the last look. */
let changed = true;
let lookedForHidden = false;
const watcher = new MutationObserver(() => {
  changed = true;
  watcher.disconnect();
});

const pinned = new Map<number, Element>();
const pins = new WeakMap<Element, number>();
let lastPin = 0;

export function scanDocument(includeHidden: boolean): SnapshotNode[] {
  const count = document.getElementsByTagName('*').length;
  if (count > MAX_ELEMENTS) {
    refuse(
      'PAGE_TOO_LARGE',
      `the page has ${count} elements, and a report covers ${MAX_ELEMENTS}`,
      'use evaluate, or read with a selector',
    );
  }
  watcher.disconnect();
  watcher.observe(document, WATCHED);
  changed = false;
  lookedForHidden = includeHidden;
  const nodes = walk({ includeHidden, onShadowRoot: (root) => watcher.observe(root, WATCHED) });
  identify(nodes);
  return nodes;
}

/**
 * The element that an id stands for now. Ask again just before acting: the answer costs nothing unless the document
 * has changed, and then it is worked out afresh.
 */
export function elementOf(id: number): Element {
  const chosen = pinned.get(id);
  if (chosen?.isConnected) return chosen;
  if (!chosen && (changed || watcher.takeRecords().length > 0 || !presentElement(id))) scanDocument(lookedForHidden);
  const next = 'observe the page, and use the ref that it shows now';
  return (
    presentElement(id) ??
    refuse('STALE_REF', 'the element has gone, is out of sight, or now stands for something else', next)
  );
}

/** An id for an element that no report showed. It follows the element, whatever that comes to mean. */
export function pin(element: Element): number {
  const id = pins.get(element) ?? -++lastPin;
  pins.set(element, id);
  // Only the latest are kept, and it counts as new again.
  pinned.delete(id);
  for (const old of [...pinned.keys()].slice(0, -100)) pinned.delete(old);
  pinned.set(id, element);
  return id;
}

/** Ids for the first few elements that match a selector, and whether each is drawn. */
export function findAll(selector: string): { id: number; drawn: boolean }[] {
  const found = queryAll(requireCss(selector)).map((element) => ({
    element,
    drawn: element.checkVisibility({ visibilityProperty: true }),
  }));
  const drawnFirst = found.sort((a, b) => Number(b.drawn) - Number(a.drawn));
  return drawnFirst.slice(0, 10).map(({ element, drawn }) => ({ id: pin(element), drawn }));
}

/** An id that follows the element through a step which changes what is around it. */
export function holdElement(id: number): number {
  return pin(elementOf(id));
}

/** What an id stands for, unless that has gone. */
export function findElement(id: number): Element | undefined {
  try {
    return elementOf(id);
  } catch (error) {
    // Only `refuse` throws a string.
    if (typeof error === 'string') return undefined;
    throw error;
  }
}
