import type { Plain } from './plain.ts';

/** Whether a person could see the element, after scrolling if need be. Runs in the page, so it uses nothing outside itself. */
export function isVisible(element: Element, plain: Plain): boolean {
  /** Tracking pixels and "visually hidden" boxes are smaller than this. */
  const LEAST_PX = 5;
  /** Nobody scrolls sideways this far past the window. */
  const PARKED_PX = 2000;
  const { defaultView: view, documentElement, body } = plain(element).ownerDocument;
  if (!view || !plain(element).checkVisibility({ visibilityProperty: true })) return false;

  type Span = [start: number, end: number];
  const overlap = (a: Span, b: Span): Span => [Math.max(a[0], b[0]), Math.min(a[1], b[1])];
  const wide = ([start, end]: Span) => end - start >= LEAST_PX;
  const parentOf = (node: Element) =>
    node.assignedSlot ?? node.parentElement ?? (node.getRootNode() as Partial<ShadowRoot>).host;
  /** What is left of a span inside a box. Whatever the box can scroll to is as visible as the box. */
  const through = (span: Span, box: Span, overflow: string, scrolled: number, extent: number): Span => {
    if (overflow === 'visible') return span;
    if (overflow === 'hidden' || overflow === 'clip') return overlap(span, box);
    return wide(overlap(span, [box[0] - scrolled, box[0] - scrolled + extent])) ? box : [0, 0];
  };
  const cutAway = ({ clip, clipPath, position }: CSSStyleDeclaration, { width, height }: DOMRect) => {
    const [top = 0, right = width, bottom = height, left = 0] = clip.match(/-?[\d.]+(?=px)/g)?.map(Number) ?? [];
    const clips = (position === 'absolute' || position === 'fixed') && !clip.includes('auto');
    if (clips && !(wide([left, right]) && wide([top, bottom]))) return true;
    const insets = /^inset\(([^)]*?)( round.*)?\)/.exec(clipPath)?.[1]?.split(' ');
    if (!insets) return /^(circle|ellipse)\(0(px|%)|^polygon\((0(px|%)[ ,]*)+\)/.test(clipPath);
    const [above = '0', after = above, below = above, before = after] = insets;
    const px = (inset: string, size: number) => Number.parseFloat(inset) * (inset.endsWith('%') ? size / 100 : 1);
    return (
      !wide([px(before, width), width - px(after, width)]) || !wide([px(above, height), height - px(below, height)])
    );
  };

  // A frame with no size still has its border.
  if (element.localName === 'iframe' && Math.min(element.clientWidth, element.clientHeight) < LEAST_PX) return false;
  const own = plain(element).getBoundingClientRect();
  let across: Span = [own.left, own.right];
  let down: Span = [own.top, own.bottom];
  let opacity = 1;
  let position = 'static';
  for (let each: Element | undefined = element; each; each = parentOf(plain(each))) {
    const node = plain(each);
    const style = view.getComputedStyle(each);
    if (style.display === 'contents') continue;
    const box = node.getBoundingClientRect();
    // A form that fades in is transparent at the moment its page has loaded.
    const fading = style.opacity !== '1' && node.getAnimations().some(({ playState }) => playState === 'running');
    if (!fading) opacity *= Number(style.opacity);
    if (opacity < 0.05 || cutAway(style, box)) return false;

    // A positioned box escapes the overflow of every ancestor short of its containing block.
    const holdsAll =
      style.transform !== 'none' || style.filter !== 'none' || /paint|strict|content/.test(style.contain);
    const escapes = position === 'fixed' || (position === 'absolute' && style.position === 'static');
    if (escapes && !holdsAll) continue;
    position = style.position;
    // The overflow of these two belongs to the window.
    if (each !== element && each !== body && each !== documentElement && style.display !== 'inline') {
      const hiddenLeft = style.direction === 'rtl' ? node.scrollWidth - node.clientWidth : 0;
      across = through(across, [box.left, box.right], style.overflowX, node.scrollLeft + hiddenLeft, node.scrollWidth);
      down = through(down, [box.top, box.bottom], style.overflowY, node.scrollTop, node.scrollHeight);
    }
    if (!wide(across) || !wide(down)) return false;
  }

  const { innerWidth, innerHeight, scrollX, scrollY } = view;
  if (position === 'fixed') return wide(overlap(across, [0, innerWidth])) && wide(overlap(down, [0, innerHeight]));
  const reach = Math.min(Math.max(documentElement.scrollWidth, innerWidth), innerWidth + PARKED_PX);
  const start = (view.getComputedStyle(body ?? documentElement).direction === 'rtl' ? innerWidth - reach : 0) - scrollX;
  const top = -scrollY - (body === view.document.scrollingElement ? 0 : (body?.scrollTop ?? 0));
  return wide(overlap(across, [start, start + reach])) && wide(overlap(down, [top, Number.POSITIVE_INFINITY]));
}
