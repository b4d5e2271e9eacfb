import { type Area, encloses, overlap, shows, viewportOf } from './area.ts';
import { CanvasLayers } from './canvas-layer.ts';
import { isFacingAway, isFading, opacityOf } from './opacity.ts';
import { type Layer, TextContrast } from './text-contrast.ts';
import { adoptPrototype, childrenOf, isText, parentOf, unshadowed } from './tree.ts';

/** Where content can be seen: `reach` is the area that scrolling can reveal, and `view` what is on screen now. */
interface Clip {
  reach: Area;
  view: Area;
}

/** What is measured once and shared by all the elements of one pass over a document. */
interface Pass {
  page: Clip;
  contrast: TextContrast;
  canvases: CanvasLayers;
  /** An element whose opacity is being animated counts as opaque. */
  ignoreFades: boolean;
}

const NOWHERE: Area = { left: 0, top: 0, right: 0, bottom: 0 };
export const MIN_OPACITY = 0.05;
const MIN_FONT_PX = 4;
/** An element that is positioned this far to the right of the page is being hidden, not offered for scrolling. */
const OFF_PAGE_PX = 5000;
/** The children of these elements are fallback content, which Chrome does not render. */
const REPLACED = new Set(['canvas', 'video', 'audio']);

/** Sections that showed when they were scrolled to. Some pages hide them again as they leave the screen. */
export const revealedByScrolling = new WeakSet<Element>();

/** How much of an element a person can see. It is computed from its parent's, on the way down the tree. */
export interface Visibility extends Layer {
  tag: string;
  parent?: Visibility;
  pass: Pass;
  display: string;
  box: Area;
  /** The element has a layout box. If it has none, neither do its descendants. */
  drawn: boolean;
  /** The element's `content-visibility`, where that property applies. */
  content: string;
  /** The element's own box can be seen, after scrolling if need be. */
  visible: boolean;
  inView: boolean;
  /** The element's CSS `visibility` is `visible`. */
  painted: boolean;
  /** Caches whether text in the element's own style can be read. */
  legible?: boolean;
  /** Caches whether the element or an ancestor has `aria-disabled`. */
  ariaDisabled?: boolean;
  /** How many runs of text the snapshot has found directly in the element. */
  runs: number;
  /** The element has overflowing content that a person can scroll to. */
  scrolls: boolean;
  opacity: number;
  /** The element is transparent, but belongs to a layer that describes the canvas under it. */
  overCanvas: boolean;
  /** `flow` clips the element's in-flow descendants, and `absolute` those that are positioned absolutely. */
  flow: Clip;
  absolute: Clip;
}

/** This runs for every element of a page, and an object literal measured quicker here than a class. */
export function visibilityWithin(
  element: Element,
  parent?: Visibility,
  pass = parent?.pass ?? startPass(),
): Visibility {
  // The page may have moved the element here from another frame.
  const foreign = !(element instanceof Node);
  if (foreign) adoptPrototype(element);
  const style = getComputedStyle(element);
  const dom = foreign || element instanceof HTMLFormElement ? unshadowed(element) : element;
  const visibility: Visibility = {
    element,
    tag: dom.localName,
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
    ariaDisabled: undefined,
    runs: 0,
    scrolls: false,
    opacity: parent?.opacity ?? 1,
    overCanvas: parent?.overCanvas ?? false,
    flow: parent?.flow ?? pass.page,
    absolute: parent?.absolute ?? pass.page,
    pass,
  };
  if (visibility.display === 'contents' && parent) {
    const { box, drawn, visible, inView } = parent;
    const painted = drawn && style.visibility === 'visible';
    return Object.assign(visibility, { box, drawn, visible, inView, painted });
  }
  const box = visibility.display !== 'none' && parent?.drawn !== false && boxOf(dom, parent);
  if (box) place(visibility, dom, box);
  return visibility;
}

/** Computes the visibility of an element and all its ancestors. In a walk, `visibilityWithin` is cheaper. */
export function visibilityOf(element: Element, pass = startPass()): Visibility {
  const parent = parentOf(element);
  return visibilityWithin(element, parent ? visibilityOf(parent, pass) : undefined, pass);
}

export function isVisible(element: Element): boolean {
  return visibilityOf(element).visible;
}

/** Whether an element has a place in the layout, but a style keeps it from showing there. */
export function isTransparent({ drawn, opacity, painted }: Visibility): boolean {
  return drawn && (opacity < MIN_OPACITY || !painted);
}

