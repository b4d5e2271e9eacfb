import { quote } from '../../core/text.ts';
import { shows } from '../area.ts';
import { hueOf } from '../colour-name.ts';
import { hasWords, withoutGlyphs } from '../text.ts';
import { iconWords } from '../tooltips.ts';
import { holdsOnlyText } from '../tree.ts';
import type { Visibility } from '../visibility.ts';
import { isHint, SnapshotNode } from './snapshot-node.ts';

const MIN_ICON_PX = 4;
const MAX_ICON_PX = 48;
const MAX_HINT = 60;
/** An id with a long number or with punctuation in it was made by a framework, and says nothing. */
const CHOSEN_ID = /^(?!.*\d{3})[a-z][\w-]{2,}$/i;

/** Whether an element shows a picture, or is only a spot of colour. `undefined` means that it is no icon. */
export function iconKindOf(visibility: Visibility): SnapshotNode['icon'] {
  const { element, tag, visible, box, style } = visibility;
  if (!visible) return undefined;
  const [width, height] = [box.right - box.left, box.bottom - box.top];
  // An element that is visible although its box is empty draws a pseudo-element.
  if ((width < MIN_ICON_PX || height < MIN_ICON_PX) && shows(box, box)) return undefined;
  if (tag === 'img' || tag === 'svg' || tag === 'video') return 'picture';
  if (width > MAX_ICON_PX || height > MAX_ICON_PX || element instanceof SVGElement) return undefined;
  if (!holdsOnlyText(element)) return undefined;
  const text = element.textContent.trim();
  if (text) return withoutGlyphs(text) ? undefined : 'picture';
  const styles = [style, ...drawnPseudoStyles(element)];
  if (styles.some((each) => imageOf(each) || /\p{Co}/u.test(each.content))) return 'picture';
  return styles.some(({ backgroundColor }) => hueOf(backgroundColor)) ? 'colour' : undefined;
}

/**
 * The content of an element that may be an icon. One that shows no text becomes an `img`, with its words if the page
 * gives any, and otherwise with hints. `explained` says that it has a tooltip, which makes even a bar or a shape count.
 */
export function withIcon(visibility: Visibility, content: SnapshotNode[], explained: boolean): SnapshotNode[] {
  const { element, visible, inView } = visibility;
  if (!visible) return content;
  if (content.length > 0) {
    if (!explained || content.some((node) => (node.role === 'text' ? hasWords(node.name) : !isHint(node))))
      return content;
    // The tooltip says more than hints do, and goes on the number or the symbol beside them.
    const texts = content.filter((node) => !isHint(node));
    if (texts.length > 0) return texts;
  }
  const kind = explained ? 'picture' : iconKindOf(visibility);
  if (!kind) return content;
  const name = explained ? iconWords(element) : '';
  const hints = explained ? '' : hintsOf(visibility, kind);
  // With no hint at all, only a large image is worth a line. A large `svg` may well be empty.
  if (!explained && !hints && (isSmall(visibility) || visibility.tag === 'svg')) return content;
  const decorative =
    !explained && element.matches(isSmall(visibility) ? '[alt=""], [aria-hidden=true]' : '[aria-hidden=true]');
  const icon = new SnapshotNode(element, 'img', name, hints, inView);
  return [icon.set({ icon: kind, guessed: decorative, slot: ++visibility.runs })];
}

/** The states that tell a control with no name from its neighbours. `content` may hold its icon. */
export function hintsForControl(visibility: Visibility, content: SnapshotNode[]): string {
  const { element, tag } = visibility;
  const own = () => [state('icon', fileOf(visibility)), colourState(visibility, 'colour')].join(' ').trim();
  const picture = content.find(isHint)?.states ?? own();
  const id = picture.includes('id=') ? '' : idState(element);
  const isTold = picture.includes('icon=') && (tag === 'a' || id !== '');
  const classes = isTold ? '' : state('class', element.getAttribute('class'));
  return [classes, id, picture].filter(Boolean).join(' ');
}

/**
 * Shows the pictures that tell a state, such as the ticks in a list of options. Decoration is the same on every control
 * of a series, or different on each. A state is one picture that only some have, or a few that keep coming back.
 */
