import { refuse, requireCss } from '../refusal.ts';
import { watchForAnnouncements } from '../report/announcements.ts';
import { queryAll } from '../tree.ts';
import { identify, presentElement } from './identity.ts';
import { ROW_KEYS } from './meaning.ts';
import type { SnapshotNode } from './snapshot-node.ts';
import { walk } from './walk.ts';

// Resolves element ids. Positive ids come from the latest snapshot, and negative ids are pinned by steps.

export const MAX_ELEMENTS = 600_000;
const WATCHED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ['aria-label', 'aria-labelledby', 'href', 'role', 'title', 'alt', ...ROW_KEYS],
};

/** Whether the DOM has changed, since the latest scan, in a way that could alter what a ref means. */
let changed = true;
let lookedForHidden = false;
const watcher = new MutationObserver(() => {
  changed = true;
  watcher.disconnect();
});

const pinned = new Map<number, Element>();
const pins = new WeakMap<Element, number>();
let lastPin = 0;

/** `reported` is false for a scan that only checks a ref, and that the caller never sees. */
export function scanDocument(includeHidden: boolean, reported = true): SnapshotNode[] {
  const count = document.getElementsByTagName('*').length;
  const size = `the page has ${count} elements, and a report covers ${MAX_ELEMENTS}`;
  if (count > MAX_ELEMENTS) refuse('PAGE_TOO_LARGE', size, 'use evaluate, or read with a selector');
  watcher.disconnect();
  watcher.observe(document, WATCHED);
  changed = false;
  lookedForHidden = includeHidden;
  const nodes = walk(includeHidden, (root) => {
    watcher.observe(root, WATCHED);
    watchForAnnouncements(root);
  });
  identify(nodes, reported);
  return nodes;
}

/**
 * The element that an id stands for now. Call this again just before acting: it is free unless the document has
 * changed, and otherwise it scans the document again.
 */
export function elementOf(id: number): Element {
  const chosen = pinned.get(id);
  if (chosen?.isConnected) return chosen;
  if (!chosen && (changed || watcher.takeRecords().length > 0 || !presentElement(id)))
    scanDocument(lookedForHidden, false);
  const what = 'the element has gone, is out of sight, or now stands for something else';
  return presentElement(id) ?? refuse('STALE_REF', what, 'observe the page, and use the ref that it shows now');
}

/** Gives an element a negative id. Unlike a ref, that id stays with the DOM node even if its meaning changes. */
export function pin(element: Element): number {
  const id = pins.get(element) ?? -++lastPin;
  pins.set(element, id);
  // Only the 100 newest pins are kept, and pinning an element again makes it the newest.
  pinned.delete(id);
  for (const old of [...pinned.keys()].slice(0, -100)) pinned.delete(old);
  pinned.set(id, element);
  return id;
}

/** Pins the first ten elements that match a selector, rendered ones first. */
export function findAll(selector: string): { id: number; drawn: boolean }[] {
  const isDrawn = (element: Element) => element.checkVisibility({ visibilityProperty: true });
  const found = queryAll(requireCss(selector)).map((element) => ({ element, drawn: isDrawn(element) }));
  const drawnFirst = found.sort((a, b) => Number(b.drawn) - Number(a.drawn));
  return drawnFirst.slice(0, 10).map(({ element, drawn }) => ({ id: pin(element), drawn }));
}

/** Pins the element behind a ref, so that it can still be found after a step has changed the text around it. */
export function holdElement(id: number): number {
  return pin(elementOf(id));
}

/** Like `elementOf`, but returns `undefined` instead of failing when the id no longer resolves. */
export function findElement(id: number): Element | undefined {
  try {
    return elementOf(id);
  } catch (error) {
    // Only `refuse` throws a string.
    if (typeof error === 'string') return undefined;
    throw error;
  }
}