/** Begins a pass over this frame's document, or over that of a same-origin frame. It is valid until the page runs. */
export function startPass(frame: Window = window, ignoreFades = false): Pass {
  return { page: wholePage(frame), contrast: new TextContrast(), canvases: new CanvasLayers(), ignoreFades };
}

/** The element's box, if it is rendered. A box with an area proves that, unless the parent skips its content. */
function boxOf(element: Element, parent: Visibility | undefined): Area | undefined {
  const uncertain = !parent || maySkipContent(parent);
  if (uncertain && !element.checkVisibility()) return undefined;
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const rendered = uncertain || (right > left && bottom > top) || element.checkVisibility();
  return rendered ? { left, top, right, bottom } : undefined;
}

function maySkipContent({ content, tag, element, display, parent }: Visibility): boolean {
  if (display === 'contents' && parent && maySkipContent(parent)) return true;
  return content !== 'visible' || tag === 'details' || REPLACED.has(tag) || element instanceof SVGElement;
}

/** Fills in where a rendered element can be seen, and how it clips its descendants. */
function place(visibility: Visibility, element: Element, box: Area): void {
  const { tag, parent, style, pass, flow: outerFlow, absolute } = visibility;
  const { position } = style;
  const inline = visibility.display === 'inline';
  const outOfFlow = position === 'absolute' || position === 'fixed';
  const fixedToWindow = position === 'fixed' && !(element instanceof HTMLElement && element.offsetParent);
  const topLayer = position !== 'static' && position !== 'relative' && element.matches(':modal, :popover-open');
  let frame = outOfFlow ? absolute : outerFlow;
  if (fixedToWindow) frame = { reach: pass.page.view, view: pass.page.view };
  else if (topLayer) frame = pass.page;
  const placedOnPage = position === 'absolute' && frame === pass.page;
  const offPage = placedOnPage && box.left > Math.max(pass.page.view.right, parent?.box.right ?? 0) + OFF_PAGE_PX;
  const tinyFrame = tag === 'iframe' && Math.min(element.clientWidth, element.clientHeight) < MIN_FONT_PX;
  let ownOpacity = opacityOf(style, position, pass.ignoreFades && isFading(element, style));
  if (ownOpacity < MIN_OPACITY) {
    const isLayer = style.clip === 'auto' && style.clipPath === 'none' && pass.canvases.isInLayer(visibility.element);
    visibility.overCanvas ||= isLayer;
    if (isLayer || revealedByScrolling.has(visibility.element)) ownOpacity = 1;
  }
  const concealed = offPage || tinyFrame || isFacingAway(visibility.element, style);
  const opacity = concealed ? 0 : (topLayer ? 1 : visibility.opacity) * ownOpacity;

  // An empty box can show content only by overflowing, which paint containment prevents.
  const contained =
    (box.bottom - box.top <= 1 || box.right - box.left <= 1) && /paint|strict|content/.test(style.contain);
  const overflow = inline ? 'visible' : style.overflow;
  const clips = overflow !== 'visible' && !overflowsToPage(visibility.element);
  let flow = clips ? clippedBy(element, style, box, frame) : frame;
  if (contained) flow = { reach: NOWHERE, view: NOWHERE };
  if (!inline) visibility.content = style.contentVisibility;
  // With `content-visibility: auto`, content is laid out only near the screen, and may lie past the page's present end.
  if (visibility.content === 'auto' && box.top > frame.view.bottom && box.top <= frame.reach.bottom)
    flow = { ...frame, reach: { ...frame.reach, bottom: Infinity } };

  visibility.box = box;
  visibility.drawn = true;
  visibility.painted = style.visibility === 'visible';
  visibility.visible = opacity >= MIN_OPACITY && visibility.painted && shows(box, frame.reach);
  if (visibility.overCanvas) visibility.visible &&= pass.canvases.isPainted(visibility.element, box);
  visibility.inView = shows(box, frame.view);
  visibility.scrolls =
    clips &&
    /auto|scroll/.test(overflow) &&
    (element.scrollHeight > element.clientHeight + 4 || element.scrollWidth > element.clientWidth + 4);
  visibility.opacity = opacity;
  visibility.flow = flow;
  if (position !== 'static' || (clips && style.transform !== 'none')) visibility.absolute = flow;
}

/** Whether all the text in an element with no child elements is readable, judged without measuring the text. */
export function isAllTextReadable(visibility: Visibility): boolean {
  const { style, box, flow, visible } = visibility;
  const unclipped = visible && encloses(flow.reach, box) && box.bottom - box.top >= MIN_FONT_PX;
  return unclipped && showsText(visibility) && style.textIndent === '0px';
}

