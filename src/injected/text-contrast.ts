import { contains, pathOf, queryAll } from './tree.ts';

export type Colour = [red: number, green: number, blue: number, alpha: number];

/** The part of an element's `Visibility` that its colours are worked out from. */
export interface Layer {
  element: Element;
  style: CSSStyleDeclaration;
  parent?: Layer;
  /** Caches the colour behind the element's content. It is `null` if that cannot be worked out. */
  backdrop?: Colour | null;
}

/** Text cannot be read on a background whose colour is closer than this, as a distance in RGB. */
const SAME_DISTANCE = 24;
const CLEAR = 'rgba(0, 0, 0, 0)';
const NO_COLOUR: Colour = [0, 0, 0, 0];

/** The colour behind this document. A child frame cannot see it, so the worker passes it in from the parent. */
let behindDocument: Colour | undefined = window === top ? [255, 255, 255, 1] : undefined;

export function noteColourBehind(colour?: Colour): void {
  behindDocument = colour;
}

/** Detects text that has the colour of its background. It caches what it measures, so use it for one pass only. */
export class TextContrast {
  readonly #colours = new Map<string, Colour | undefined>();
  #painters?: { element: Element; box: DOMRect }[];

  hides(layer: Layer, style: CSSStyleDeclaration): boolean {
    const { element } = layer;
    if (element instanceof SVGElement) {
      if (style.stroke !== 'none') return false;
      return style.fill === 'none' || (this.#colour(style.fill)?.[3] ?? 1) * Number(style.fillOpacity) < 0.05;
    }
    const foreground = this.#colour(style.webkitTextFillColor);
    const background = this.#backdrop(layer);
    const clear = foreground && foreground[3] < 0.05;
    const same =
      foreground && background && distance(over(foreground, background) ?? background, background) < SAME_DISTANCE;
    if (!(clear || same) || style.textShadow !== 'none' || Number.parseFloat(style.webkitTextStrokeWidth) > 0)
      return false;
    if (!clear && this.#hasBackgroundImage(layer)) return false;
    const path = pathOf(element);
    if (path.some((outer) => getComputedStyle(outer).backgroundClip === 'text')) return false;
    return clear || !(path.some(hasPaintedPseudo) || this.#overPicture(element));
  }

  /** The colour that shows through a frame with a transparent background, or `undefined` if that is unknown. */
  behindFrame(owner: Layer): Colour | undefined {
    return this.#hasBackgroundImage(owner) ? undefined : this.#backdrop(owner);
  }

  /** The colour behind an element, ignoring images, or `undefined` if that is unknown. */
  #backdrop(layer: Layer | undefined): Colour | undefined {
    if (!layer) return canvasColour();
    if (layer.backdrop === undefined) {
      const own = this.#colour(layer.style.backgroundColor);
      layer.backdrop = (own && own[3] < 1 ? over(own, this.#backdrop(layer.parent)) : own) ?? null;
    }
    return layer.backdrop ?? undefined;
  }

  #hasBackgroundImage({ style, parent }: Layer): boolean {
    if (style.backgroundImage !== 'none') return true;
    return !!parent && this.#colour(style.backgroundColor)?.[3] !== 1 && this.#hasBackgroundImage(parent);
  }

  /** White text on a white page is often laid over a photograph that is not one of its ancestors. */
  #overPicture(element: Element): boolean {
    this.#painters ??= queryAll('*')
      .filter((other) => other.matches('img, video, canvas, svg, iframe') || paints(getComputedStyle(other)))
      .map((other) => ({ element: other, box: other.getBoundingClientRect() }));
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const overlaps = (box: DOMRect) => box.left < right && box.right > left && box.top < bottom && box.bottom > top;
    return this.#painters.some(
      ({ element: other, box }) => overlaps(box) && !contains(other, element) && !contains(element, other),
    );
  }

  #colour(css: string): Colour | undefined {
    if (css === CLEAR) return NO_COLOUR;
    if (!this.#colours.has(css)) this.#colours.set(css, parseColour(css));
    return this.#colours.get(css);
  }
}

function canvasColour(): Colour | undefined {
  // The meta tag can make the canvas dark without changing the root's computed `color-scheme`.
  const tagged = document.head?.querySelector('meta[name=color-scheme i][content*=dark i]');
  return tagged || /dark/.test(getComputedStyle(document.documentElement).colorScheme) ? undefined : behindDocument;
}

export function parseColour(css: string): Colour | undefined {
  if (css.startsWith('rgb')) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = css.match(/[\d.]+/g)?.map(Number) ?? [];
    return [red, green, blue, alpha];
  }
  // A computed colour keeps the space in which it was written, such as oklch. Only painting converts it to RGB.
  const canvas = CSS.supports('color', css) && new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!canvas) return undefined;
  canvas.fillStyle = css;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

function over(top: Colour, under: Colour | undefined): Colour | undefined {
  if (!under || top[3] === 0) return under;
  if (top[3] === 1) return top;
  const mix = (part: 0 | 1 | 2) => top[part] * top[3] + under[part] * (1 - top[3]);
  return [mix(0), mix(1), mix(2), 1];
}

function distance(a: Colour, b: Colour): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
}

function hasPaintedPseudo(element: Element): boolean {
  const styles = [getComputedStyle(element, '::before'), getComputedStyle(element, '::after')];
  return styles.some((style) => style.content !== 'none' && paints(style));
}

function paints(style: CSSStyleDeclaration): boolean {
  return style.backgroundImage !== 'none' || style.backgroundColor !== CLEAR;
}
