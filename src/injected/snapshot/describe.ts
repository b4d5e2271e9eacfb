import { clip } from '../../core/text.ts';
import { tidy } from '../text.ts';
import { closest } from '../tree.ts';
import { isVisible, type Visibility, visibilityOf } from '../visibility.ts';
import { clickTargets } from './discovery.ts';
import { nameOf } from './names.ts';
import { CONTAINERS, CONTROLS, ITEMS, isEditor, NAMED_BY_CONTENT } from './roles.ts';
import { holdsSimilarItems, isOneOfSeveral } from './similar-items.ts';
import { isHiddenText, SnapshotNode, some, textOf } from './snapshot-node.ts';
import { statesOf } from './states.ts';

const MAX_NAME = 1000;
const MAX_CLICKABLE_NAME = 120;
const FIELDS = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton']);
const NEED_NO_CONTENT = new Set(['img', 'iframe', 'progressbar', 'meter']);
const DRAG_CURSORS = new Set(['move', 'grab', 'all-scroll']);
const TAKES_INNER_CLICKS = 'a[href], button, [role=button], [role=option], [role=tab]';

interface ElementInfo {
  visibility: Visibility;
  role: string;
  standIn?: Element;
  /** The element's CSS cursor, or '' if that is the same as its parent's. */
  cursor: string;
  includeHidden: boolean;
}

/** Builds an element's nodes from the nodes of its content. */
type NodeBuilder = (children: SnapshotNode[]) => SnapshotNode[];

/** Decides how an element appears in a report. `undefined` means that only its content appears. */
export function describe(info: ElementInfo): NodeBuilder | undefined {
  const { visibility, role } = info;
  const { element } = visibility;
  if (CONTROLS.has(role)) return (children) => control(info, children);
  if (element instanceof HTMLLabelElement && element.control) return (children) => label(element, children);
  const clicks = clickEvidence(info);
  if (clicks) return (children) => clickable(info, children, clicks === 'listens');
  if (role || visibility.scrolls || isOneOfSeveral(visibility)) return (children) => passive(info, children);
  return undefined;
}

function node(info: ElementInfo, role: string, name: string, children: SnapshotNode[], text?: string): SnapshotNode {
  const { visibility, standIn, cursor } = info;
  const { element, scrolls, visible } = visibility;
  const control = CONTROLS.has(role);
  const hidden = !visible && !standIn && !anyShown(children);
  let states = statesOf(visibility, role, name, control, text);
  if (isDraggable(element, cursor)) states += ' draggable';
  if (scrolls && !(element instanceof HTMLTextAreaElement)) states += ' scrollable';
  if (hidden) states += ' hidden';
  const inView = standIn ? visibilityOf(standIn).inView : visibility.inView;
  return new SnapshotNode(element, role, clip(name, MAX_NAME), states.trim(), inView).set({ children, control });
}

function anyShown(nodes: SnapshotNode[]): boolean {
  return some(nodes, ({ states }) => !states.endsWith('hidden'));
}

function control(info: ElementInfo, content: SnapshotNode[]): SnapshotNode[] {
  const { visibility, role, standIn, includeHidden } = info;
  const { element, visible } = visibility;
  // A link around a floated image has an empty box, but counts as visible because its content is.
  const shown = visible || standIn || anyShown(content) || [...element.children].some(isVisible);
  if (!shown && !includeHidden) return content;
  // This is typically an image link that duplicates a title's link, and is hidden from screen readers for that reason.
  if (content.length === 0 && element.matches('[aria-hidden=true][tabindex="-1"]') && !standIn) return [];

  const name = nameOf(element, role) || (NAMED_BY_CONTENT.has(role) ? textOf(content).join(' ') : '');
  const surface = standIn || !shown || visible ? info : { ...info, standIn: element };
  const holdsControls = some(content, ({ control }) => control);
  if (isEditor(element)) return [node(surface, role, name, holdsControls ? content : [], element.innerText.trim())];
  if (FIELDS.has(role) && !holdsControls) return [node(surface, role, name, [], textOf(content).join(' '))];
  return [node(surface, role, name, withoutName(name, content)).set({ item: role === 'treeitem' && holdsControls })];
}

/** Removes from an element's content whatever its name already says. */
function withoutName(name: string, content: SnapshotNode[]): SnapshotNode[] {
  const only = content.length === 1 ? content[0] : undefined;
  if (only?.role === 'text' && only.name === name && !only.states && name.length <= MAX_NAME) return [];
  const lowerName = name.slice(0, MAX_NAME).toLowerCase();
  return content.flatMap((child) => {
    if (child.control || child.role === 'iframe' || isHiddenText(child)) return [child];
    if (child.name && lowerName.includes(child.name.toLowerCase())) return withoutName(name, child.children);
    const children = withoutName(name, child.children);
    return child.name || children.length > 0 ? [child.set({ children })] : [];
  });
}

/** A label's text is its field's name, so it gets no line of its own if the field has one. */
function label({ control: field }: HTMLLabelElement, content: SnapshotNode[]): SnapshotNode[] {
  const reported = field && (some(content, ({ element }) => element === field) || isVisible(field));
  return reported ? withoutName(nameOf(field, ''), content) : content;
}

