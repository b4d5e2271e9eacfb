import { CONTINUED } from '../../core/page/line.ts';
import { setOf } from '../lookup.ts';
import { contains, parentOf } from '../tree.ts';
import { type SnapshotNode, some, visit } from './snapshot-node.ts';

/** A row, card or list item, and the text that identifies it. */
export interface Row {
  element: Element;
  words: string[];
}

/** What a report's line stands for: the element's role and name, and the text that tells it from similar ones. */
export interface Meaning {
  node: SnapshotNode;
  role: string;
  /** The node's name. A control that has none is known by its icon. */
  name: string;
  byIcon: boolean;
  /** The `href` of a link. */
  address: string | null;
  /** The text of the element's row or card, or else, if it has twins, the text beside it. */
  context: string[];
  /** The row or card that gave the context, or else the element that gave its first words. */
  row?: Row;
  neighbour?: Element;
  /** Outside any row: the titles of the element's dialog, form and panel, and the question that it would answer. */
  title: string[];
  question: string;
  /** These tell whether it is the same element as it gains or loses twins: its card, and the lines before it. */
  card?: Row;
  textBefore: string;
  lineBefore: string;
}

const MAX_WORDS = 12;
const PANE_SHARE = 0.7;
/** A dialog with more buttons than this is a picker, such as a calendar, and asks no question. */
const MAX_ANSWERS = 6;
/** The attributes in which pages keep a row's own id. */
export const ROW_KEYS = ['data-id', 'data-key', 'data-row-id', 'data-row-key', 'row-id'];
const TITLED = setOf('dialog alertdialog form region group tabpanel radiogroup menu listbox');
const ICON = /icon="(?:[^"\\]|\\.)*"/;
const NONE: string[] = [];

interface Surroundings {
  /** The nearest row or list item, and the nearest plain container that only looks like one. */
  item?: Row;
  guessed?: Row;
  title: string[];
  question: string;
}

/** The meaning of every node, in document order. */
export function meaningsOf(nodes: SnapshotNode[]): Meaning[] {
  markTwins(nodes);
  const meanings: Meaning[] = [];
  let last: SnapshotNode | undefined;
  let [asked, textBefore, lineBefore] = ['', '', ''];
  let heading: SnapshotNode | undefined;

  function add(node: SnapshotNode, around: Surroundings, next?: SnapshotNode): void {
    const { element, role, name, control, twin } = node;
    const box = node.item ? { element, words: isPane(node) ? wordsOf(node).slice(0, 1) : wordsOf(node) } : undefined;
    const inner = box
      ? { ...around, item: node.guessed ? around.item : box, guessed: node.guessed ? box : undefined }
      : around;
    const card = inner.guessed?.words.length ? inner.guessed : undefined;
    const row = (twin ? card : undefined) ?? (inner.item?.words.length ? inner.item : undefined);
    let [context, title, question] = [row?.words ?? NONE, NONE, ''];
    const beside = !row && twin && control ? lineBeside(node, last, next) : undefined;
    if (!row) {
      const panel = control && heading && panelTitle(heading, element);
      title = panel ? [...around.title, panel] : around.title;
      question = around.question + (role === 'button' ? asked : '');
      if (twin && control) context = [beside?.name ?? '', ...cluesTo(element)];
    } else if (control && context.includes(name)) context = context.filter((word) => word !== name);
    const address = role === 'link' ? element.getAttribute('href') : '';
    const neighbour = beside?.element;
    meanings.push({
      node,
      role,
      name: name || iconOf(node),
      byIcon: control && !name,
      address,
      context,
      row,
      neighbour,
      title,
      question,
      card,
      textBefore,
      lineBefore,
    });

    if (role === 'heading') heading = node;
    if (name && !node.icon && node.states !== CONTINUED) {
      lineBefore = name;
      if (!twin) last = node;
      if (!control) textBefore = name;
    }
    // A button that directly follows a question answers it.
    if (role !== 'button') asked = role === 'text' && (name.endsWith('?') || name.endsWith('？')) ? name : '';
    addAll(node.children, TITLED.has(role) && !node.guessed ? insideTitled(node, inner) : inner);
  }

  function addAll(siblings: SnapshotNode[], around: Surroundings): void {
    let next = 1;
    for (const node of siblings) add(node, around, siblings[next++]);
  }

  addAll(nodes, { title: NONE, question: '' });
  return meanings;
}

