import type { Restyled } from '../../core/page/view.ts';
import { quote } from '../../core/text.ts';
import { type SnapshotNode, visit } from '../snapshot/snapshot-node.ts';
import { contains, isHtmlOrBody, pathOf, unshadowed } from '../tree.ts';

// A drag may only move or resize a box, and a click may only give it a class. No line shows that, so the elements
// around each press of the pointer are measured as it begins.

const MAX_PATH = 6;
const MAX_RESTYLED = 2;
const MAX_CLASS = 60;
const LEAST_PX = 3;
/** These classes only repeat where the pointer or the focus is. */
const POINTER_CLASS = /focus|hover|ripple|wave|pressed|drag/i;

interface Measured {
  element: Element;
  box: DOMRect;
  /** They are kept only for the pressed element and its ancestors. */
  classes?: string[];
}

interface Press {
  element: Element;
  event: PointerEvent;
  scroll: { x: number; y: number };
  around: Measured[];
  dragged: boolean;
}

let latest: Press | undefined;
let presses = 0;

export function countPresses(): number {
  return presses;
}

export function pressedElement(): Element | null {
  return latest?.element ?? null;
}

/** What the latest press has moved, resized or given a class. The first call in a document starts the listening. */
export function restyledByPress(nodes: SnapshotNode[]): Restyled[] {
  // A listener is added only once, and `document.open()` removes it.
  addEventListener('pointerdown', notePress, { capture: true, passive: true });
  addEventListener('pointerup', noteRelease, { capture: true, passive: true });
  addEventListener('keydown', forgetPress, { capture: true, passive: true });
  if (!latest) return [];
  const press = latest;
  const found: { element: Element; states: string }[] = [];
  for (const measured of press.around) {
    const states = differenceOf(measured, press);
    // The boxes around one that has changed mostly change with it.
    const isEcho = found.some((inner) => inner.states === states && contains(measured.element, inner.element));
    if (states && !isEcho) found.push({ element: measured.element, states });
  }
  // A splitter's own move says nothing that the new sizes do not.
  const resized = found.filter(({ states }) => states.startsWith('resized'));
  return (resized.length > 0 ? resized : found)
    .slice(0, MAX_RESTYLED)
    .map(({ element, states }) => ({ dragged: press.dragged, states, ...lineOf(element, nodes) }));
}

function notePress(event: PointerEvent): void {
  const [element] = event.composedPath();
  if (!event.isTrusted || !(element instanceof Element)) return;
  const path = pathOf(element)
    .filter((each) => !isHtmlOrBody(each))
    .slice(0, MAX_PATH);
  const measure = (each: Element) => ({ element: each, box: unshadowed(each).getBoundingClientRect() });
  // A splitter resizes the panes on either side of it.
  const beside = path.flatMap((each) =>
    [unshadowed(each).previousElementSibling ?? [], unshadowed(each).nextElementSibling ?? []].flat(),
  );
  const around = [...path.map((each) => ({ ...measure(each), classes: classesOf(each) })), ...beside.map(measure)];
  presses++;
  latest = { element, event, scroll: { x: scrollX, y: scrollY }, around, dragged: false };
}

function noteRelease({ screenX, screenY }: PointerEvent): void {
  if (latest) latest.dragged = Math.hypot(screenX - latest.event.screenX, screenY - latest.event.screenY) > LEAST_PX;
}

function forgetPress(): void {
  latest = undefined;
}

function classesOf(element: Element): string[] {
  return [...unshadowed(element).classList].filter((name) => !POINTER_CLASS.test(name));
}

function differenceOf({ element, box, classes }: Measured, { dragged, scroll }: Press): string | undefined {
  const now = unshadowed(element).getBoundingClientRect();
  if (now.width * now.height === 0) return undefined;
  const [dx, dy] = [now.x + scrollX - box.x - scroll.x, now.y + scrollY - box.y - scroll.y].map(Math.round);
  if (Math.max(Math.abs(now.width - box.width), Math.abs(now.height - box.height)) > LEAST_PX)
    return `resized width=${Math.round(now.width)} height=${Math.round(now.height)}`;
  if (!classes) return undefined;
  if (dragged && Math.hypot(dx ?? 0, dy ?? 0) > LEAST_PX) return `moved dx=${dx} dy=${dy}`;
  const present = classesOf(element);
  const listed = (key: string, names: string[]) =>
    names.length > 0 ? ` ${key}=${quote(names.join(' '), MAX_CLASS)}` : '';
  const gained = listed(
    'gained',
    present.filter((name) => !classes.includes(name)),
  );
  const lost = listed(
    'lost',
    classes.filter((name) => !present.includes(name)),
  );
  return gained || lost ? `restyled${gained}${lost}` : undefined;
}

function lineOf(element: Element, nodes: SnapshotNode[]): Pick<Restyled, 'id' | 'isOwnLine'> {
  let first: SnapshotNode | undefined;
  const outer = unshadowed(element);
  visit(nodes, (node) => {
    if (!first && outer.contains(node.element)) first = node;
  });
  return { id: first?.id, isOwnLine: first?.element === element && first.role !== 'text' };
}
