import { opacityOf, turnedAway } from './opacity.ts';
import { type Colour, TextContrast } from './text-contrast.ts';
import { naturalise, parentOf } from './tree.ts';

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
export interface Visibility {
  element: Element;
  tag: string;
  parent?: Visibility;
  style: CSSStyleDeclaration;
  display: string;
  box: Area;
  /** Has a layout. If not, nothing under it has one either. */
  drawn: boolean;
  /** Its `content-visibility`, where that has a say. */
  content: string;
  /** Its own box can be seen, if need be after scrolling. */
  visible: boolean;
  inView: boolean;
  /** Its `visibility` lets it be painted. */
  painted: boolean;
  /** Whether words in its own style can be made out, once that has been asked. */
  legible?: boolean;
  /** The colour behind its content, once that has been asked. `null` is not known. */
  backdrop?: Colour | null;
  /** It or an ancestor has `aria-disabled`, once that has been asked. */
  switchedOff?: boolean;
  /** How many runs of text lie directly in it. */
  runs: number;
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
  camouflage: TextContrast;
}

const NOWHERE: Area = { left: 0, top: 0, right: 0, bottom: 0 };
const MIN_OPACITY = 0.05;
const MIN_FONT_PX = 4;
/** What is put this far to the right of everything is not meant to be scrolled to. */
const BANISHED_PX = 5000;
/** What lies inside these is drawn only by a browser that cannot show them. */
const REPLACED = new Set(['canvas', 'video', 'audio']);

/** An element's sight from scratch. On the way down a tree, `sightWithin` is cheaper. */
export function visibilityOf(element: Element): Visibility {
  const parent = parentOf(element);
  return visibilityWithin(parent ? visibilityOf(parent) : undefined, element);
}

export function visibilityWithin(parent: Visibility | undefined, element: Element): Visibility {
  const look = parent?.look ?? { page: wholePage(), camouflage: new TextContrast() };
  // The page may have moved it here from another frame.
  if (!(element instanceof Node)) naturalise(element);
  const style = getComputedStyle(element);
  // Every sight has all the fields, in one order: the walk is much faster over objects of a single shape.
  const sight: Visibility = {
    element,
    tag: element.localName,
    parent,
    style,
    display: style.display,
    box: NOWHERE,
    drawn: false,
    content: 'visible',
    visible: false,
    inView: false,
    painted: false,
    legible: undefined,
    backdrop: undefined,
    switchedOff: undefined,
    runs: 0,
    scrolls: false,
    opacity: parent?.opacity ?? 1,
    flow: parent?.flow ?? look.page,
    absolute: parent?.absolute ?? look.page,
    look,
  };
  if (sight.display === 'contents' && parent) {
    const { box, drawn, visible, inView } = parent;
    return Object.assign(sight, {
      box,
      drawn,
      visible,
      inView,
      painted: drawn && style.visibility === 'visible',
    });
  }
  const box = sight.display !== 'none' && parent?.drawn !== false && boxOf(sight);
  if (box) place(sight, box);
  return sight;
}

/** Nothing, if it has no layout. A box with some room proves that it has, unless its parent may be holding it back. */
function boxOf({ element, parent }: Visibility): Area | undefined {
  const doubted = !parent || mayHoldBack(parent);
  if (doubted && !element.checkVisibility()) return undefined;
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return doubted || (right > left && bottom > top) || element.checkVisibility()
    ? { left, top, right, bottom }
    : undefined;
}

function mayHoldBack({ content, tag, element, display, parent }: Visibility): boolean {
  if (display === 'contents' && parent && mayHoldBack(parent)) return true;
  return content !== 'visible' || tag === 'details' || REPLACED.has(tag) || element instanceof SVGElement;
}

