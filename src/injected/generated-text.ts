import { shows } from './area.ts';
import { mayGenerateText } from './generated/candidates.ts';
import { contentOf, listMarkerOf } from './generated/content.ts';
import type { Pseudo } from './generated/counters.ts';
import { opacityOf } from './opacity.ts';
import { withoutTags } from './text.ts';
import { holdsOnlyText } from './tree.ts';
import { legible, MIN_OPACITY, type Visibility } from './visibility.ts';

/** No script can measure a pseudo-element's box. One that its style moves this far is taken to be off the page. */
const FAR_BACK_PX = -500;
const FAR_ON_PX = 5000;
/** A margin or a padding of this size reads as a space. */
const GAP_PX = 2;
const MIN_SIZE_PX = 4;

/** The text that a person can read in a pseudo-element. It has spaces around it if its box sets it apart. */
export function generatedText(visibility: Visibility, pseudo: Pseudo): string {
  const { element, display } = visibility;
  if (pseudo === '::marker' && !display.includes('list-item')) return '';
  if (!mayGenerateText(element)) {
    const marker = pseudo === '::marker' ? listMarkerOf(element) : '';
    return marker && showsContent(visibility) && legible(visibility, visibility.style) ? withoutTags(marker) : '';
  }
  const style = getComputedStyle(element, pseudo);
  const [drawn, alternative] = contentOf(element, pseudo, style);
  const text = withoutTags(drawn.trim() ? drawn : (alternative ?? drawn));
  if (!text || !showsContent(visibility) || isPutAway(style) || !legible(visibility, style)) return '';
  return standsApart(style) ? ` ${text} ` : text;
}

/** The text that a pseudo-element adds to an accessible name, whether or not it can be seen. */
export function generatedName(element: Element, pseudo: Pseudo): string {
  if (!mayGenerateText(element)) return '';
  const style = getComputedStyle(element, pseudo);
  const [drawn, alternative = drawn] = contentOf(element, pseudo, style);
  if (!alternative || style.visibility !== 'visible') return '';
  return style.display === 'inline' ? alternative : ` ${alternative} `;
}

/** Whether an element has an empty box, but draws a pseudo-element that floats or is positioned outside it. */
export function drawsOutsideItsBox(visibility: Visibility): boolean {
  const { element, box, opacity } = visibility;
  if (shows(box, box) || !holdsOnlyText(element) || !showsContent(visibility)) return false;
  return ['::before', '::after'].some((pseudo) => {
    const style = getComputedStyle(element, pseudo);
    if (style.content === 'none' || style.visibility !== 'visible' || isPutAway(style)) return false;
    const sized = [style.width, style.height].every((size) => Number.parseFloat(size) >= MIN_SIZE_PX);
    return sized && opacity * opacityOf(style, style.position) >= MIN_OPACITY;
  });
}

/** An element whose only content is positioned has an empty box, and shows that content if its parent can be seen. */
function showsContent({ element, visible, drawn, content, box, flow, parent }: Visibility): boolean {
  if (!drawn || content === 'hidden' || element instanceof SVGElement) return false;
  const near = { left: box.left - 2, top: box.top - 2, right: box.right + 2, bottom: box.bottom + 2 };
  return (visible || hasVisibleAncestor(parent)) && shows(near, flow.reach);
}

/** Wrappers with empty boxes are passed over. */
function hasVisibleAncestor(outer: Visibility | undefined): boolean {
  return !!outer && (outer.visible || (!shows(outer.box, outer.box) && hasVisibleAncestor(outer.parent)));
}

function isPutAway(style: CSSStyleDeclaration): boolean {
  const { a, b, c, d, e, f } = new DOMMatrix(style.transform.includes('%') ? undefined : style.transform);
  if (Math.abs(a * d - b * c) < 0.01 || style.scale === '0') return true;
  const sizes = [style.width, style.height].map(Number.parseFloat);
  if (style.overflow !== 'visible' && sizes.some((size) => size <= 1)) return true;
  const offsets = style.position === 'static' ? [] : [style.left, style.top];
  const moves = [e, f, ...[...offsets, style.marginLeft, style.marginTop, style.textIndent].map(Number.parseFloat)];
  return moves.some((move) => move < FAR_BACK_PX || move > FAR_ON_PX);
}

function standsApart({ display, marginLeft, marginRight, paddingLeft, paddingRight }: CSSStyleDeclaration): boolean {
  const gaps = [marginLeft, marginRight, paddingLeft, paddingRight];
  return display !== 'inline' || gaps.some((gap) => Number.parseFloat(gap) >= GAP_PX);
}
