import { setOf } from '../lookup.ts';
import { contains, parentOf } from '../tree.ts';
import { type SnapshotNode, visit } from './snapshot-node.ts';

/** What a report's line stands for: the element's role and name, and the text that tells it from similar ones. */
export interface Meaning {
  node: SnapshotNode;
  role: string;
  name: string;
  /** The `href` of a link. */
  address: string | null;
  /** The text of the element's row or card, or else the title of its dialog, form or panel. */
  context: string[];
  /** The row or card that gave the context. */
  item?: Element;
}

const MAX_WORDS = 12;
/** The attributes in which pages keep a row's own id. */
export const ROW_KEYS = ['data-id', 'data-key', 'data-row-id', 'data-row-key', 'row-id'];
const TITLED = setOf('dialog alertdialog form region group tabpanel radiogroup menu listbox');

interface Surroundings {
  /** The nearest row or list item, and the nearest plain container that only looks like one, with their text. */
  item?: { element: Element; words: string[] };
  guessed?: { element: Element; words: string[] };
  title: string[];
}

/** The meaning of every node, in document order. */
export function meaningsOf(nodes: SnapshotNode[]): Meaning[] {
  markTwins(nodes);
  const meanings: Meaning[] = [];
  let last: SnapshotNode | undefined;
  let question = '';
  let heading: SnapshotNode | undefined;

  function add(node: SnapshotNode, around: Surroundings, next?: SnapshotNode): void {
    const { element, role, name, control, twin } = node;
    const box = node.item ? { element, words: wordsOf(node) } : undefined;
    const inner = box
      ? { title: around.title, item: node.guessed ? around.item : box, guessed: node.guessed ? box : undefined }
      : around;
    const item = (twin && inner.guessed?.words.length ? inner.guessed : undefined) ?? inner.item;
    let context = item?.words ?? [];
    if (context.length === 0 || !item) {
      const panel = control && heading && headsPanelOf(heading, element) ? [heading.name] : [];
      const beside = twin && control ? cluesTo(node, last, next) : role === 'button' && question ? [question] : [];
      context = [...around.title, ...panel, ...beside];
    } else if (control && context.includes(name)) context = context.filter((word) => word !== name);
    const address = role === 'link' ? element.getAttribute('href') : '';
    meanings.push({ node, role, name, address, context, item: item?.element });

    if (role === 'heading') heading = node;
    if (name && !twin) last = node;
    // A button that directly follows a question answers it, so the question becomes the button's context.
    if (role !== 'button') question = role === 'text' && (name.endsWith('?') || name.endsWith('？')) ? name : '';
    const title = TITLED.has(role) && !node.guessed && titleOf(node);
    const titled = title && (role.endsWith('dialog') ? { title } : { ...inner, title: [...inner.title, ...title] });
    addAll(node.children, titled || inner);
  }

  function addAll(siblings: SnapshotNode[], around: Surroundings): void {
    let next = 1;
    for (const node of siblings) add(node, around, siblings[next++]);
  }

  addAll(nodes, { title: [] });
  return meanings;
}

/** Context for a control that has twins but no row: the text beside or before it, its keys and a nearby image. */
function cluesTo({ element }: SnapshotNode, last: SnapshotNode | undefined, next: SnapshotNode | undefined): string[] {
  const onItsLine = (other: SnapshotNode | undefined) => {
    if (other?.role !== 'text' || other.element.contains(element)) return false;
    const [own, box] = [element.getBoundingClientRect(), other.element.getBoundingClientRect()];
    return box.top < own.bottom - 2 && box.bottom > own.top + 2;
  };
  const words = onItsLine(next) && !onItsLine(last) ? next : last;
  const box = element.parentElement;
  const picture = box && box.childElementCount <= MAX_WORDS ? box.querySelector('img')?.getAttribute('src') : '';
  return [words?.name ?? '', ...rowKeysOf(element), ...(picture ? [picture.slice(-200)] : [])];
}

function markTwins(nodes: SnapshotNode[]): void {
  const first = new Map<string, SnapshotNode>();
  visit(nodes, (node) => {
    if (!node.control && !node.item) return;
    const key = `${node.role}\n${node.name}`;
    const other = first.get(key);
    if (other) other.twin = node.twin = true;
    else first.set(key, node);
  });
}

/** The ids that the page's own code has given to a row. */
export function rowKeysOf(row: Element): string[] {
  return row.hasAttributes() ? ROW_KEYS.flatMap((key) => row.getAttribute(key) ?? []) : [];
}

/** The text that identifies a row. Repeated buttons are left out, and field values are only a last resort. */
function wordsOf(item: SnapshotNode): string[] {
  const words = rowKeysOf(item.element);
  const values: string[] = [];
  const gather = ({ name, role, states, control, twin, children, item: nested, guessed }: SnapshotNode) => {
    if (words.length >= MAX_WORDS || (nested && !guessed && words.length > 0)) return;
    if (name && !(control && twin && role === 'button'))
      (control && twin && role !== 'link' && role !== 'gridcell' ? values : words).push(name);
    if (states.startsWith('value=')) values.push(states);
    children.forEach(gather);
  };
  if (item.name) words.push(item.name);
  item.children.forEach(gather);
  return words.length > 0 ? words : values.slice(0, MAX_WORDS);
}

function titleOf({ name, role, children }: SnapshotNode): string[] {
  // In a dialog with no fields, the first text says what its "OK" would agree to.
  const question = role.endsWith('dialog') ? children.find((child) => child.role === 'text')?.name : undefined;
  const hasFields = children.some(({ control, role }) => control && role !== 'button' && role !== 'link');
  const heading = children.find((child) => child.role === 'heading')?.name;
  return [name, heading, hasFields ? undefined : question].flatMap((words) => words || []);
}

/** Whether a heading is that of a panel that contains the element, and not that of the whole page. */
function headsPanelOf({ element: heading }: SnapshotNode, element: Element): boolean {
  const parent = parentOf(heading);
  const panel = parent?.localName === 'header' ? parentOf(parent) : parent;
  return !!panel && panel !== document.body && contains(panel, element);
}
