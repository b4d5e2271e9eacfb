import type { Emphasis, Part } from '../../core/page/content.ts';
import { groupsOf } from '../lookup.ts';
import type { Visibility } from '../visibility.ts';

export type Shape = Omit<Part, 'kids'>;

/** The state of the numbering in the list that is being read. */
export interface List {
  next?: number;
  step: number;
  begun: boolean;
}

const EMPHASES = groupsOf<Emphasis>({
  strong: 'b strong',
  em: 'i em',
  del: 's del strike',
  code: 'code kbd samp tt',
  sup: 'sup',
  sub: 'sub',
});

/** The Markdown structure that an element's tag or role stands for, regardless of its CSS layout. */
export function shapeOf(visibility: Visibility, list: List | undefined): Shape | undefined {
  const { element, style } = visibility;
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
  if (tag === 'li' || role === 'listitem') return item(element, list);
  if (tag === 'blockquote') return { kind: 'quote' };
  if (tag === 'pre' || looksLikeCode(visibility)) return { kind: 'pre', value: languageOf(element) };
  if (element instanceof HTMLAnchorElement && /^(?!javascript:|data:)./.test(element.href))
    return { kind: 'link', value: element.href };
  // An old price is often struck out with CSS alone, without a `del` element.
  const kind = EMPHASES.get(tag) ?? (style.textDecorationLine.includes('line-through') ? 'del' : undefined);
  return kind && { kind };
}

export function listOf(element: Element): List | undefined {
  if (element instanceof HTMLOListElement) {
    const { reversed, start, childElementCount } = element;
    const next = reversed && !element.hasAttribute('start') ? childElementCount : start;
    return { next, step: reversed ? -1 : 1, begun: false };
  }
  return element.localName === 'ul' || element.getAttribute('role') === 'list' ? { step: 0, begun: false } : undefined;
}

function item(element: Element, list: List | undefined): Shape {
  if (!list) return { kind: 'item', value: '-' };
  const first = !list.begun;
  list.begun = true;
  if (list.next === undefined) return { kind: 'item', value: '-', first };
  const number = element instanceof HTMLLIElement && element.hasAttribute('value') ? element.value : list.next;
  list.next = number + list.step;
  return { kind: 'item', value: `${number}.`, first };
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
function looksLikeCode({ element, style, display }: Visibility): boolean {
  if (display.startsWith('inline') && !(element.localName === 'code' && element.textContent.includes('\n')))
    return false;
  if (style.whiteSpaceCollapse === 'collapse' || !/mono|courier|consolas|menlo/i.test(style.fontFamily)) return false;
  return !element.querySelector('a[href], h1, h2, h3, table, input, select, iframe');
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