function isDraggable(element: Element, cursor: string): boolean {
  return DRAG_CURSORS.has(cursor) || element.getAttribute('draggable') === 'true';
}

function clickEvidence({ visibility, cursor }: ElementInfo): 'looks' | 'listens' | undefined {
  const { element, tag, drawn, scrolls } = visibility;
  if (!drawn || tag === 'body' || tag === 'html') return undefined;
  if (cursor === 'pointer' || isDraggable(element, cursor)) return 'looks';
  const { parentElement: list } = element;
  const delegated = list && clickTargets.has(list) && list !== document.body && holdsSimilarItems(list, true);
  const focusable = !scrolls && Number(element.getAttribute('tabindex') ?? -1) >= 0;
  return clickTargets.has(element) || delegated || focusable ? 'listens' : undefined;
}

/** `listens` means that the element does not look clickable, and only a listener or a `tabindex` suggests that it is. */
function clickable(info: ElementInfo, content: SnapshotNode[], listens: boolean): SnapshotNode[] {
  const { visibility, role, includeHidden } = info;
  const { element, visible } = visibility;
  const plain = () => passive(info, content);
  if (!visible && content.length === 0 && !includeHidden) return plain();
  if (['dialog', 'alertdialog', 'iframe'].includes(role)) return plain();
  // An empty container is still reported, because it may be a drop target, such as a column of a board.
  if (CONTAINERS.has(role) && content.length === 0 && visible)
    return [node(info, role, nameOf(element, role), []).set({ states: 'empty' })];
  if (role && role !== 'img' && role !== 'cell' && !ITEMS.has(role))
    return listens ? plain() : withRef(plain(), element);
  const texts = textOf(content);
  const holdsControls = some(content, ({ control }) => control);
  // A listener on a large container is event delegation, and a wrapper around one control adds nothing to it.
  if ((listens && (holdsControls || texts.length > 8)) || (content.length === 1 && content[0]?.control)) return plain();
  if (holdsControls && holdsSimilarItems(element, listens) && content.every(({ control }) => control)) return plain();
  if (listens && closest(element.parentElement, (outer) => outer.matches(TAKES_INNER_CLICKS))) return plain();
  if (ITEMS.has(role) && (texts.length > 1 || (role === 'row' && texts.length === 0))) return withRef(plain(), element);
  const [first = ''] = content[0]?.control ? [] : texts;
  const name = nameOf(element, '') || (first.length <= MAX_CLICKABLE_NAME ? first : '') || iconName(element);
  return [node(info, 'clickable', name, withoutName(name, content)).set({ item: holdsControls })];
}

/** A clickable row or heading keeps its role, and gains a ref and the state `clickable`. */
function withRef(nodes: SnapshotNode[], element: Element): SnapshotNode[] {
  const own = nodes.filter((each) => each.element === element);
  for (const each of own) each.set({ control: true, states: `${each.states} clickable`.trim() });
  return nodes;
}

function iconName(element: Element): string {
  const icon = element.querySelector('[aria-label], [title], img[alt], svg');
  return icon && !element.textContent.trim() ? tidy(nameOf(icon, 'img')) : '';
}

/** Builds the nodes of an element that is not interactive, such as a container, a heading or an image. */
function passive(info: ElementInfo, content: SnapshotNode[]): SnapshotNode[] {
  const { visibility, role, includeHidden } = info;
  const { element, tag, visible, scrolls } = visibility;
  if (!role) {
    if (scrolls && content.length > 0) return [node(info, 'group', '', content)];
    const isCard = content.length > 1 && isOneOfSeveral(visibility);
    return isCard ? [node(info, 'group', '', content).set({ item: true, guessed: true })] : content;
  }
  // An empty cell is kept, so that the others stay in their columns.
  if (role === 'cell')
    return content.length === 1 || !(visible || content.length > 1) ? content : [node(info, role, '', content)];
  if (ITEMS.has(role))
    return content.length > 0 ? [node(info, role, tidy(element.ariaLabel ?? ''), content).set({ item: true })] : [];
  if (NEED_NO_CONTENT.has(role) ? !visible && !includeHidden : content.length === 0) return content;

  // A heading is named by its visible text, which leaves out any that is meant only for screen readers.
  const byContent = NAMED_BY_CONTENT.has(role) && !element.hasAttribute('aria-label');
  const onlyAControl = content.length === 1 && content[0]?.control;
  const name = byContent ? (onlyAControl ? '' : textOf(content).join(' ')) : nameOf(element, role);
  if (role === 'img') {
    const reported = (name || tag === 'canvas') && !element.closest('[aria-hidden=true]');
    return reported ? [node(info, role, name, tag === 'svg' ? content : [])] : content;
  }
  const children = byContent ? withoutName(name, content) : content;
  const modal = role.endsWith('dialog') && element.matches(':modal, [aria-modal=true]');
  return [node(info, role, name, children).set({ modal, guessed: !name && role === 'group' })];
}
