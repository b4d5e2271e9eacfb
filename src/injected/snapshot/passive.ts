import { hasWords, tidy } from '../text.ts';
import { absorbContent, says } from './absorb.ts';
import { CELLS, type ElementInfo, node } from './element-node.ts';
import { isSmall, withIcon } from './icons.ts';
import { nameOf } from './names.ts';
import { ITEMS, NAMED_BY_CONTENT } from './roles.ts';
import { isOneOfSeveral } from './similar-items.ts';
import { type SnapshotNode, some, textOf, withoutHints } from './snapshot-node.ts';
import { spanStates } from './spans.ts';

const NEED_NO_CONTENT = new Set(['iframe', 'progressbar', 'meter']);

/** Builds the nodes of an element that is not interactive, such as a container, a heading or an image. */
export function passive(info: ElementInfo, inner: SnapshotNode[]): SnapshotNode[] {
  const { visibility, role, includeHidden, tooltips } = info;
  const { element, visible } = visibility;
  if (role === 'img') return image(info, inner);
  const mayBeIcon = !role || role === 'cell' || role === 'listitem' || role === 'columnheader';
  const content = mayBeIcon ? withIcon(visibility, inner, tooltips.length > 0) : inner;
  if (!role) return unnamed(info, content);
  if (role === 'cell' || (CELLS.has(role) && content.length === 0)) return cell(info, content);
  if (ITEMS.has(role)) return item(info, content);
  if (NEED_NO_CONTENT.has(role) ? !visible && !includeHidden : content.length === 0) return content;

  // A heading is named by its visible text, which leaves out any that is meant only for screen readers.
  const byContent = NAMED_BY_CONTENT.has(role) && !element.hasAttribute('aria-label');
  const name = byContent ? nameFrom(content) : nameOf(element, role);
  const modal = role.endsWith('dialog') && element.matches(':modal, [aria-modal=true]');
  const own = node(info, role, name, content).set({ modal, guessed: !name && role === 'group' });
  return [byContent && name ? absorbContent(own) : own];
}

/** Icons and buttons have lines of their own, so they are part of a heading's name only if it has no other words. */
function nameFrom(content: SnapshotNode[]): string {
  const [first, second] = withoutHints(content);
  if (first?.control && !second) return '';
  const text = textOf(content.filter(({ icon, control, role }) => !icon && (!control || role === 'link'))).join(' ');
  return hasWords(text) ? text : textOf(content).join(' ');
}

/** An element with no role is a group if it scrolls, has a label that its content lacks, or looks like a card. */
function unnamed(info: ElementInfo, content: SnapshotNode[]): SnapshotNode[] {
  const { visibility, tooltips } = info;
  if (content.length === 0) return content;
  const label = tooltips.length > 0 && visibility.visible ? tidy(visibility.element.ariaLabel ?? '') : '';
  const text = label && textOf(content).join(' ');
  const name = hasWords(text) && !says(text, label) ? label : '';
  if (visibility.scrolls || name) return [node(info, 'group', name, content)];
  const isCard = withoutHints(content).length > 1 && isOneOfSeveral(visibility);
  return isCard ? [node(info, 'group', '', content).set({ item: true, guessed: true })] : content;
}

/** A cell is one line of its row, even if it is empty, so that the others stay in their columns. */
function cell(info: ElementInfo, content: SnapshotNode[]): SnapshotNode[] {
  const { element, visible, box, parent } = info.visibility;
  const [first, second] = content;
  const spans = spanStates(element).length > 0;
  if (first && !second && !spans && first.children.length === 0) return content;
  if (!first && !visible && !(parent?.visible && box.right - box.left > 1)) return content;
  const name = first?.role === 'text' && !second && !first.states ? first.name : '';
  const own = node({ ...info, standIn: first || visible ? undefined : element }, info.role, name, content);
  return [name ? absorbContent(own) : own];
}

function item(info: ElementInfo, inner: SnapshotNode[]): SnapshotNode[] {
  const { visibility, role, marker, spans } = info;
  const content = role === 'row' && visibility.drawn ? spans.fill(visibility, inner) : inner;
  const [first] = content;
  if (!first) return [];
  // An item's number changes when one before it goes, so it is kept out of the text by which controls are known.
  const inText = marker && first.role === 'text' && !first.states && !some(content, ({ control }) => control);
  if (inText) first.name = `${marker} ${first.name}`;
  const name = tidy(visibility.element.ariaLabel ?? '');
  return [node(inText ? { ...info, marker: '' } : info, role, name, content).set({ item: true })];
}

function image(info: ElementInfo, content: SnapshotNode[]): SnapshotNode[] {
  const { visibility, includeHidden, tooltips } = info;
  const { element, tag, visible } = visibility;
  if (!visible && !includeHidden) return content;
  const name = nameOf(element, 'img');
  if (name)
    return [
      node(info, 'img', name, tag === 'svg' ? content : []).set({ icon: isSmall(visibility) ? 'picture' : undefined }),
    ];
  if (tag !== 'canvas') return withIcon(visibility, content, tooltips.length > 0);
  return element.closest('[aria-hidden=true]') ? content : [node(info, 'img', '', [])];
}
