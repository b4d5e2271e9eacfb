import { clip } from '../../core/text.ts';
import { closest } from '../tree.ts';
import { type Visibility, visibilityOf } from '../visibility.ts';
import { holdsLikeItems, isOneOfSeveral } from './alike.ts';
import { listening } from './discovery.ts';
import { nameOf, tidy } from './names.ts';
import { CONTROLS, ITEMS, isEditor, NAMED_BY_CONTENT, PLACES } from './roles.ts';
import { isHiddenText, type Seen, seen, some, textOf } from './seen.ts';
import { statesOf } from './states.ts';

const MAX_NAME = 1000;
const MAX_CLICKABLE_NAME = 120;
const FIELDS = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton']);
const SELF_EVIDENT = new Set(['img', 'iframe', 'progressbar', 'meter']);

interface Found {
  sight: Visibility;
  role: string;
  standIn?: Element;
  /** The cursor's shape, if it is not the same on the parent. */
  cursor: string;
  includeHidden: boolean;
}

/** Makes an element's lines out of those of its content. */
type Shape = (children: Seen[]) => Seen[];

/** How an element shows in a report. `undefined` means that only its content does. */
export function describe(found: Found): Shape | undefined {
  const { sight, role } = found;
  const { element } = sight;
  if (CONTROLS.has(role)) return (children) => control(found, children);
  if (element instanceof HTMLLabelElement && element.control) return (children) => label(element, children);
  const clicks = clickEvidence(found);
  if (clicks) return (children) => clickable(found, children, clicks);
  if (role || sight.scrolls || isOneOfSeveral(sight)) return (children) => passive(found, children);
  return undefined;
}

function node({ sight, standIn, cursor }: Found, role: string, name: string, children: Seen[], text?: string): Seen {
  const { element, scrolls, visible } = sight;
  const control = CONTROLS.has(role);
  const hidden = !visible && !standIn && !anyShown(children);
  let states = statesOf(sight, role, name, control, text);
  if (isDraggable(element, cursor)) states += ' draggable';
  if (scrolls && !(element instanceof HTMLTextAreaElement)) states += ' scrollable';
  if (hidden) states += ' hidden';
  const inView = standIn ? visibilityOf(standIn).inView : sight.inView;
  const made = seen(element, role, clip(name, MAX_NAME), states.trim(), inView);
  made.children = children;
  made.control = control;
  return made;
}

/** Marks a node as a row or card. */
function asItem(made: Seen, item = true): Seen {
  made.item = item;
  return made;
}

function anyShown(nodes: Seen[]): boolean {
  return some(nodes, ({ states }) => !states.endsWith('hidden'));
}

function control(found: Found, content: Seen[]): Seen[] {
  const { sight, role, standIn, includeHidden } = found;
  const { element } = sight;
  // A link around a floated picture has no box of its own, and is seen all the same.
  const shown =
    sight.visible || standIn || anyShown(content) || [...element.children].some((child) => visibilityOf(child).visible);
  if (!shown && !includeHidden) return content;
  // A picture's link beside the title's own, hidden from screen readers as a duplicate.
  if (content.length === 0 && element.matches('[aria-hidden=true][tabindex="-1"]') && !standIn) return [];

  const name = nameOf(element, role) || (NAMED_BY_CONTENT.has(role) ? textOf(content).join(' ') : '');
  const face = standIn || !shown || sight.visible ? found : { ...found, standIn: element };
  const holdsControls = some(content, ({ control }) => control);
  if (isEditor(element)) return [node(face, role, name, holdsControls ? content : [], element.innerText.trim())];
  if (FIELDS.has(role) && !holdsControls) {
    return [node(face, role, name, [], textOf(content).join(' '))];
  }
  return [asItem(node(face, role, name, beyond(name, content)), role === 'treeitem' && holdsControls)];
}

/** The content that a name has not said already. */
function beyond(name: string, content: Seen[]): Seen[] {
  const only = content.length === 1 ? content[0] : undefined;
  if (only?.role === 'text' && only.name === name && !only.states && name.length <= MAX_NAME) return [];
  const said = name.slice(0, MAX_NAME).toLowerCase();
  return content.flatMap((child) => {
    if (child.control || child.role === 'iframe' || isHiddenText(child)) return [child];
    if (child.name && said.includes(child.name.toLowerCase())) return beyond(name, child.children);
    const children = beyond(name, child.children);
    return child.name || children.length > 0 ? [{ ...child, children }] : [];
  });
}

/** A label's words are its field's name, and need no line of their own if the field gets one. */
function label({ control: field }: HTMLLabelElement, content: Seen[]): Seen[] {
  const reported = field && (some(content, ({ element }) => element === field) || visibilityOf(field).visible);
  return reported ? beyond(nameOf(field, ''), content) : content;
}

