import { parentOf } from './tree.ts';

// Detects the styles that make an element invisible although it has a layout box.

/** Text that is blurred this much cannot be read. */
const MAX_BLUR_PX = 12;
const CLIPPED_AWAY =
  /^(inset\((([5-9]\d|100)%\)|(?:-?[\d.]+(?:px|%) ){0,3}100%)|circle\(0(px|%)|ellipse\((\S+ )?0(px|%)|polygon\(([^,]+)(, \7)*\))/;

/** An element's own opacity, from 0 to 1, counting clips, masks and filters. `fading` ignores its `opacity`. */
export function opacityOf(style: CSSStyleDeclaration, position: string, fading = false): number {
  const { clipPath, filter, maskImage } = style;
  if (clipPath !== 'none' && CLIPPED_AWAY.test(clipPath)) return 0;
  if (maskImage !== 'none' && /^linear-gradient\((rgba\([^)]*, 0\)[^,]*,? ?)+\)$/.test(maskImage)) return 0;
  if (position === 'absolute' || position === 'fixed') {
    const [top, right, bottom, left] = style.clip.match(/-?[\d.]+/g)?.map(Number) ?? [];
    if (left !== undefined && ((right ?? 0) - left <= 1 || (bottom ?? 0) - (top ?? 0) <= 1)) return 0;
  }
  const opacity = fading ? 1 : Number(style.opacity);
  if (filter === 'none') return opacity;
  if (Number(/blur\(([\d.]+)/.exec(filter)?.[1]) >= MAX_BLUR_PX) return 0;
  return opacity * Number(/opacity\(([\d.]+)/.exec(filter)?.[1] ?? 1);
}

export function isFading(element: Element, { opacity }: CSSStyleDeclaration): boolean {
  return opacity !== '1' && element.getAnimations().some(({ playState }) => playState === 'running');
}

/** Whether an element's back face is hidden and turned towards the screen, as on the rear of a flip card. */
export function isFacingAway(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.backfaceVisibility !== 'hidden') return false;
  const matrix = new DOMMatrix(style.transform);
  for (let outer = parentOf(element); outer; outer = parentOf(outer)) {
    const { transform, transformStyle } = getComputedStyle(outer);
    if (transformStyle !== 'preserve-3d') break;
    matrix.preMultiplySelf(new DOMMatrix(transform));
  }
  return matrix.inverse().m33 < 0;
}