/** A pane of a window or a column of a board looks like a card, but is known by its first words alone. */
function isPane({ guessed, element }: SnapshotNode): boolean {
  if (!guessed) return false;
  const { top, height } = element.getBoundingClientRect();
  const isBeside = (other: Element | null) => Math.abs((other?.getBoundingClientRect().top ?? Infinity) - top) < 2;
  return (
    height > innerHeight * PANE_SHARE && [element.previousElementSibling, element.nextElementSibling].some(isBeside)
  );
}

/** The text that tells apart a control that has twins but no row: the one beside it, or else the one before. */
function lineBeside({ element }: SnapshotNode, last: SnapshotNode | undefined, next: SnapshotNode | undefined) {
  const onItsLine = (other: SnapshotNode | undefined) => {
    if (other?.role !== 'text' || other.element.contains(element)) return false;
    const [own, box] = [element.getBoundingClientRect(), other.element.getBoundingClientRect()];
    return box.top < own.bottom - 2 && box.bottom > own.top + 2;
  };
  return onItsLine(next) && !onItsLine(last) ? next : last;
}

/** What else tells such a control apart: its keys, and a nearby image. */
function cluesTo(element: Element): string[] {
  const box = element.parentElement;
  const picture = box && box.childElementCount <= MAX_WORDS ? box.querySelector('img')?.getAttribute('src') : '';
  return [...rowKeysOf(element), ...(picture ? [picture.slice(-200)] : [])];
}

function iconOf({ control, states, tooltips }: SnapshotNode): string {
  return control ? (tooltips?.[0] ?? ICON.exec(states)?.[0] ?? '') : '';
}

function markTwins(nodes: SnapshotNode[]): void {
  const first = new Map<string, SnapshotNode>();
  visit(nodes, (node) => {
    if (!node.control && !node.item) return;
    const key = `${node.role}\n${node.name || iconOf(node)}`;
    const other = first.get(key);
    if (other) other.twin = node.twin = true;
    else first.set(key, node);
  });
}

/** The ids that the page's own code has given to a row. */
export function rowKeysOf(row: Element): string[] {
  return row.hasAttributes() ? ROW_KEYS.flatMap((key) => row.getAttribute(key) ?? []) : [];
}

/** The text that identifies a row. Repeated buttons are left out, and field values and icons are only a last resort. */
function wordsOf(item: SnapshotNode): string[] {
  const words = rowKeysOf(item.element);
  const values: string[] = [];
  const gather = ({ name, role, states, control, twin, children, item: nested, guessed, icon }: SnapshotNode) => {
    if (words.length >= MAX_WORDS || states === CONTINUED || (nested && !guessed && words.length > 0)) return;
    if (name && !(control && twin && role === 'button'))
      (icon || (control && twin && role !== 'link' && role !== 'gridcell') ? values : words).push(name);
    if (states.startsWith('value=')) values.push(states);
    children.forEach(gather);
  };
  if (item.name) words.push(item.name);
  item.children.forEach(gather);
  return words.length > 0 ? words : values.slice(0, MAX_WORDS);
}

function insideTitled({ name, role, children }: SnapshotNode, around: Surroundings): Surroundings {
  const firstOf = (wanted: string) => children.find((child) => child.role === wanted)?.name;
  const title = [name, firstOf('heading')].flatMap((words) => words || []);
  if (!role.endsWith('dialog')) return { ...around, title: [...around.title, ...title] };
  let answers = 0;
  const isPicker = some(
    children,
    (each) => each.control && (!/^(button|link|clickable)$/.test(each.role) || ++answers > MAX_ANSWERS),
  );
  // In a dialog with no fields, the title and the first text say what its "OK" would agree to.
  const asked = isPicker ? title.filter((words) => /[?？]$/.test(words)) : [...title, firstOf('text')];
  return { title, question: asked.join('\n') };
}

/** What a heading says about an element in its panel. The whole page's heading says no more than the page's path. */
function panelTitle({ element: heading, name, states }: SnapshotNode, element: Element): string | undefined {
  const parent = parentOf(heading);
  const panel = parent?.localName === 'header' ? parentOf(parent) : parent;
  if (!panel || panel === document.body || !contains(panel, element)) return undefined;
  return states.startsWith('level=1') || panel.localName === 'main' ? location.pathname : name;
}