/** Works out where an element that is drawn can be seen, and where its content can. */
function place(sight: Visibility, box: Area): void {
  const { element, tag, parent, style, look, flow: outerFlow, absolute } = sight;
  const { position } = style;
  const inline = sight.display === 'inline';
  const lifted = position === 'absolute' || position === 'fixed';
  const pinned = position === 'fixed' && !(element instanceof HTMLElement && element.offsetParent);
  const onTop = position !== 'static' && position !== 'relative' && element.matches(':modal, :popover-open');
  let frame = lifted ? absolute : outerFlow;
  if (pinned) frame = { reach: look.page.view, view: look.page.view };
  else if (onTop) frame = look.page;
  const banished =
    position === 'absolute' &&
    frame === look.page &&
    box.left > Math.max(innerWidth, parent?.box.right ?? 0) + BANISHED_PX;
  const speck = tag === 'iframe' && Math.min(element.clientWidth, element.clientHeight) < MIN_FONT_PX;
  const opacity =
    banished || speck || turnedAway(element, style) ? 0 : (onTop ? 1 : sight.opacity) * opacityOf(style, position);

  // A box with no room can show its content only by overflowing.
  const contained =
    (box.bottom - box.top <= 1 || box.right - box.left <= 1) && /paint|strict|content/.test(style.contain);
  const overflow = inline ? 'visible' : style.overflow;
  const clips = overflow !== 'visible' && element !== document.documentElement && !overflowsToPage(element);
  let flow = clips ? clippedBy(element, style, box, frame) : frame;
  if (contained) flow = { reach: NOWHERE, view: NOWHERE };
  if (!inline) sight.content = style.contentVisibility;
  // Content that is laid out only when it nears the screen has no room yet, and may lie past the page's end.
  if (sight.content === 'auto' && box.top > frame.view.bottom && box.top <= frame.reach.bottom)
    flow = { ...frame, reach: { ...frame.reach, bottom: Infinity } };

  sight.box = box;
  sight.drawn = true;
  sight.painted = style.visibility === 'visible';
  sight.visible = opacity >= MIN_OPACITY && sight.painted && shows(box, frame.reach);
  sight.inView = shows(box, frame.view);
  sight.scrolls =
    clips &&
    /auto|scroll/.test(overflow) &&
    (element.scrollHeight > element.clientHeight + 4 || element.scrollWidth > element.clientWidth + 4);
  sight.opacity = opacity;
  sight.flow = flow;
  if (position !== 'static' || (clips && style.transform !== 'none')) sight.absolute = flow;
}

/** Whether a person can read all the text of an element that holds nothing else, with no need to measure it. */
export function plainlyReadable(sight: Visibility): boolean {
  const { style, box, flow, visible } = sight;
  const roomy = visible && encloses(flow.reach, box) && box.bottom - box.top >= MIN_FONT_PX;
  return roomy && showsWords(sight) && style.textIndent === '0px';
}

/** Whether a person can read a text node that lies directly in the sighted element. */
export function readable(sight: Visibility, text: Text): boolean {
  const { element, style, flow } = sight;
  if (!showsWords(sight)) return false;
  if (element.childElementCount === 0 && !element.shadowRoot && plainlyReadable(sight)) return true;
  const area = boxOfText(text);
  if (shows(area, flow.reach) && (area.bottom - area.top >= MIN_FONT_PX || area.right - area.left >= 50)) return true;
  return area.right === area.left && flow.reach.bottom === Infinity && style.contentVisibility === 'auto';
}

function showsWords(sight: Visibility): boolean {
  sight.legible ??= sight.drawn && !holdsWordsBack(sight) && legible(sight, sight.style);
  return sight.legible;
}

function holdsWordsBack({ element, tag, content, display, parent }: Visibility): boolean {
  // The words of an element that has no box are its parent's to show.
  if (REPLACED.has(tag) || (display === 'contents' && tag !== 'summary' && parent && holdsWordsBack(parent)))
    return true;
  return tag === 'details' ? !element.hasAttribute('open') : content === 'hidden';
}

/** Whether words in this style, the element's own or that of its `::before` or `::after`, can be made out. */
export function legible(sight: Visibility, style: CSSStyleDeclaration): boolean {
  const { element, opacity, look, painted, style: own } = sight;
  const shown = style === own ? opacity : opacity * opacityOf(style, style.position);
  if (shown < MIN_OPACITY || !(style === own ? painted : style.visibility === 'visible')) return false;
  if (Number.parseFloat(style.fontSize) < MIN_FONT_PX && !(element instanceof SVGElement)) return false;
  return !look.camouflage.hides(sight, style);
}

let range: Range | undefined;

export function boxOfText(text: Text | Element): Area {
  range ??= new Range();
  range.selectNodeContents(text);
  const { left, top, right, bottom } = range.getBoundingClientRect();
  return { left, top, right, bottom };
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
export function overflowsToPage(element: Element): boolean {
  return element === document.body && getComputedStyle(document.documentElement).overflow === 'visible';
}

function clippedBy(element: Element, { overflowX, overflowY }: CSSStyleDeclaration, box: Area, frame: Frame): Frame {
  const window = {
    left: overflowX === 'visible' ? -Infinity : box.left,
    top: overflowY === 'visible' ? -Infinity : box.top,
    right: overflowX === 'visible' ? Infinity : box.right,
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
