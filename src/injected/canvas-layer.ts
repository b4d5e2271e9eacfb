import { type Area, overlap } from './area.ts';
import { contains, findWithin, pathOf, queryAll } from './tree.ts';

// An application that paints itself on a canvas lays transparent elements over it, which say what is painted where.
// Transparent text is also how a page hides instructions. So an element counts as seen only if it belongs to such a
// layer, lies over the canvas, and the canvas has something painted there.

const DESCRIBING = '[role], [aria-label], button, a[href], input, textarea, select';
/** The least room in which a letter can be painted legibly, in square pixels. */
const LETTER_AREA = 30;
/** Neighbouring pixels that differ by this much are an edge. A gradient has none. */
const EDGE = 40;
/** The canvas is compared at no more than this size. */
const MAX_SIDE = 1600;

/** Finds the canvases that transparent elements describe. It caches their pixels, so use it for one pass only. */
export class CanvasLayers {
  #canvases?: { canvas: HTMLCanvasElement; box: DOMRect }[];
  readonly #layers = new Map<Element, boolean>();
  readonly #pixels = new Map<HTMLCanvasElement, ImageData | undefined>();

  /** Whether a transparent element is part of a layer that describes a canvas. */
  isInLayer(element: Element): boolean {
    return this.#described(element).length > 0;
  }

  /** Whether the canvas under a part of a layer shows something there, with room for that many letters. */
  isPainted(element: Element, box: Area, letters = 0): boolean {
    return this.#described(element).some(({ canvas, box: whole }) => {
      const shared = overlap(box, whole);
      if (areaOf(shared) * 2 <= areaOf(box) || areaOf(shared) < letters * LETTER_AREA) return false;
      if (!this.#pixels.has(canvas)) this.#pixels.set(canvas, pixelsOf(canvas, whole));
      const pixels = this.#pixels.get(canvas);
      if (!pixels) return true;
      const scale = pixels.width / whole.width;
      const [x, y] = [(side: number) => (side - whole.left) * scale, (side: number) => (side - whole.top) * scale];
      return hasEdge(pixels, {
        left: x(shared.left),
        top: y(shared.top),
        right: x(shared.right),
        bottom: y(shared.bottom),
      });
    });
  }

  #described(element: Element) {
    this.#canvases ??= queryAll('canvas')
      .filter((each) => each instanceof HTMLCanvasElement)
      .filter((canvas) => canvas.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
      .map((canvas) => ({ canvas, box: canvas.getBoundingClientRect() }));
    if (this.#canvases.length === 0) return [];
    const path = pathOf(element);
    return this.#canvases.filter(({ canvas, box }) => {
      const layer = path.findLast((outer) => !contains(outer, canvas));
      if (!layer) return false;
      const takesInput = (inner: Element) => isDescribing(inner, box);
      if (!this.#layers.get(layer))
        this.#layers.set(layer, takesInput(layer) || findWithin(layer, takesInput).length > 0);
      return this.#layers.get(layer);
    });
  }
}

/** A closed menu that waits over a canvas lets clicks through, while the elements of a layer take them. */
function isDescribing(element: Element, canvas: Area): boolean {
  if (!element.matches(DESCRIBING)) return false;
  const box = element.getBoundingClientRect();
  const { pointerEvents, visibility } = getComputedStyle(element);
  return pointerEvents !== 'none' && visibility === 'visible' && areaOf(overlap(box, canvas)) * 2 > areaOf(box);
}

/** The canvas's picture, unless it cannot be read: WebGL clears its buffer, and another site's image locks a canvas. */
function pixelsOf(canvas: HTMLCanvasElement, { width, height }: DOMRect): ImageData | undefined {
  const scale = Math.min(1, MAX_SIDE / Math.max(width, height));
  const copy = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  const context = copy.getContext('2d', { willReadFrequently: true });
  try {
    context?.drawImage(canvas, 0, 0, copy.width, copy.height);
    const pixels = context?.getImageData(0, 0, copy.width, copy.height);
    return pixels?.data.some((value) => value > 0) ? pixels : undefined;
  } catch (error) {
    if (error instanceof DOMException && /^(Security|InvalidState)Error$/.test(error.name)) return undefined;
    throw error;
  }
}

function hasEdge({ data, width, height }: ImageData, { left, top, right, bottom }: Area): boolean {
  for (let y = Math.max(0, Math.floor(top)); y < Math.min(height, bottom); y++) {
    const end = (y * width + Math.min(width - 1, Math.ceil(right))) * 4;
    for (let at = (y * width + Math.max(0, Math.floor(left) - 1)) * 4; at < end; at++)
      if (Math.abs((data[at] ?? 0) - (data[at + 4] ?? 0)) > EDGE) return true;
  }
  return false;
}

function areaOf({ left, top, right, bottom }: Area): number {
  return Math.max(0, right - left) * Math.max(0, bottom - top);
}
