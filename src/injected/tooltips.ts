import { tidy, withoutGlyphs } from './text.ts';

/** The attributes from which tooltip libraries take their text, such as `data-tooltip` or `data-bs-original-title`. */
const SCRIPTED = /^aria-description$|tooltip$|-(tooltip|tippy|tip)(-(content|text|title))?$|-(original|bs)-title$/;
/** Such an attribute may also only switch a library on. */
const SWITCH = /^(true|false)$/;
const NONE: string[] = [];

/** The words that the page gives an element besides its content: its label, or else its title. */
export function iconWords(element: Element): string {
  return clean(element.getAttribute('aria-label')) || clean(element.getAttribute('title')) || svgTitleOf(element);
}

/** Everything that an element says of itself besides its content, whether on hovering or to a screen reader. */
export function tooltipsOf(element: Element): string[] {
  const svg = element instanceof SVGElement;
  if (!svg && !element.hasAttributes()) return NONE;
  const keys = element.getAttributeNames().filter((key) => isTooltip(element, key));
  if (!svg && keys.length === 0) return NONE;
  const texts = [...keys.map((key) => clean(element.getAttribute(key))), svgTitleOf(element)];
  return [...new Set(texts)].filter((text) => text && !SWITCH.test(text));
}

function isTooltip(element: Element, key: string): boolean {
  // On an element with text, `data-title` is more often the heading of its column on a narrow screen.
  if (key === 'data-title') return !element.textContent.trim();
  return key === 'title' || key === 'aria-label' || (key.length > 6 && SCRIPTED.test(key));
}

function svgTitleOf(element: Element): string {
  if (!(element instanceof SVGElement) || !(element.firstElementChild || element instanceof SVGUseElement)) return '';
  const titleIn = (shape: Element | null | undefined) => clean(shape?.querySelector(':scope > title')?.textContent);
  const symbol = element instanceof SVGUseElement && element.href.baseVal.match(/^#(.+)/)?.[1];
  return titleIn(element) || (symbol ? titleIn((element.getRootNode() as Document).getElementById(symbol)) : '');
}

function clean(text: string | null | undefined): string {
  return text ? tidy(withoutGlyphs(text)) : '';
}