export function showTellingPictures(siblings: SnapshotNode[]): void {
  if (siblings.length < 2 || !siblings.some(({ pictures }) => pictures)) return;
  const allSeries = new Map<Element | null | undefined, SnapshotNode[]>();
  for (const node of siblings.filter(({ control }) => control)) {
    const { parentElement: parent } = node.element;
    const list = parent?.childElementCount === 1 ? parent.parentElement : parent;
    const series = allSeries.get(list);
    if (!series) allSeries.set(list, [node]);
    else if (series[0]?.role === node.role) series.push(node);
  }
  for (const series of allSeries.values()) {
    const all = series.flatMap(({ pictures = [] }) => pictures);
    const common = new Set(
      series[0]?.pictures?.filter((one) => series.every(({ pictures }) => pictures?.includes(one))),
    );
    const differing = all.filter((picture) => !common.has(picture));
    const kinds = new Set(differing).size;
    if (kinds > 1 && kinds * 2 > differing.length) continue;
    for (const node of series) {
      const telling = node.pictures?.filter((picture) => !common.has(picture)) ?? [];
      node.set({
        states: [node.states, ...telling].join(' ').trim(),
        pictures: node.pictures?.filter((one) => common.has(one)),
      });
    }
  }
}

/** Whether an element draws nothing at all, not even a background or a border. */
export function isBlank(visibility: Visibility): boolean {
  const { element, style } = visibility;
  if (element instanceof SVGElement || !holdsOnlyText(element) || drawnPseudoStyles(element).length > 0) return false;
  const lined = style.borderWidth !== '0px' || style.boxShadow !== 'none' || style.outlineStyle !== 'none';
  return !lined && style.backgroundColor === 'rgba(0, 0, 0, 0)' && style.backgroundImage === 'none';
}

export function hintsOf(visibility: Visibility, kind: SnapshotNode['icon']): string {
  const { element } = visibility;
  const sprite = element.querySelector('use')?.href.baseVal.split('#')[1];
  const icon = element.getAttribute('data-icon') || sprite || fileOf(visibility) || element.getAttribute('class');
  return [state('icon', icon), idState(element), colourState(visibility, kind)].filter(Boolean).join(' ');
}

/** The name of the file that an element shows, without its folders or its query. */
function fileOf({ element, style }: Visibility): string {
  // A sprite is drawn behind an image of one pixel, and its class says which part is shown.
  if (element instanceof HTMLImageElement && element.naturalWidth === 1) return '';
  const own =
    element instanceof HTMLImageElement || element instanceof HTMLVideoElement
      ? element.currentSrc || element.src
      : imageOf(style);
  const address = own || drawnPseudoStyles(element).map(imageOf).find(Boolean) || '';
  return /^(data|blob):/.test(address) ? '' : (/([^/]*?)([?#]|$)/.exec(address)?.[1] ?? '');
}

function colourState(visibility: Visibility, kind: SnapshotNode['icon']): string {
  const hue = colourOf(visibility, kind);
  return hue && `color=${hue}`;
}

function colourOf({ element, tag, style }: Visibility, kind: SnapshotNode['icon']): string {
  if (tag === 'img') return '';
  if (element instanceof SVGGeometryElement) return hueOf(style.fill);
  if (tag === 'svg') {
    const { fill, stroke } = getComputedStyle(element.querySelector('path, circle, rect, polygon, use') ?? element);
    return hueOf(fill) || hueOf(stroke);
  }
  const styles = [...drawnPseudoStyles(element), style];
  const backgrounds = styles.map(({ backgroundColor }) => hueOf(backgroundColor));
  const isGlyph = kind === 'picture' && !styles.some(imageOf);
  return backgrounds.find(Boolean) ?? (isGlyph ? hueOf((styles[0] ?? style).color) : '');
}

function drawnPseudoStyles(element: Element): CSSStyleDeclaration[] {
  const styles = [getComputedStyle(element, '::before'), getComputedStyle(element, '::after')];
  return styles.filter(({ content, display }) => content !== 'none' && display !== 'none');
}

function imageOf({ backgroundImage, maskImage, content }: CSSStyleDeclaration): string {
  return /url\("(.{1,2000}?)("|(?<=data:))/.exec(`${content}${maskImage}${backgroundImage}`)?.[1] ?? '';
}

export function isSmall({ box }: Visibility): boolean {
  return Math.min(box.right - box.left, box.bottom - box.top) <= MAX_ICON_PX;
}

function idState(element: Element): string {
  const id = element.getAttribute('id') ?? '';
  return CHOSEN_ID.test(id) ? state('id', id) : '';
}

function state(key: string, value: string | null): string {
  return value?.trim() ? `${key}=${quote(value.trim(), MAX_HINT)}` : '';
}
