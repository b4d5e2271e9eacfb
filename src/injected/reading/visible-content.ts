import { type Content, rawText } from '../../core/page/content.ts';
import { MARKS } from '../../core/page/marks.ts';
import { childrenAsDrawn } from '../drawn-order.ts';
import { generatedText } from '../generated-text.ts';
import { groupsOf, setOf } from '../lookup.ts';
import { markOf } from '../marks.ts';
import { drawnFormula, mathText } from '../math.ts';
import { noteHostCandidate } from '../snapshot/discovery.ts';
import { withoutTags } from '../text.ts';
import { isElement, isText } from '../tree.ts';
import { collectedRows, noteUndrawn, noteUndrawnAround } from '../undrawn/collection.ts';
import { readable, type Visibility, visibilityOf, visibilityWithin } from '../visibility.ts';
import { linkContent, withExplanation, withoutRepeats } from './icons.ts';
import { isLeaf, leafContent, oneLine, tick } from './leaves.ts';
import { isInline, isMonospace, isPreformatted, type List, listOf, marked, type Shape, shapeOf } from './shape.ts';
import type { VisibilityCache } from './visibility-cache.ts';

const SKIPPED = setOf('script style template noscript head title desc defs datalist rp');
const LIST_ROLES = groupsOf({ term: 'dt', definition: 'dd' });
/** Syntax highlighters colour and strike out code in their own ways, so only these tags mark it. */
const MARKED_IN_CODE = setOf('del s ins sup sub');
/** The content of these is one name, in which an icon need not repeat the words. */
const NAMED = setOf('a button label summary td th');

interface Context {
  list?: List;
  inCode: boolean;
  inCell?: boolean;
}

/** The content of an element that a person can see, in the order in which it is rendered. */
export function visibleContent(root: Element, cache: VisibilityCache): Content[] {
  const contents: Content[] = [];
  noteUndrawnAround(cache.ofParent(root));
  enter(root, cache.ofParent(root), contents, { inCode: false });
  return contents;
}

function enter(element: Element, parent: Visibility | undefined, out: Content[], context: Context) {
  const tag = element.localName;
  if (SKIPPED.has(tag)) return;
  const visibility = visibilityWithin(element, parent);
  if (isLeaf(element)) return add(out, leafContent(visibility));
  if (tag === 'br') return add(out, visibility.display === 'none' ? undefined : { kind: 'break', kids: [] });
  if (!visibility.drawn) return;
  if (tag === 'hr') return add(out, { kind: 'rule', kids: [] });
  noteHostCandidate(visibility);
  noteUndrawn(visibility);

  const shape = context.inCode ? undefined : shapeOf(visibility, context.list);
  const list = listOf(element);
  const verbatim = !context.inCode && isLineOfCode(visibility, shape);
  const inCode = context.inCode || verbatim || shape?.kind === 'pre';
  const inner = { list: list ?? context.list, inCode, inCell: context.inCell || shape?.kind === 'cell' };
  const content = collectedRows(visibility, () => (row) => rowContent(row, inner)) ?? contentOf(visibility, inner);
  const kids = verbatim ? asCode(content, shape) : finished(visibility, shape, content, inner);
  // An empty cell or row is kept, so that the others stay in their columns and rows.
  if (kids.length === 0 && shape?.kind !== 'cell' && shape?.kind !== 'row') return;

  // Rich-text editors nest a list directly in another list to indent it.
  const indent: Shape | undefined =
    list && element.parentElement?.matches('ul, ol') ? { kind: 'item', value: ' ' } : undefined;
  for (const content of laidOut(visibility, shape ?? indent, kids, inCode)) add(out, content);
}

/** Reads a row that a virtual list has drawn since the list itself was read. */
function rowContent(row: Element, context: Context): Content[] {
  const contents: Content[] = [];
  enter(row, visibilityOf(row).parent, contents, context);
  return contents;
}

/** Whether an element that is not a block of code still has to keep its white space. */
function isLineOfCode(visibility: Visibility, shape: Shape | undefined): boolean {
  const { parent } = visibility;
  if (shape && shape.kind !== 'cell' && shape.kind !== 'code') return false;
  // The spans of a highlighter inside text that has links are not lines of their own.
  return (!!shape || parent?.style.whiteSpaceCollapse === 'collapse') && isPreformatted(visibility);
}

function asCode(content: Content[], shape: Shape | undefined): Content[] {
  if (!rawText(content).trim()) return content;
  const kids: Content[] = [{ kind: 'verbatim', kids: content }];
  return shape?.kind === 'code' ? kids : [{ kind: 'code', kids }];
}

/** Adds what an element's attributes and style say about its content. */
function finished(visibility: Visibility, shape: Shape | undefined, content: Content[], context: Context): Content[] {
  const { tag } = visibility;
  if (context.inCode) {
    const mark = MARKED_IN_CODE.has(tag) && content.length > 0 ? markOf(visibility) : undefined;
    return mark ? [MARKS[mark][0], ...content, MARKS[mark][1]] : content;
  }
  if (shape?.kind === 'table' || shape?.kind === 'row') return withMark(visibility, content);
  let kids = withExplanation(visibility, content, context.inCell === true);
  if (NAMED.has(tag) || shape?.kind === 'cell') kids = withoutRepeats(kids);
  return withMark(visibility, shape?.kind === 'link' ? linkContent(visibility, kids) : kids);
}

