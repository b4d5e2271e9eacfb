import type { Content, Part } from '../../core/page/content.ts';
import type { Mark } from '../../core/page/marks.ts';
import { generatedText } from '../generated-text.ts';
import { groupsOf } from '../lookup.ts';
import type { Visibility } from '../visibility.ts';
import { oneLine } from './leaves.ts';

export type Shape = Omit<Part, 'kids'>;

/** The list that is being read. */
export interface List {
  begun: boolean;
}

const EMPHASES = groupsOf({ strong: 'b strong', em: 'i em', code: 'code kbd samp tt' });
const INLINE_KINDS = /^(link|strong|em|code|del|ins|mark|sup|sub|image|icon|field|break|verbatim)$/;

/** The Markdown structure that an element's tag or role stands for, regardless of its CSS layout. */
export function shapeOf(visibility: Visibility, list: List | undefined): Shape | undefined {
  const { element } = visibility;
  const tag = element.localName;
  const role = element.getAttribute('role') ?? '';
  const number = (name: string) => Number(element.getAttribute(name)) || undefined;

  if (role === 'heading' || /^h[1-6]$/.test(tag))
    return { kind: 'heading', level: Math.max(1, Math.min(6, number('aria-level') ?? (Number(tag[1]) || 2))) };
  if (/^(table|grid|treegrid)$/.test(role) || (tag === 'table' && !/^(none|presentation)$/.test(role)))
    return { kind: 'table' };
  if (tag === 'tr' || role === 'row')
    return { kind: 'row', first: !element.previousElementSibling, index: number('aria-rowindex') };
  if (tag === 'td' || tag === 'th' || /^(cell|gridcell|columnheader|rowheader)$/.test(role)) return cell(element, role);
  if (tag === 'li' || role === 'listitem') return item(visibility, list);
  if (tag === 'blockquote') return { kind: 'quote' };
  if (tag === 'pre' || looksLikeCode(visibility)) return { kind: 'pre', value: languageOf(element) };
  if (leadsSomewhere(element)) return { kind: 'link', value: element.href };
  const kind = EMPHASES.get(tag);
  return kind && { kind };
}

export function listOf(element: Element): List | undefined {
  const { localName: tag } = element;
  return tag === 'ol' || tag === 'ul' || element.getAttribute('role') === 'list' ? { begun: false } : undefined;
}

export function isInline(content: Content | Shape): boolean {
  return typeof content === 'string' || INLINE_KINDS.test(content.kind);
}

/** Markdown cannot mark a list or a row, so the mark goes on the text inside it. */
export function marked(contents: Content[], kind: Mark): Content[] {
  if (contents.every(isInline)) return contents.length > 0 ? [{ kind, kids: contents }] : [];
  return contents.map((content) => {
    if (typeof content === 'string') return content.trim() ? { kind, kids: [content] } : content;
    if (content.kind === 'frame') return content;
    return isInline(content) ? { kind, kids: [content] } : { ...content, kids: marked(content.kids, kind) };
  });
}

/** Whether an element is code whose white space is drawn as it is written, as in a line of a diff. */
export function isPreformatted({ element, style }: Visibility): boolean {
  const { whiteSpace } = style;
  if (whiteSpace === 'normal' || !isMonospace(style)) return false;
  // Some editors let white space collapse, and indent with no-break spaces instead.
  if (whiteSpace === 'nowrap' && !element.textContent.includes('\u00a0\u00a0')) return false;
  return !element.querySelector('a[href], h1, h2, h3, table, input, select, iframe');
}

export function isMonospace({ fontFamily }: CSSStyleDeclaration): boolean {
  return /mono|courier|consolas|menlo/i.test(fontFamily);
}

/** A link to a script or to a bare `#` is a button, and its address says nothing. */
function leadsSomewhere(element: Element): element is HTMLAnchorElement {
  if (!(element instanceof HTMLAnchorElement) || element.getAttribute('href') === '#') return false;
  return /^(?!javascript:|data:)./.test(element.href);
}

function item(visibility: Visibility, list: List | undefined): Shape {
  const value = oneLine(generatedText(visibility, '::marker')) || '-';
  if (!list) return { kind: 'item', value };
  const first = !list.begun;
  list.begun = true;
  return { kind: 'item', value, first };
}

function cell(element: Element, role: string): Shape {
  const aria = (name: string) => Math.max(0, Number(element.getAttribute(`aria-${name}`))) || undefined;
  const native = element instanceof HTMLTableCellElement;
  const [columns = 1, rows = 1] = native ? [element.colSpan, element.rowSpan] : [aria('colspan'), aria('rowspan')];
  const span: Part['span'] = columns === 1 && rows === 1 ? undefined : [columns, rows];
  const inHead = element.parentElement?.parentElement?.localName === 'thead';
  const header = element.localName === 'th' || role === 'columnheader' || inHead;
  return { kind: 'cell', header: header || undefined, span, index: aria('colindex') };
}

/** Code editors and syntax highlighters often use no `pre`, only a monospace font and preserved white space. */
function looksLikeCode(visibility: Visibility): boolean {
  const { element, tag, display } = visibility;
  const block = !display.startsWith('inline') || (tag === 'code' && element.textContent.trim().includes('\n'));
  return block && isPreformatted(visibility);
}

function languageOf(element: Element): string {
  const { firstElementChild, parentElement } = element;
  for (const near of [element, firstElementChild, parentElement, parentElement?.parentElement]) {
    const hints = `lang-${near?.getAttribute('data-language') ?? near?.getAttribute('data-lang') ?? ''} ${near?.getAttribute('class')}`;
    const language = hints.match(/\b(?:language|lang|highlight(?:-source)?)-([\w+#]{1,20})/)?.[1];
    if (language) return language;
  }
  return '';
}
