import { clip, quote } from '../../core/text.ts';
import { setOf } from '../lookup.ts';
import { type Visibility, visibilityOf } from '../visibility.ts';
import { hintsForControl } from './icons.ts';
import { CONTROLS } from './roles.ts';
import { isHint, SnapshotNode, some } from './snapshot-node.ts';
import { type RowSpans, spanStates } from './spans.ts';
import { statesOf } from './states.ts';

const MAX_NAME = 1000;
export const CELLS = setOf('cell gridcell columnheader rowheader');

const SHOWN_AS_ICONS = setOf('button link clickable tab menuitem option');
const DRAG_CURSORS = new Set(['move', 'grab', 'all-scroll']);

export interface ElementInfo {
  visibility: Visibility;
  role: string;
  standIn?: Element;
  /** The element's CSS cursor, or '' if that is the same as its parent's. */
  cursor: string;
  includeHidden: boolean;
  tooltips: string[];
  /** A list item's number. */
  marker: string;
  spans: RowSpans;
}

/** The element's own node, with its states. `text` is its content, if that is its value. */
export function node(
  info: ElementInfo,
  role: string,
  name: string,
  children: SnapshotNode[],
  text?: string,
): SnapshotNode {
  const { visibility, standIn, cursor, marker } = info;
  const { element, scrolls, visible } = visibility;
  const control = CONTROLS.has(role);
  const hidden = !visible && !standIn && !anyShown(children);
  let states = statesOf(visibility, role, name, control, text);
  if (CELLS.has(info.role)) for (const span of spanStates(element)) states += ` ${span}`;
  if (marker && info.role) states += ` marker=${quote(marker)}`;
  if (control && !name && isBareIcon(info, role, children)) {
    if (info.tooltips.length === 0) states += ` ${hintsForControl(visibility, children)}`;
    children = children.filter((child) => child.tooltips);
  }
  if (isDraggable(element, cursor)) states += ' draggable';
  if (scrolls && !(element instanceof HTMLTextAreaElement)) states += ' scrollable';
  if (hidden) states += ' hidden';
  const inView = standIn ? visibilityOf(standIn).inView : visibility.inView;
  return new SnapshotNode(element, role, clip(name, MAX_NAME), states.trim(), inView).set({ children, control });
}

function isBareIcon({ visibility }: ElementInfo, role: string, content: SnapshotNode[]): boolean {
  return SHOWN_AS_ICONS.has(role) && content.every(isHint) && !visibility.element.querySelector('input, button, a');
}

export function anyShown(nodes: SnapshotNode[]): boolean {
  return some(nodes, ({ states }) => !states.endsWith('hidden'));
}

export function isDraggable(element: Element, cursor: string): boolean {
  return DRAG_CURSORS.has(cursor) || element.getAttribute('draggable') === 'true';
}