/** Whether a person can read a text node that is a direct child of the element. */
export function readable(visibility: Visibility, text: Text): boolean {
  const { element, style, flow } = visibility;
  if (!showsText(visibility)) return false;
  if (element.childElementCount === 0 && !element.shadowRoot && isAllTextReadable(visibility)) return true;
  const area = boxOfText(text);
  if (shows(area, flow.reach) && (area.bottom - area.top >= MIN_FONT_PX || area.right - area.left >= 50)) return true;
  return area.right === area.left && flow.reach.bottom === Infinity && style.contentVisibility === 'auto';
}

function showsText(visibility: Visibility): boolean {
  visibility.legible ??= visibility.drawn && !skipsText(visibility) && legible(visibility, visibility.style);
  return visibility.legible;
}

function skipsText({ element, tag, content, display, parent }: Visibility): boolean {
  // The text of a `display: contents` element is rendered, or skipped, by its parent.
  if (REPLACED.has(tag) || (display === 'contents' && tag !== 'summary' && parent && skipsText(parent))) return true;
  return tag === 'details' ? !element.hasAttribute('open') : content === 'hidden';
}

/** Whether text in this style can be read. The style is the element's own, or that of its `::before` or `::after`. */
export function legible(visibility: Visibility, style: CSSStyleDeclaration): boolean {
  const { element, opacity, pass, painted, style: own } = visibility;
  const shown = style === own ? opacity : opacity * opacityOf(style, style.position);
  if (shown < MIN_OPACITY || !(style === own ? painted : style.visibility === 'visible')) return false;
  if (Number.parseFloat(style.fontSize) < MIN_FONT_PX && !(element instanceof SVGElement)) return false;
  if (!(visibility.overCanvas || pass.contrast.hides(visibility, style))) return true;
  const letters = childrenOf(element).reduce((sum, child) => sum + (isText(child) ? child.data.trim().length : 0), 0);
  return pass.canvases.isPainted(element, visibility.box, letters);
}

let range: Range | undefined;

export function boxOfText(text: Text | Element): Area {
  range ??= new Range();
  range.selectNodeContents(text);
  const { left, top, right, bottom } = range.getBoundingClientRect();
  return { left, top, right, bottom };
}

function wholePage(frame: Window): Clip {
  const { document, innerWidth, innerHeight, scrollX, scrollY } = frame;
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const rightToLeft = getComputedStyle(document.body ?? document.documentElement).direction === 'rtl';
  const left = rightToLeft ? innerWidth - scrollWidth - scrollX - 20 : -scrollX;
  const [right, bottom] = [Math.max(innerWidth, left + scrollWidth), Math.max(innerHeight, scrollHeight - scrollY)];
  return { view: viewportOf(frame), reach: { left, top: -scrollY, right, bottom } };
}

/** Whether an element's `overflow` applies to the window: the root's does, and the body's if the root sets none. */
export function overflowsToPage(element: Element): boolean {
  const { body, documentElement: root } = element.ownerDocument;
  return element === root || (element === body && getComputedStyle(root).overflow === 'visible');
}

function clippedBy(element: Element, { overflowX, overflowY }: CSSStyleDeclaration, box: Area, frame: Clip): Clip {
  const window = {
    left: overflowX === 'visible' ? -Infinity : box.left,
    top: overflowY === 'visible' ? -Infinity : box.top,
    right: overflowX === 'visible' ? Infinity : box.right,
    bottom: overflowY === 'visible' ? Infinity : box.bottom,
  };
  const reach = overlap(window, frame.reach);
  if (!shows(reach, reach)) return { reach: NOWHERE, view: NOWHERE };
  const { scrollLeft, scrollTop, scrollWidth, scrollHeight } = element;
  // Scrolling may start from either end, so the reach extends both ways by the size of the hidden content.
  if (/auto|scroll/.test(overflowX)) {
    reach.left = box.left - (scrollWidth - element.clientWidth);
    reach.right = box.left - Math.min(0, scrollLeft) + scrollWidth;
  }
  if (/auto|scroll/.test(overflowY)) {
    reach.top = box.top - (scrollHeight - element.clientHeight);
    reach.bottom = box.top - Math.min(0, scrollTop) + scrollHeight;
  }
  return { reach, view: overlap(window, frame.view) };
}
