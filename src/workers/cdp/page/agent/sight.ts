import { Camouflage } from './camouflage.ts';
import { opacityOf, turnedAway } from './masks.ts';
import { parentOf } from './tree.ts';

interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Where content can be seen by scrolling, and where it can be seen as things stand. */
interface Frame {
  reach: Area;
  view: Area;
}

/** How much of an element a person can see. Each is worked out from its parent's, on the way down the tree. */
export interface Sight {
  element: Element;
  parent?: Sight;
  style: CSSStyleDeclaration;
  display: string;
  box: Area;
  /** Has a layout. If not, nothing under it has one either. */
  drawn: boolean;
  /** Its own box can be seen, if need be after scrolling. */
  visible: boolean;
  inView: boolean;
  /** Its `visibility` lets it be painted. */
  painted: boolean;
  /** Whether words in its own style can be made out, once that has been asked. */
  legible?: boolean;
  /** Has more content than it shows, which a person can scroll to. */
  scrolls: boolean;
  opacity: number;
  /** Where its content can show: the ordinary kind, and that which is positioned absolutely. */
  flow: Frame;
  absolute: Frame;
  look: Look;
}

interface Look {
  page: Frame;
  camouflage: Camouflage;
}

const NOWHERE: Area = { left: 0, top: 0, right: 0, bottom: 0 };
const MIN_OPACITY = 0.05;
const MIN_FONT_PX = 4;
/** What is put this far to the right of everything is not meant to be scrolled to. */
const BANISHED_PX = 5000;
/** What lies inside these is drawn only by a browser that cannot show them. */
const REPLACED = new Set(['canvas', 'video', 'audio']);

/** An element's sight from scratch. On the way down a tree, `sightWithin` is cheaper. */
export function sightOf(element: Element): Sight {
  const parent = parentOf(element);
  return sightWithin(parent ? sightOf(parent) : undefined, element);
}

export function sightWithin(parent: Sight | undefined, element: Element): Sight {
  const look = parent?.look ?? { page: wholePage(), camouflage: new Camouflage() };
  const style = getComputedStyle(element);
  const { display } = style;
  const { opacity: outerOpacity = 1, flow: outerFlow = look.page, absolute = look.page } = parent ?? {};
  const contents = display === 'contents' && parent;
  if (contents || display === 'none' || parent?.drawn === false || !element.checkVisibility()) {
    const { box = NOWHERE, drawn = false, visible = false, inView = false } = contents || {};
    const painted = drawn && style.visibility === 'visible';
    const [scrolls, opacity, flow, legible] = [false, outerOpacity, outerFlow, undefined];
    return {
      element,
      parent,
      style,
      display,
      box,
      drawn,
      visible,
      inView,
      painted,
      legible,
      scrolls,
      opacity,
      flow,
      absolute,
      look,
    };
  }

  const { position } = style;
  const box = element.getBoundingClientRect();
  const inline = display === 'inline';
  const painted = style.visibility === 'visible';
  const pinned = position === 'fixed' && !(element instanceof HTMLElement && element.offsetParent);
  const onTop = position !== 'static' && position !== 'relative' && element.matches(':modal, :popover-open');
  let frame = position === 'absolute' || position === 'fixed' ? absolute : outerFlow;
  if (pinned) frame = { reach: look.page.view, view: look.page.view };
  else if (onTop) frame = look.page;
  const banished =
    position === 'absolute' &&
    frame === look.page &&
    box.left > Math.max(innerWidth, parent?.box.right ?? 0) + BANISHED_PX;
  const speck = element.localName === 'iframe' && Math.min(element.clientWidth, element.clientHeight) < MIN_FONT_PX;
  const opacity =
    banished || speck || turnedAway(element, style) ? 0 : (onTop ? 1 : outerOpacity) * opacityOf(style, position);

  // A box with no room can show its content only by overflowing.
  const contained =
    (box.bottom - box.top <= 1 || box.right - box.left <= 1) && /paint|strict|content/.test(style.contain);
  const overflow = inline ? 'visible' : style.overflow;
  const clips = overflow !== 'visible' && element !== document.documentElement && !overflowsToPage(element);
  let flow = clips ? clippedBy(element, style, box, frame) : frame;
  if (contained) flow = { reach: NOWHERE, view: NOWHERE };
  // Content that is laid out only when it nears the screen has no room yet, and may lie past the page's end.
  if (!inline && box.top > frame.view.bottom && box.top <= frame.reach.bottom && style.contentVisibility === 'auto') {
    flow = { ...frame, reach: { ...frame.reach, bottom: Infinity } };
  }
  return {
    element,
    parent,
    style,
    display,
    box,
    drawn: true,
    visible: opacity >= MIN_OPACITY && painted && shows(box, frame.reach),
    inView: shows(box, frame.view),
    painted,
    legible: undefined,
    scrolls:
      clips &&
      /auto|scroll/.test(overflow) &&
      (element.scrollHeight > element.clientHeight + 4 || element.scrollWidth > element.clientWidth + 4),
    opacity,
    flow,
    absolute: position !== 'static' || (clips && style.transform !== 'none') ? flow : absolute,
    look,
  };
}

