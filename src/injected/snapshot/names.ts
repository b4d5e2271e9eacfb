import { generatedName } from '../generated-text.ts';
import { labelsOf, selectedLabelsOf } from '../labels.ts';
import { setOf } from '../lookup.ts';
import { isPassword } from '../passwords.ts';
import { tidy, withoutGlyphs } from '../text.ts';
import { childrenOf, holdsOnlyText, isElement, isInputOrTextArea, isText } from '../tree.ts';
import { NAMED_BY_CONTENT, roleOf } from './roles.ts';

// Computes accessible names as Chrome does (https://www.w3.org/TR/accname-1.2/), but without an icon font's glyphs, and
// without the label of an icon that only repeats the text beside it.

interface Traversal {
  /** The element that is being named. */
  root: Element;
  visited: Set<Element>;
  viaReference: boolean;
  /** A hidden `aria-labelledby` target still supplies a name, and then its hidden descendants count too. */
  hiddenCounts: boolean;
  /** Collects the names that descendants were given, such as an image's `alt`. */
  labels: string[];
  /** Those of them to leave out. */
  repeated: string[];
}

const BUTTON_DEFAULTS = new Map(Object.entries({ submit: 'Submit', reset: 'Reset', image: 'Submit' }));
const CAPTIONS = new Map(Object.entries({ fieldset: 'legend', table: 'caption', svg: 'title', figure: 'figcaption' }));
const NOT_IN_NAMES = new Set(['script', 'style', 'template', 'noscript', 'title', 'desc']);
/** A name from content does not include the text of descendants with these roles. */
const SELF_CONTAINED = setOf('menu menubar tree treegrid grid dialog alertdialog tablist toolbar navigation iframe');

export function nameOf(element: Element, role: string): string {
  const labels: string[] = [];
  const whole = computeName(element, role, labels, []);
  const repeated = labels.filter((label) => countIn(whole, label) > countIn(labels.join(' '), label));
  const name = repeated.length > 0 ? computeName(element, role, [], repeated) : whole;
  if (name) return name;
  const hints = ['title', 'placeholder', 'aria-placeholder'].map((key) => clean(element.getAttribute(key) ?? ''));
  return hints.find(Boolean) ?? '';
}

function computeName(root: Element, role: string, labels: string[], repeated: string[]): string {
  const traversal = { root, visited: new Set([root]), viaReference: false, hiddenCounts: false, labels, repeated };
  return clean(givenName(root, traversal)) || (NAMED_BY_CONTENT.has(role) ? clean(contentOf(root, traversal)) : '');
}

/** How often some words occur in a text, as whole words. */
function countIn(text: string, words: string): number {
  const spaced = (each: string) => ` ${clean(each).toLowerCase().replaceAll(' ', '  ')} `;
  return spaced(text).split(spaced(words)).length - 1;
}

function clean(text: string): string {
  return text && tidy(withoutGlyphs(text));
}

/** The name that comes from attributes and labels, as opposed to the element's content. */
function givenName(element: Element, traversal: Traversal): string {
  const references =
    !traversal.viaReference && element.hasAttribute('aria-labelledby') && element.ariaLabelledByElements;
  if (references) {
    const part = (label: Element) => {
      const hiddenCounts = !label.checkVisibility({ visibilityProperty: true });
      return textOf(label, { ...traversal, visited: new Set(), viaReference: true, hiddenCounts }, true);
    };
    const name = references.map(part).join(' ');
    if (name.trim()) return name;
  }
  const label = element.getAttribute('aria-label');
  return label?.trim() ? label : nativeName(element, traversal);
}

function nativeName(element: Element, traversal: Traversal): string {
  const labelled = [...new Set(labelsOf(element).map((label) => textOf(label, traversal, true).trim()))].join(' ');
  if (labelled.trim()) return labelled;
  if (element instanceof HTMLInputElement) {
    const { type, alt } = element;
    if (type === 'file') return element.multiple ? 'Choose Files' : 'Choose File';
    if (type !== 'button' && !BUTTON_DEFAULTS.has(type)) return '';
    return (type === 'image' && alt) || (element.getAttribute('value') ?? BUTTON_DEFAULTS.get(type) ?? '');
  }
  if (element instanceof HTMLImageElement || element instanceof HTMLAreaElement) return element.alt;
  if (element instanceof HTMLOptionElement) return element.label;
  const captionTag = CAPTIONS.get(element.localName);
  const caption = captionTag && [...element.children].find(({ localName }) => localName === captionTag);
  return caption ? (captionTag === 'title' ? caption.textContent : contentOf(caption, traversal)) : '';
}

/** The text that an element contributes to another element's name. */
function textOf(element: Element, traversal: Traversal, referenced = false): string {
  if (traversal.visited.has(element) || NOT_IN_NAMES.has(element.localName)) return '';
  traversal.visited.add(element);
  const { display, visibility } = getComputedStyle(element);
  const hidden = display === 'none' || (!referenced && element.getAttribute('aria-hidden') === 'true');
  if (hidden && !traversal.hiddenCounts) return '';
  if (element.localName === 'br') return ' ';
  const role = roleOf(element);
  if (!referenced && (SELF_CONTAINED.has(role) || (role === 'group' && element.hasAttribute('role')))) return ' ';
  const visible = traversal.hiddenCounts || visibility === 'visible';
  const own = visible && (element === traversal.root ? undefined : embeddedValue(element, role));
  const given = own || (visible ? givenName(element, traversal) : '');
  if (given.trim()) {
    if (own || referenced) return ` ${given} `;
    traversal.labels.push(given);
    return traversal.repeated.includes(given) ? ' ' : ` ${given} `;
  }
  const content = typeof own === 'string' ? '' : contentOf(element, traversal, visible);
  const text =
    content.trim() || !visible || !(role || referenced) ? content : (element.getAttribute('title') ?? content);
  return display === 'inline' || display === 'contents' ? text : ` ${text} `;
}

function contentOf(element: Element, traversal: Traversal, visible = true): string {
  const { textTransform } = getComputedStyle(element);
  let text = generatedName(element, '::before');
  if (visible && holdsOnlyText(element))
    return text + asDrawn(element.textContent, textTransform) + generatedName(element, '::after');
  for (const child of childrenOf(element)) {
    if (isElement(child)) text += textOf(child, traversal);
    else if (visible && isText(child)) text += asDrawn(child.data, textTransform);
  }
  return text + generatedName(element, '::after');
}

/** Applies `text-transform`, because Chrome names a control in the case in which its text is rendered. */
function asDrawn(text: string, transform: string): string {
  if (transform === 'uppercase') return text.toUpperCase();
  if (transform === 'lowercase') return text.toLowerCase();
  if (transform !== 'capitalize') return text;
  return text.replace(/(?<![\p{L}\p{M}\p{N}_'’])\p{Ll}/gu, (letter) => letter.toUpperCase());
}

/** The value that a field contributes to a name when it is inside another element's label. */
function embeddedValue(element: Element, role: string): string | undefined {
  if (element instanceof HTMLSelectElement) return selectedLabelsOf(element).join(' ');
  if (!['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider'].includes(role)) return undefined;
  if (isInputOrTextArea(element)) return isPassword(element) ? '' : element.value;
  return element.getAttribute('aria-valuetext') ?? element.getAttribute('aria-valuenow') ?? undefined;
}
