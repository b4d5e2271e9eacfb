import type { ScrollPosition, View } from '../../core/page/view.ts';
import { clip } from '../../core/text.ts';
import { isPassword } from '../passwords.ts';
import { type SnapshotNode, visit } from '../snapshot/snapshot-node.ts';
import { withoutTags } from '../text.ts';
import { contains, focusedElement, isElement, isInputOrTextArea, parentOf } from '../tree.ts';
import { legible, visibilityOf } from '../visibility.ts';
import { announcementsNow } from './announcements.ts';
import { countPresses, pressedElement, restyledByPress } from './press.ts';
import { visibleTexts } from './visible-texts.ts';

const MAX_SELECTION = 200;

/** Describes what a snapshot's lines do not: the viewport, the scroll positions, the focus and the selection. */
export function viewOf(nodes: SnapshotNode[]): View {
  const focused = focusedElement();
  const root = document.scrollingElement;
  const scrolls = root ? [positionOf(root)] : [];
  let focus: View['focus'];
  visit(nodes, ({ element, role, states, id }) => {
    if (role === 'text') return;
    if (element === focused) focus = { id, pressed: contains(element, pressedElement()) };
    if (states.includes('scrollable') || (role === 'textbox' && element.localName === 'textarea'))
      scrolls.push({ id, ...positionOf(element) });
  });
  return {
    width: innerWidth,
    height: innerHeight,
    scrolls,
    focus,
    selection: clip(selectedText(focused), MAX_SELECTION) || undefined,
    presses: countPresses(),
    restyled: restyledByPress(nodes),
    announcements: announcementsNow(nodes),
  };
}

function positionOf(pane: Element): ScrollPosition {
  const [maxX, maxY] = [pane.scrollWidth - pane.clientWidth, pane.scrollHeight - pane.clientHeight];
  return { x: Math.round(pane.scrollLeft), y: Math.round(pane.scrollTop), maxX, maxY };
}

/** The selection's own text would include what is hidden, so it is read as a report is. */
function selectedText(focused: Element | null): string {
  if (focused && isInputOrTextArea(focused)) {
    const { value, selectionStart, selectionEnd } = focused;
    if (selectionStart === selectionEnd || isPassword(focused) || !isLegible(focused)) return '';
    return withoutTags(value.slice(selectionStart ?? 0, selectionEnd ?? 0));
  }
  const range = selectedRange();
  if (!range) return '';
  const common = range.commonAncestorContainer;
  const outer = isElement(common) ? common : common instanceof ShadowRoot ? common.host : parentOf(common as Text);
  return outer ? visibleTexts(outer, range).join(' ') : '';
}

/** A selection inside a shadow root is given by that root alone. */
function selectedRange(): Range | undefined {
  const selection = getSelection();
  if (selection?.type !== 'Range') return undefined;
  const root = (pressedElement() ?? focusedElement())?.getRootNode();
  const inner = selection.isCollapsed && root instanceof ShadowRoot && root;
  const own = inner ? (inner as ShadowRoot & Pick<Document, 'getSelection'>).getSelection() : selection;
  return own?.rangeCount ? own.getRangeAt(0) : undefined;
}

/** Editors keep the focus in a field that nobody can see, whose value is no part of a report. */
function isLegible(field: Element): boolean {
  const visibility = visibilityOf(field);
  return visibility.visible && legible(visibility, visibility.style);
}