function withMark(visibility: Visibility, kids: Content[]): Content[] {
  const mark = kids.length > 0 ? markOf(visibility) : undefined;
  return mark ? marked(kids, mark) : kids;
}

function contentOf(visibility: Visibility, context: Context): Content[] {
  const { element, tag, visible } = visibility;
  const formula =
    tag === 'math' ? (visible && element.getAttribute('alttext')) || mathText(visibility) : drawnFormula(visibility);
  if (formula !== undefined) return formula ? [{ kind: 'verbatim', kids: [oneLine(formula)] }] : [];
  const kids: Content[] = [];
  const checked = element.getAttribute('aria-checked');
  if (checked && visible && !element.querySelector('input'))
    add(kids, tick(checked === 'mixed' ? checked : checked === 'true'));
  addText(kids, generatedText(visibility, '::before'), visibility, context);
  for (const child of childrenAsDrawn(element)) {
    if (isElement(child)) enter(child, visibility, kids, context);
    else if (isText(child) && (!/\S/.test(child.data) || readable(visibility, child)))
      addText(kids, withoutTags(child.data), visibility, context);
  }
  addText(kids, generatedText(visibility, '::after'), visibility, context);
  return kids;
}

function addText(out: Content[], data: string, { style }: Visibility, { inCode }: Context) {
  if (!data) return;
  // Icon fonts use private-use characters, which mean nothing as text. Invisible characters are dropped too.
  const text = data.replace(/[\ue000-\uf8ff\u00ad\u200b\ufeff]/g, '');
  const keepsLines = (inCode || text.includes('\n')) && style.whiteSpaceCollapse !== 'collapse';
  if (inCode) return add(out, (keepsLines ? text : text.replace(/[ \t\n]+/g, ' ')).replaceAll('\u00a0', ' '));
  (keepsLines ? text.split('\n') : [text]).forEach((line, index) => {
    if (index > 0) add(out, { kind: 'break', kids: [] });
    // Plain text that has links in it, such as a mail, is not a block of code, but may be indented like one.
    const [indentation = ''] = (index > 0 ? /^\s+(?=\S|$)/ : /^(\t|\u00a0\s)\s*/).exec(line) ?? [];
    const indented =
      indentation && isMonospace(style) && (style.whiteSpaceCollapse !== 'collapse' || line[0] === '\u00a0');
    if (indented) add(out, { kind: 'verbatim', kids: [indentation.replaceAll('\u00a0', ' ')] });
    add(out, (indented ? line.trimStart() : line).replace(/\s+/g, ' '));
  });
}

/** Wraps an element's content in its Markdown structure, and then in a block if the element is displayed as one. */
function laidOut(visibility: Visibility, shape: Shape | undefined, content: Content[], inCode: boolean): Content[] {
  const { element, display, style } = visibility;
  const inline = /^(inline|contents|ruby|math)/.test(display);
  const boxed = display.startsWith('inline-');
  const sideBySide = boxed || display === 'table-row' || (display === 'flex' && style.flexDirection.startsWith('row'));
  let kids = content;
  if (sideBySide && shape?.kind !== 'row' && shape?.kind !== 'table' && kids.some((kid) => typeof kid !== 'string'))
    kids = inCode ? onOneLine(kids, boxed) : [{ kind: 'strip', kids }];
  // An `i` element is more often an icon than an emphasis.
  const iconOnly = shape?.kind === 'em' && content.every((kid) => typeof kid !== 'string' && kid.kind === 'icon');
  if (shape && !iconOnly) kids = [{ ...shape, kids }];
  if (shape && !isInline(shape)) return kids;
  if (!inline) return [{ kind: 'block', kids, role: LIST_ROLES.get(element.localName) }];
  return !inCode && standsApart(visibility, content, boxed) ? [' ', ...kids, ' '] : kids;
}

/** A line of code may be a row of two boxes, its number and its text, which have to stay on one line. */
function onOneLine(kids: Content[], boxed: boolean): Content[] {
  return kids.flatMap((kid, index) => {
    if (typeof kid === 'string') return kid;
    if (index > 0 && !boxed) return [' ', ...kid.kids];
    return kid.kind === 'block' ? kid.kids : kid;
  });
}

/**
 * Whether an inline element needs spaces around it. Buttons and tags are often separated by their boxes alone, but an
 * animated word has a box for each letter, and must not be split.
 */
function standsApart({ element, style }: Visibility, [first, second]: Content[], boxed: boolean): boolean {
  if (boxed && (second || typeof first !== 'string' || first.length > 1 || element.localName === 'button')) return true;
  const crowded = [element.previousSibling, element.nextSibling].some((other) => other && isElement(other));
  return crowded && Number.parseFloat(style.marginLeft) + Number.parseFloat(style.marginRight) >= 3;
}

function add(out: Content[], content: Content | undefined): void {
  const last = out.at(-1);
  if (typeof content === 'string' && typeof last === 'string') out[out.length - 1] = last + content;
  else if (content) out.push(content);
}
