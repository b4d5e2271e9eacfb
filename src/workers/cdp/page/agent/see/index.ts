import { HAS_REF, IN_VIEW, ITEM, MODAL, type PackedLine } from '../../../../../core/page/line.ts';
import { frameIdOf } from '../frames.ts';
import { refuse } from '../refusal.ts';
import { addClosedRoot, naturalise, queryAll } from '../tree.ts';
import { countSuspects, listening } from './discovery.ts';
import { forgetTouches, identify, presentElement } from './identity.ts';
import { prune } from './prune.ts';
import { PLACES } from './roles.ts';
import type { Seen } from './seen.ts';
import { walk } from './walk.ts';

export { takeSuspects } from './discovery.ts';

export const MAX_ELEMENTS = 600_000;
const WATCHED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: [
    'aria-label',
    'aria-labelledby',
    'href',
    'role',
    'title',
    'alt',
    'data-id',
    'data-key',
    'data-row-id',
    'data-row-key',
    'row-id',
  ],
};

/** Whether anything that a ref's meaning rests on has changed since the last look. */
let changed = true;
let lookedForHidden = false;
const watcher = new MutationObserver(() => {
  changed = true;
  watcher.disconnect();
});

const pinned = new Map<number, Element>();
let lastPin = 0;

function look(includeHidden: boolean): Seen[] {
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

/** The document's lines, as JSON text: that crosses the protocol several times faster than the values would. */
export function snapshot(includeHidden: boolean): { lines: string; title: string; suspects: number } {
  const lines: PackedLine[] = [];
  const pack = (node: Seen, depth: number) => {
    const { element, role, name, states, control, item, modal, inView, slot, id, place } = node;
    const addressed =
      control ||
      item ||
      PLACES.has(role) ||
      role === 'columnheader' ||
      (role === 'img' && element.localName === 'canvas');
    const flags = (addressed ? HAS_REF : 0) | (inView ? IN_VIEW : 0) | (modal ? MODAL : 0) | (item ? ITEM : 0);
    const line: PackedLine = [depth, role, name.toWellFormed(), states, flags, id, place * 256 + (slot % 256)];
    if (role === 'iframe') line.push(frameIdOf(element) ?? '');
    lines.push(line);
    for (const child of node.children) pack(child, depth + 1);
  };
  for (const node of prune(look(includeHidden))) pack(node, 0);
  forgetTouches();
  return { lines: JSON.stringify(lines), title: document.title.toWellFormed(), suspects: countSuspects() };
}

/**
 * The element that an id stands for now. Ask again just before acting: the answer costs nothing unless the document
 * has changed, and then it is worked out afresh.
 */
export function elementOf(id: number): Element {
  const chosen = pinned.get(id);
  if (chosen?.isConnected) return chosen;
  if (!chosen && (changed || watcher.takeRecords().length > 0 || !presentElement(id))) look(lookedForHidden);
  const next = 'observe the page, and use the ref that it shows now';
  return (
    presentElement(id) ??
    refuse('STALE_REF', 'the element has gone, is out of sight, or now stands for something else', next)
  );
}

/** An id for an element that no report showed. It follows the element, whatever that comes to mean. */
export function pin(element: Element): number {
  const id = -++lastPin;
  for (const old of [...pinned.keys()].slice(0, -100)) pinned.delete(old);
  pinned.set(id, element);
  return id;
}

/** Ids for the first few elements that match a selector, and whether each is drawn. */
export function findAll(selector: string): { id: number; drawn: boolean }[] {
  try {
    document.querySelector(selector);
  } catch {
    refuse('BAD_ARGUMENT', `selector: ${JSON.stringify(selector)} is not CSS`, 'correct it, or use a ref');
  }
  const found = queryAll(selector).map((element) => ({
    element,
    drawn: element.checkVisibility({ visibilityProperty: true }),
  }));
  const drawnFirst = found.sort((a, b) => Number(b.drawn) - Number(a.drawn));
  return drawnFirst.slice(0, 10).map(({ element, drawn }) => ({ id: pin(element), drawn }));
}

export function noteClosedRoots(...roots: ShadowRoot[]): void {
  roots.forEach(addClosedRoot);
}

/** Some may be of the frames inside this one. */
export function noteListeners(...nodes: Node[]): void {
  nodes.forEach(naturalise);
  for (const node of nodes) if (node instanceof Element) listening.add(node);
}

export function theDocument(): Document {
  return document;
}
