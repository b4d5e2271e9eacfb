import { areasOf } from '../image-map.ts';
import { setOf } from '../lookup.ts';
import { standInFor } from '../stand-in.ts';
import { childrenOf, holdsOnlyText, isElement, isText, shadowOf } from '../tree.ts';
import { isAllTextReadable, readable, type Visibility, visibilityWithin } from '../visibility.ts';
import { Collector } from './collector.ts';
import { describe } from './describe.ts';
import { noteHostCandidate } from './discovery.ts';
import { nameOf } from './names.ts';
import { CONTROLS, roleOf } from './roles.ts';
import { holdsSimilarItems } from './similar-items.ts';
import { SnapshotNode } from './snapshot-node.ts';

const SKIPPED = setOf('script style template noscript head meta link title desc defs datalist');
/** The children of these elements are their value or fallback content, and are not walked. */
const LEAVES = setOf('input select textarea img iframe frame video audio progress meter object');

const NOT_BLANK = /\S/;

/** Builds the nodes for everything in the document that a person can see, in the order in which it is rendered. */
export function walk(includeHidden: boolean, onShadowRoot: (root: ShadowRoot) => void): SnapshotNode[] {
  const out = new Collector();

  function enter(element: Element, parent: Visibility | undefined, outerCursor: string) {
    const tag = element.localName;
    if (SKIPPED.has(tag)) return;
    if (tag === 'br') return out.space();
    const visibility = visibilityWithin(element, parent);
    const field = tag === 'input' || tag === 'select' || tag === 'textarea';
    const standIn = field && !visibility.visible ? standInFor(element, visibility) : undefined;
    if (!visibility.drawn && !standIn && !includeHidden) return;

    const role = roleOf(element);
    const cursor = visibility.drawn ? visibility.style.cursor : '';
    const ownCursor = cursor === outerCursor ? '' : cursor;
    const build = describe({ visibility, role, standIn, cursor: ownCursor, includeHidden });
    // Plain inline content joins the surrounding text. Anything else starts a new line.
    const apart = build !== undefined || (visibility.display !== 'inline' && visibility.display !== 'contents');
    const start = apart ? out.flush() : 0;
    const only = !LEAVES.has(tag) && holdsOnlyText(element) ? element.textContent : undefined;
    if (visibility.drawn) noteHostCandidate(visibility, only);
    if (only === '') {
      if (visibility.visible && !CONTROLS.has(role)) out.generated(visibility);
    } else if (only && NOT_BLANK.test(only) && isAllTextReadable(visibility))
      out.text(only, element, visibility, false);
    else if (!LEAVES.has(tag)) {
      const perItem = ownCursor === 'pointer' && !CONTROLS.has(role) && holdsSimilarItems(element, false);
      enterChildren(visibility, perItem ? '' : cursor);
    }
    if (apart) out.flush();
    if (build) for (const node of build(out.nodes.splice(start))) out.nodes.push(node);
    if (tag === 'img' && visibility.visible && element.hasAttribute('usemap')) addMapLinks(visibility, out);
  }

  function enterChildren(visibility: Visibility, cursor: string) {
    const root = shadowOf(visibility.element);
    if (root) onShadowRoot(root);
    for (const child of childrenOf(visibility.element)) {
      if (isElement(child)) enter(child, visibility, cursor);
      else if (isText(child)) enterText(child, visibility);
    }
  }

  function enterText(text: Text, visibility: Visibility) {
    const { data } = text;
    if (!NOT_BLANK.test(data)) return out.space();
    const shown = readable(visibility, text);
    if (shown || includeHidden) out.text(data, text, visibility, !shown);
  }

  if (document.documentElement) enter(document.documentElement, undefined, '');
  out.flush();
  return out.nodes;
}

function addMapLinks({ element: image, inView }: Visibility, out: Collector): void {
  out.flush();
  for (const area of areasOf(image))
    out.nodes.push(new SnapshotNode(area, 'link', nameOf(area, 'link'), '', inView).set({ control: true }));
}
