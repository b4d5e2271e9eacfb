import type { Point } from '../../core/viewer/screen.ts';
import { elementOf, findElement, pin } from '../snapshot/elements.ts';
import { closest, contains, parentOf } from '../tree.ts';
import { centreOf, forInput, revealIfOutOfView } from './aim.ts';
import { isInViewport } from './points-on.ts';

// Chooses where a drag ends. That is the centre of the destination, except within one list. A sortable list puts an item
// before or after another by which half the pointer is in, and many reorder their items during the drag. So there the
// drag ends in the far half of the place that the destination had when the drag began.

/** How far past the centre the drag ends, as a fraction of the destination's size. */
const PAST_CENTRE = 0.25;
const ITEMS = 'li, tr, [draggable=true], [role=listitem], [role=row], [role=option], [role=tab]';

interface Reordering {
  list: Element;
  /** The child of the list that is dragged, and how many children the list had. */
  item: Element;
  length: number;
  /** The point in the destination as it lies now, and the same point in the list's content when the drag began. */
  pointNow(): Point;
  offset: Point;
}

let plan: { id: number; reordering?: Reordering; last: Point };

/** `sourceId` is the dragged element, if it is in this document. */
export function planDrop(goalId: number, sourceId?: number): void {
  const goal = elementOf(goalId);
  const reordering = sourceId === undefined ? undefined : reorderingOf(elementOf(sourceId), goal);
  plan = { id: pin(goal), reordering, last: centreOf(goalId) };
}

export function revealDrop(): void {
  if (findElement(plan.id)?.checkVisibility()) revealIfOutOfView(plan.id);
}

/** Where the drag should end now. If the page has rendered the destination anew, that is where it last was. */
export function dropPoint(): Point {
  const { id, reordering } = plan;
  const place = reordering?.list.isConnected ? placeIn(reordering) : undefined;
  if (place && isInViewport(place)) plan.last = forInput(place);
  else if (findElement(id)?.checkVisibility()) plan.last = centreOf(id);
  return plan.last;
}

function placeIn({ list, item, length, pointNow, offset }: Reordering): Point {
  // If the item has left the flow and no placeholder stands in for it, the other items have closed the gap.
  const { display, position } = getComputedStyle(item);
  if ((display === 'none' || /absolute|fixed/.test(position)) && isGapClosed(list, item, length)) return pointNow();
  const origin = originOf(list);
  return { x: origin.x + offset.x, y: origin.y + offset.y };
}

function isGapClosed(list: Element, item: Element, length: number): boolean {
  const inFlow = (each: Element) => each === item || !/absolute|fixed/.test(getComputedStyle(each).position);
  return list.children.length === length && [...list.children].every(inFlow);
}

function reorderingOf(source: Element, goal: Element): Reordering | undefined {
  const list = closest(source, (outer) => contains(outer, goal));
  const [item, other] = [source, goal].map((inner) => closest(inner, (outer) => parentOf(outer) === list));
  if (!list || !item || !other || item.localName !== other.localName) return undefined;
  // A card that is dragged to the next column does not reorder the columns.
  const card = closest(source, (outer) => outer === item || outer.matches('li, [draggable=true], [role=listitem]'));
  if (card !== item && !item.matches(ITEMS)) return undefined;
  const [from, to] = [item.getBoundingClientRect(), other.getBoundingClientRect()];
  const isNear = (a: number, b: number) => Math.abs(a - b) < 2;
  const vertical = isNear(from.left, to.left);
  if (!vertical && !isNear(from.height, to.height) && !item.matches(ITEMS)) return undefined;
  // In a grid that wraps, the order of the items decides which side is the far one.
  const follows = !!(item.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);
  const forward = vertical ? to.top > from.top : isNear(from.top, to.top) ? to.left > from.left : follows;
  const share = 0.5 + (forward ? PAST_CENTRE : -PAST_CENTRE);
  const whole = other.matches(ITEMS) ? other : goal;
  const pointNow = () => {
    const [along, across] = [whole.getBoundingClientRect(), goal.getBoundingClientRect()];
    return vertical
      ? { x: across.left + across.width / 2, y: along.top + along.height * share }
      : { x: along.left + along.width * share, y: across.top + across.height / 2 };
  };
  const [point, origin] = [pointNow(), originOf(list)];
  const offset = { x: point.x - origin.x, y: point.y - origin.y };
  return { list, item, length: list.children.length, pointNow, offset };
}

/** Where a list's content begins in the viewport, however far it is scrolled. */
function originOf(list: Element): Point {
  const { left, top } = list.getBoundingClientRect();
  return list === document.scrollingElement
    ? { x: left, y: top }
    : { x: left - list.scrollLeft, y: top - list.scrollTop };
}
