import { hasWords, tidy } from '../text.ts';
import { iconWords } from '../tooltips.ts';
import { closest } from '../tree.ts';
import { isAllTextReadable, type Visibility } from '../visibility.ts';
import { absorbContent } from './absorb.ts';
import { control, label } from './controls.ts';
import { clickTargets } from './discovery.ts';
import { type ElementInfo, isDraggable, node } from './element-node.ts';
import { iconKindOf, isBlank } from './icons.ts';
import { nameOf } from './names.ts';
import { passive } from './passive.ts';
import { CONTAINERS, CONTROLS, ITEMS } from './roles.ts';
import { holdsSimilarItems, isOneOfSeveral } from './similar-items.ts';
import { type SnapshotNode, some, textOf, withoutHints } from './snapshot-node.ts';

const MAX_CLICKABLE_NAME = 120;
const TAKES_INNER_CLICKS = 'a[href], button, [role=button], [role=option], [role=tab]';

/** Builds an element's nodes from the nodes of its content. */
type NodeBuilder = (children: SnapshotNode[]) => SnapshotNode[];

/** Decides how an element appears in a report. `undefined` means that only its content appears. */
export function describe(info: ElementInfo): NodeBuilder | undefined {
  const build = builderFor(info);
  const { tooltips, visibility } = info;
  if (!build || tooltips.length === 0) return build;
  return (children) => {
    const nodes = build(children);
    if (visibility.visible || nodes[0]?.element === visibility.element) nodes[0]?.addTooltips(tooltips);
    return nodes;
  };
}

function builderFor(info: ElementInfo): NodeBuilder | undefined {
  const { visibility, role, tooltips } = info;
  const { element } = visibility;
  if (CONTROLS.has(role)) return (children) => control(info, children);
  if (element instanceof HTMLLabelElement && element.control)
    return (children) => (tooltips.length > 0 ? children : label(element, children));
  const clicks = clickEvidence(info);
  if (clicks) return (children) => clickable(info, children, clicks === 'listens');
  const standsOut = tooltips.length > 0 ? !isInSentence(visibility) : iconKindOf(visibility);
  if (role || standsOut || visibility.scrolls || isOneOfSeveral(visibility))
    return (children) => passive(info, children);
  return undefined;
}

export function isAbbreviation({ tag }: Visibility): boolean {
  return tag === 'abbr' || tag === 'acronym';
}

/** Whether an element shows words within a line of text. An icon may hold words too, but has no room to show them. */
function isInSentence(visibility: Visibility): boolean {
  const { element, display, box } = visibility;
  if (display !== 'inline' || element instanceof SVGElement) return false;
  const wide = box.right - box.left > 1.5 * (box.bottom - box.top) && hasWords(element.textContent);
  return (wide || (isAbbreviation(visibility) && element.textContent !== '')) && isAllTextReadable(visibility);
}

function clickEvidence({ visibility, cursor }: ElementInfo): 'looks' | 'listens' | undefined {
  const { element, tag, drawn, scrolls } = visibility;
  if (!drawn || tag === 'body' || tag === 'html') return undefined;
  if (cursor === 'pointer' || isDraggable(element, cursor)) return 'looks';
  const { parentElement: list } = element;
  const mayDelegate = list && clickTargets.has(list) && list !== document.body && !list.isContentEditable;
  const delegated = mayDelegate && holdsSimilarItems(list, true);
  const focusable = !scrolls && Number(element.getAttribute('tabindex') ?? -1) >= 0;
  return clickTargets.has(element) || delegated || focusable ? 'listens' : undefined;
}

/** `listens` means that the element does not look clickable, and only a listener or a `tabindex` suggests that it is. */
function clickable(info: ElementInfo, all: SnapshotNode[], listens: boolean): SnapshotNode[] {
  const { visibility, role, includeHidden } = info;
  const { element, visible } = visibility;
  const plain = () => passive(info, all);
  const content = withoutHints(all);
  if (!visible && content.length === 0 && !includeHidden) return plain();
  // Of the parts of a container that takes clicks, one that shows nothing is only there for the layout.
  const byContainer = listens && !role && !clickTargets.has(element) && !element.hasAttribute('tabindex');
  if (byContainer && all.length === 0 && info.tooltips.length === 0 && isBlank(visibility)) return plain();
  if (['dialog', 'alertdialog', 'iframe'].includes(role)) return plain();
  // An empty container is still reported, because it may be a drop target, such as a column of a board.
  if (CONTAINERS.has(role) && all.length === 0 && visible)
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
  // An icon or a handle in front of the text does not name the element.
  const start = content.find(({ control, name, role }) => name || !control || role !== 'clickable');
  const [first = ''] = start?.control ? [] : [...textOf(content.filter(({ icon }) => !icon)), ...texts];
  const short = first.length <= MAX_CLICKABLE_NAME ? first : '';
  const name = nameOf(element, '') || short || iconWords(element) || iconName(element);
  // A lone wrapper with no words of its own is a panel, and its content does not say which record it shows.
  const isPanel = !name && !isOneOfSeveral(visibility) && content.some((each) => CONTAINERS.has(each.role));
  return [absorbContent(node(info, 'clickable', name, all).set({ item: holdsControls && !isPanel }))];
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
