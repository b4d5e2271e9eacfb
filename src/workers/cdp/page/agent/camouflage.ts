import { contains, parentOf, queryAll } from './tree.ts';

type Colour = [red: number, green: number, blue: number, alpha: number];

/** Colours this close cannot be told apart as text. */
const SAME_DISTANCE = 24;

/** Finds text that has the colour of what is behind it. It remembers what it measures, so it serves one look. */
export class Camouflage {
  readonly #colours = new Map<string, Colour | undefined>();
  readonly #backdrops = new Map<Element, Colour | undefined>();
  #painters?: { element: Element; box: DOMRect }[];

  hides(element: Element, style: CSSStyleDeclaration): boolean {
    if (element instanceof SVGElement) return false;
    const ink = this.#colour(style.webkitTextFillColor);
    const paper = this.#backdrop(element);
    const clear = ink && ink[3] < 0.05;
    const same = ink && paper && Math.hypot(ink[0] - paper[0], ink[1] - paper[1], ink[2] - paper[2]) < SAME_DISTANCE;
    if (!(clear || same) || style.textShadow !== 'none' || Number.parseFloat(style.webkitTextStrokeWidth) > 0)
      return false;
    for (let outer: Element | null = element; outer; outer = parentOf(outer)) {
      if (getComputedStyle(outer).backgroundClip === 'text') return false;
      if (!clear && ['::before', '::after'].some((part) => paints(outer && getComputedStyle(outer, part), true)))
        return false;
    }
    return clear || !this.#overPicture(element);
  }

  /** The plain colour behind an element, or `undefined` if it is a picture or a blend. */
  #backdrop(element: Element | null): Colour | undefined {
    if (!element)
      return /dark/.test(getComputedStyle(document.documentElement).colorScheme) ? undefined : [255, 255, 255, 1];
    if (this.#backdrops.has(element)) return this.#backdrops.get(element);
    const style = getComputedStyle(element);
    const own = style.backgroundImage === 'none' ? this.#colour(style.backgroundColor) : undefined;
    const backdrop = own?.[3] === 0 ? this.#backdrop(parentOf(element)) : own?.[3] === 1 ? own : undefined;
    this.#backdrops.set(element, backdrop);
    return backdrop;
  }

  /** White words on a white page are often laid over a photograph that is no ancestor of theirs. */
  #overPicture(element: Element): boolean {
    this.#painters ??= queryAll('*')
      .filter((other) => other.matches('img, video, canvas, svg, iframe') || paints(getComputedStyle(other), false))
      .map((other) => ({ element: other, box: other.getBoundingClientRect() }));
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const overlaps = (box: DOMRect) => box.left < right && box.right > left && box.top < bottom && box.bottom > top;
    return this.#painters.some(
      ({ element: other, box }) => overlaps(box) && !contains(other, element) && !contains(element, other),
    );
  }

  #colour(css: string): Colour | undefined {
    if (!this.#colours.has(css)) {
      const [red = 0, green = 0, blue = 0, alpha = 1] = css.match(/[\d.]+/g)?.map(Number) ?? [];
      this.#colours.set(css, css.startsWith('rgb') ? [red, green, blue, alpha] : undefined);
    }
    return this.#colours.get(css);
  }
}

function paints(style: CSSStyleDeclaration | null, pseudo: boolean): boolean {
  if (!style || (pseudo && style.content === 'none')) return false;
  return style.backgroundImage !== 'none' || style.backgroundColor !== 'rgba(0, 0, 0, 0)';
}