function isDraggable(element: Element, cursor: string): boolean {
  return (
    cursor === 'move' || cursor === 'grab' || cursor === 'all-scroll' || element.getAttribute('draggable') === 'true'
  );
}

function clickEvidence({ sight: { element, tag, drawn, scrolls }, cursor }: Found): 'looks' | 'listens' | undefined {
  if (!drawn || tag === 'body' || tag === 'html') return undefined;
  if (cursor === 'pointer' || isDraggable(element, cursor)) return 'looks';
  const { parentElement: list } = element;
  const delegated = list && listening.has(list) && list !== document.body && holdsLikeItems(list, true);
  return listening.has(element) || delegated || (!scrolls && Number(element.getAttribute('tabindex') ?? -1) >= 0)
    ? 'listens'
    : undefined;
}

function clickable(found: Found, content: Seen[], evidence: 'looks' | 'listens'): Seen[] {
  const { sight, role, includeHidden } = found;
  const plain = () => passive(found, content);
  if (!sight.visible && content.length === 0 && !includeHidden) return plain();
  if (['dialog', 'alertdialog', 'iframe'].includes(role)) return plain();
  // An empty column of a board is still a place to drop a card.
  if (PLACES.has(role) && content.length === 0 && sight.visible)
    return [{ ...node(found, role, nameOf(sight.element, role), []), states: 'empty' }];
  if (role && role !== 'img' && role !== 'cell' && !ITEMS.has(role))
    return evidence === 'looks' ? withRef(plain(), sight.element) : plain();
  const texts = textOf(content);
  const holdsControls = some(content, ({ control }) => control);
  // A listener on a big box serves what is inside it, and a wrapper around one control adds nothing to it.
  if ((evidence === 'listens' && (holdsControls || texts.length > 8)) || (content.length === 1 && content[0]?.control))
    return plain();
  if (holdsControls && holdsLikeItems(sight.element, evidence === 'listens') && content.every(({ control }) => control))
    return plain();
  const inControl = closest(sight.element.parentElement, (outer) =>
    outer.matches('a[href], button, [role=button], [role=option], [role=tab]'),
  );
  if (inControl && evidence === 'listens') return plain();
  if (ITEMS.has(role) && (texts.length > 1 || (role === 'row' && texts.length === 0)))
    return withRef(plain(), sight.element);
  const [first = ''] = content[0]?.control ? [] : texts;
  const name =
    nameOf(sight.element, '') || (first.length <= MAX_CLICKABLE_NAME ? first : '') || iconName(sight.element);
  return [asItem(node(found, 'clickable', name, beyond(name, content)), holdsControls)];
}

/** A row or heading that can be clicked keeps its role, and says so. */
function withRef(nodes: Seen[], element: Element): Seen[] {
  return nodes.map((each) =>
    each.element === element ? { ...each, control: true, states: `${each.states} clickable`.trim() } : each,
  );
}

function iconName(element: Element): string {
  const icon = element.querySelector('[aria-label], [title], img[alt], svg');
  return icon && !element.textContent.trim() ? tidy(nameOf(icon, 'img')) : '';
}

/** Structure and things that are only read. */
function passive(found: Found, content: Seen[]): Seen[] {
  const { sight, role, includeHidden } = found;
  const { element, visible, scrolls } = sight;
  if (!role) {
    if (scrolls && content.length > 0) return [node(found, 'group', '', content)];
    return content.length > 1 && isOneOfSeveral(sight)
      ? [{ ...node(found, 'group', '', content), item: true, guessed: true }]
      : content;
  }
  // An empty cell keeps the others in their columns.
  if (role === 'cell')
    return content.length === 1 || !(visible || content.length > 1) ? content : [node(found, role, '', content)];
  if (ITEMS.has(role))
    return content.length > 0 ? [asItem(node(found, role, tidy(element.ariaLabel ?? ''), content))] : [];
  if (SELF_EVIDENT.has(role) ? !visible && !includeHidden : content.length === 0) return content;

  // Words that only a screen reader hears are left out of a heading, as they are of any text.
  const byContent = NAMED_BY_CONTENT.has(role) && !element.hasAttribute('aria-label');
  const onlyAControl = content.length === 1 && content[0]?.control;
  const name = byContent ? (onlyAControl ? '' : textOf(content).join(' ')) : nameOf(element, role);
  if (role === 'img' && element.closest('[aria-hidden=true]')) return content;
  if (role === 'img')
    return name || element.localName === 'canvas'
      ? [node(found, role, name, element.localName === 'svg' ? content : [])]
      : content;
  const children = byContent ? beyond(name, content) : content;
  const modal = role.endsWith('dialog') && element.matches(':modal, [aria-modal=true]');
  return [{ ...node(found, role, name, children), modal, guessed: !name && role === 'group' }];
}
