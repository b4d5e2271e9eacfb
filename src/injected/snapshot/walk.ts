import { clip } from '../../core/text.ts';
import { childrenAsDrawn } from '../drawn-order.ts';
import { mayGenerateText } from '../generated/candidates.ts';
import { drawsOutsideItsBox, generatedText } from '../generated-text.ts';
import { areasOf } from '../image-map.ts';
import { setOf } from '../lookup.ts';
import { type Mark, markOf } from '../marks.ts';
import { drawnFormula, mathText } from '../math.ts';
import { standInFor } from '../stand-in.ts';
import { tooltipsOf } from '../tooltips.ts';

import { holdsOnlyText, isElement, isText, shadowOf } from '../tree.ts';
import { undrawnIn } from '../undrawn/detect.ts';
import { markUndrawn } from '../undrawn/mark.ts';

import { isAllTextReadable, readable, type Visibility, visibilityWithin } from '../visibility.ts';
import { Collector } from './collector.ts';
import { describe, isAbbreviation } from './describe.ts';
import { noteHostCandidate } from './discovery.ts';
import { nameOf } from './names.ts';
import { CONTROLS, roleOf } from './roles.ts';
import { holdsSimilarItems } from './similar-items.ts';
import { SnapshotNode } from './snapshot-node.ts';
import { RowSpans } from './spans.ts';

const SKIPPED = setOf('script style template noscript head meta link title desc defs datalist');
/** The children of these elements are their value or fallback content, and are not walked. */
const LEAVES = setOf('input select textarea img iframe frame video audio progress meter object');

const INLINE = setOf('inline contents math');

const NOT_BLANK = /\S/;
const MAX_MEANING = 200;

/** Builds the nodes for everything in the document that a person can see, in the order in which it is rendered. */
export function walk(includeHidden: boolean, onShadowRoot: (root: ShadowRoot) => void): SnapshotNode[] {
  const out = new Collector();
  const spans = new RowSpans();

  function enter(element: Element, parent: Visibility | undefined, outerCursor: string) {
    const tag = element.localName;
    if (SKIPPED.has(tag)) return;
    if (tag === 'br') return parent && out.lineBreak(parent);
    const visibility = visibilityWithin(element, parent);
    if (!visibility.visible && drawsOutsideItsBox(visibility)) {
      visibility.visible = true;
      visibility.inView = !!parent?.inView;
    }
    const standIn = visibility.visible ? undefined : standInFor(element, visibility);
    if (!visibility.drawn && !standIn && !includeHidden) return;

    const role = roleOf(element);
    const cursor = visibility.drawn ? visibility.style.cursor : '';
    const ownCursor = cursor === outerCursor ? '' : cursor;
    const tooltips = tooltipsOf(element);
    const marker = generatedText(visibility, '::marker').trim();
    const build = describe({ visibility, role, standIn, cursor: ownCursor, includeHidden, tooltips, marker, spans });
    const undrawn = visibility.drawn ? undrawnIn(visibility) : undefined;
    // Plain inline content joins the surrounding text. Anything else starts a new line.
    const apart = build !== undefined || undrawn || !INLINE.has(visibility.display);
    const start = apart ? out.flush() : 0;
    if (marker && !role) out.text(`${marker} `, visibility);
    if (!LEAVES.has(tag)) {
      const perItem = ownCursor === 'pointer' && !CONTROLS.has(role) && holdsSimilarItems(element, false);
      const { marks } = out;
      out.marks = marksWithin(visibility, role, marks);
      enterContent(visibility, perItem ? '' : cursor);
      out.marks = marks;
    }
    if (!build && tooltips.length > 0 && visibility.visible) explain(visibility, tooltips);
    if (apart) out.flush();
    if (build) for (const node of build(out.nodes.splice(start))) out.nodes.push(node);
    if (undrawn) markUndrawn(out.nodes, start, visibility, undrawn);
    if (tag === 'img' && visibility.visible && element.hasAttribute('usemap')) addMapLinks(visibility, out);
  }

  function enterContent(visibility: Visibility, cursor: string) {
    const { element, tag, drawn } = visibility;
    const formula = tag === 'math' ? mathText(visibility) : drawnFormula(visibility);
    if (formula) return out.text(formula, visibility, element);
    const only = holdsOnlyText(element) ? element.textContent : undefined;
    if (drawn) noteHostCandidate(visibility, only);
    const generates = drawn && mayGenerateText(element);
    if (generates) enterGenerated(visibility, '::before');
    if (only && NOT_BLANK.test(only) && isAllTextReadable(visibility)) out.text(only, visibility, element);
    else if (only !== '') enterChildren(visibility, cursor);
    if (generates) enterGenerated(visibility, '::after');
  }

  function enterGenerated(visibility: Visibility, pseudo: '::before' | '::after') {
    const text = generatedText(visibility, pseudo);
    if (text) out.text(text, visibility);
  }

  /** An abbreviation's meaning is written out after it. The tooltips of other words are left for a query. */
  function explain(visibility: Visibility, tooltips: string[]) {
    if (isAbbreviation(visibility)) out.text(` (${clip(tooltips.join(', '), MAX_MEANING)})`, visibility);
    else out.explain(tooltips);
  }

  function enterChildren(visibility: Visibility, cursor: string) {
    const root = shadowOf(visibility.element);
    if (root) onShadowRoot(root);
    for (const child of childrenAsDrawn(visibility.element)) {
      if (isElement(child)) enter(child, visibility, cursor);
      else if (isText(child)) enterText(child, visibility);
    }
  }

  function enterText(text: Text, visibility: Visibility) {
    const { data } = text;
    if (!NOT_BLANK.test(data)) return out.space(data, visibility);
    const shown = readable(visibility, text);
    if (shown || includeHidden) out.text(data, visibility, text, !shown);
  }

  if (document.documentElement) enter(document.documentElement, undefined, '');
  out.flush();
  return out.nodes;
}

/** The marks on an element's text. A control stands on its own line, where only striking out still says something. */
function marksWithin(visibility: Visibility, role: string, outer: Mark[]): Mark[] {
  const own = visibility.drawn ? markOf(visibility) : undefined;
  if (!own && outer.length === 0) return outer;
  const { display, style } = visibility;
  // Chrome does not draw a line through a box that is laid out by itself.
  const alone = display.startsWith('inline-') || style.position === 'absolute' || style.position === 'fixed';
  const kept = outer.filter((mark) => (mark === 'del' ? !alone : !CONTROLS.has(role)));
  return own && !kept.includes(own) ? [...kept, own] : kept;
}

function addMapLinks({ element: image, inView }: Visibility, out: Collector): void {
  out.flush();
  for (const area of areasOf(image))
    out.nodes.push(new SnapshotNode(area, 'link', nameOf(area, 'link'), '', inView).set({ control: true }));
}
