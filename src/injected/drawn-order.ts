import { childrenOf, isElement, isText } from './tree.ts';

/** A script that places rows itself does so in each one's `style`. */
const PLACED = /top|translate/;

/**
 * An element's children, in the order in which a person reads them. Editors and virtual lists position each row, and
 * add a new one at the end of the DOM wherever it is drawn, so such rows are sorted from the top down.
 */
export function childrenAsDrawn(element: Element): Node[] {
  const children = childrenOf(element);
  const first = children.length > 1 ? children.find(isElement) : undefined;
  if (!first || !PLACED.test(first.getAttribute('style') ?? '')) return children;
  const rows = children.filter(isElement);
  const isRow = (row: Element) => row.localName === first.localName && getComputedStyle(row).position === 'absolute';
  if (!rows.every(isRow) || children.some((child) => isText(child) && child.data.trim())) return children;
  const placed = rows.map((row) => ({ row, box: row.getBoundingClientRect() }));
  if (placed.some(({ box }) => box.left !== placed[0]?.box.left)) return children;
  return placed.sort((a, b) => a.box.top - b.box.top).map(({ row }) => row);
}