/** Whether a person can read a text node that lies directly in the sighted element. */
export function readable(sight: Sight, text: Text): boolean {
  const { element, style, box, flow, drawn } = sight;
  if (!drawn) return false;
  sight.legible ??= !REPLACED.has(element.localName) && !holdsContentBack(sight) && legible(sight, style);
  if (!sight.legible) return false;
  const plainlyPlaced =
    sight.visible && encloses(flow.reach, box) && element.childElementCount === 0 && style.textIndent === '0px';
  if (!(plainlyPlaced && !sight.element.shadowRoot && box.bottom - box.top >= MIN_FONT_PX)) {
    const area = boxOfText(text);
    if (!shows(area, flow.reach) || (area.bottom - area.top < MIN_FONT_PX && area.right - area.left < 50))
      return area.width === 0 && style.contentVisibility === 'auto' && flow.reach.bottom === Infinity;
  }
  return true;
}

function holdsContentBack({ element, style, display }: Sight): boolean {
  return element instanceof HTMLDetailsElement
    ? !element.open
    : display !== 'inline' && style.contentVisibility === 'hidden';
}

/** Whether words in this style, the element's own or that of its `::before` or `::after`, can be made out. */
export function legible(sight: Sight, style: CSSStyleDeclaration): boolean {
  const { element, opacity, look, painted, style: own } = sight;
  const shown = style === own ? opacity : opacity * opacityOf(style, style.position);
  if (shown < MIN_OPACITY || !(style === own ? painted : style.visibility === 'visible')) return false;
  if (Number.parseFloat(style.fontSize) < MIN_FONT_PX && !(element instanceof SVGElement)) return false;
  return !look.camouflage.hides(sight, style);
}

let range: Range | undefined;

export function boxOfText(text: Text): DOMRect {
  range ??= new Range();
  range.selectNodeContents(text);
  return range.getBoundingClientRect();
}

/** More than the one pixel that is left to text meant only for screen readers. */
export function shows(box: Area, area: Area): boolean {
  return (
    Math.min(box.bottom, area.bottom) - Math.max(box.top, area.top) > 1 &&
    Math.min(box.right, area.right) - Math.max(box.left, area.left) > 1
  );
}

function wholePage(): Frame {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const rightToLeft = getComputedStyle(document.body ?? document.documentElement).direction === 'rtl';
  const left = rightToLeft ? innerWidth - scrollWidth - scrollX - 20 : -scrollX;
  return {
    view,
    reach: {
      left,
      top: -scrollY,
      right: Math.max(innerWidth, left + scrollWidth),
      bottom: Math.max(innerHeight, scrollHeight - scrollY),
    },
  };
}

/** The body's overflow belongs to the window, unless the root has its own. */
function overflowsToPage(element: Element): boolean {
  return element === document.body && getComputedStyle(document.documentElement).overflow === 'visible';
}

function clippedBy(element: Element, { overflowX, overflowY }: CSSStyleDeclaration, box: Area, frame: Frame): Frame {
  const window = {
    left: overflowX === 'visible' ? -Infinity : box.left,
    right: overflowX === 'visible' ? Infinity : box.right,
    top: overflowY === 'visible' ? -Infinity : box.top,
    bottom: overflowY === 'visible' ? Infinity : box.bottom,
  };
  const reach = overlap(window, frame.reach);
  if (!shows(reach, reach)) return { reach: NOWHERE, view: NOWHERE };
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight } = element;
  // A scroll may start from either end, so its reach is allowed both ways only as far as there is content.
  if (/auto|scroll/.test(overflowX))
    [reach.left, reach.right] = [
      box.left - (scrollWidth - element.clientWidth),
      box.left - Math.min(0, scrollLeft) + scrollWidth,
    ];
  if (/auto|scroll/.test(overflowY))
    [reach.top, reach.bottom] = [
      box.top - (scrollHeight - element.clientHeight),
      box.top - Math.min(0, scrollTop) + scrollHeight,
    ];
  return { reach, view: overlap(window, frame.view) };
}

function overlap(a: Area, b: Area): Area {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

function encloses(outer: Area, inner: Area): boolean {
  return (
    inner.left >= outer.left - 1 &&
    inner.top >= outer.top - 1 &&
    inner.right <= outer.right + 1 &&
    inner.bottom <= outer.bottom + 1
  );
}
