import { ownerOf } from '../frames.ts';
import { elementOf, findElement } from '../snapshot/elements.ts';
import { markUsed } from '../snapshot/identity.ts';
import { contains, shadowOf } from '../tree.ts';
import { type Obstacle, obstacleOver } from './aim.ts';
import { hitAt, reaches } from './hit.ts';

// The page may change between aiming and sending, so each event is judged as it arrives, ahead of its listeners.

export interface Verdict {
  /** How many presses, keys or texts reached the element. */
  landed: number;
  /** Why one was kept from the page. */
  blocked?: Obstacle;
  /** Leaving a field moved or redrew the element between the press and the release, so it got no click. */
  slipped?: boolean;
}

interface Guard {
  token: number;
  verdict: Verdict;
  listeners: AbortController;
  arrived?: boolean;
  /** The last event of a tap. */
  ending?: Event;
}

/** An element of this document, or else the frame that holds it: then nothing in this document should get the input. */
type Expected = { id: number; anyPart: boolean } | { frameId: string };

const AFTER_PRESS = 'mousedown touchstart pointerup mouseup touchend click auxclick dblclick contextmenu'.split(' ');
const STALE: Obstacle = {
  fault: {
    code: 'STALE_REF',
    what: 'the element changed just as the input was sent',
    next: 'observe the page, and use the ref that it shows now',
  },
};

/** Set in this world by whoever made it: see lift-guards.ts. */
declare const liftingEvent: string;

let guard: Guard | undefined;

/** Starts a guard, in place of any other, and gives the way to listen under it. */
export function startGuard(token: number) {
  guard?.listeners.abort();
  const own: Guard = { token, verdict: { landed: 0 }, listeners: new AbortController() };
  guard = own;
  const options = { capture: true, passive: false, signal: own.listeners.signal };
  addEventListener(liftingEvent, () => own.listeners.abort(), options);
  const on = (types: string[], listener: (event: Event) => void) => {
    for (const type of types) addEventListener(type, (event) => event.isTrusted && listener(event), options);
  };
  return { own, on };
}

export function block(event: Event): void {
  if (event.cancelable) event.preventDefault();
  event.stopImmediatePropagation();
}

export function disarmInput(token: number): Verdict {
  if (guard?.token !== token) return { landed: 0 };
  guard.listeners.abort();
  return guard.verdict;
}

export function armPointer(token: number, expected: Expected): void {
  const { own, on } = startGuard(token);
  const { verdict } = own;
  on(['touchend', 'click'], (event) => {
    own.ending = event;
  });
  if ('frameId' in expected) {
    on(['pointerdown', ...AFTER_PRESS], (event) => {
      if (event.type === 'pointerdown') verdict.blocked = obstacleOver(ownerOf(expected.frameId), targetOf(event));
      if (verdict.blocked) block(event);
    });
    return;
  }

  const { id, anyPart } = expected;
  let element = elementOf(id);
  let pressed: 'no' | 'yes' | 'leftField' = 'no';
  const fits = (hit: Element | null) => !!hit && (anyPart ? contains(element, hit) : reaches(element, hit));
  let point = { x: 0, y: 0 };
  on(['pointermove', 'mousemove'], (event) => {
    own.arrived ||= fits(targetOf(event));
  });
  on(['pointerdown'], (event) => {
    let now: Element | undefined;
    try {
      now = findElement(id);
    } finally {
      // The press is blocked even if the look-up throws.
      if (!now) verdict.blocked ??= STALE;
      if (!now) block(event);
    }
    element = now ?? element;
    const hit = targetOf(event);
    if (!fits(hit)) verdict.blocked ??= obstacleOver(element, hit);
    if (verdict.blocked) return block(event);
    markUsed(element);
    verdict.landed++;
    pressed = 'yes';
    if (event instanceof MouseEvent) point = { x: event.clientX, y: event.clientY };
  });
  // If the element is still in place when a field is left, what moves it next is not its own answer to the press.
  on(['change', 'blur'], ({ target }) => {
    const field = target instanceof HTMLElement && (target.matches(':read-write, select') || shadowOf(target));
    if (pressed === 'yes' && field && !contains(element, target) && fits(hitAt(point))) pressed = 'leftField';
  });
  on(AFTER_PRESS, (event) => {
    if (event.type === 'pointerup' && pressed === 'leftField') {
      verdict.slipped = findElement(id) !== element || (!fits(targetOf(event)) && hasLeft(element, point));
    }
    const clicks = event.type === 'click' && pressed !== 'no';
    const hit = targetOf(event);
    // A finger's click goes to whatever is there after the touch.
    if (clicks && hit && element.isConnected && !fits(hit) && !contains(hit, element))
      verdict.blocked ??= obstacleOver(element, hit);
    if (verdict.blocked || (clicks && verdict.slipped)) block(event);
    if (clicks || event.type === 'contextmenu') pressed = 'no';
  });
}

/** Whether a move has reached the element. Where no listener can run, as in a sandbox, its style has to tell. */
export function pointerArrived(id: number, byStyle: boolean): boolean {
  return !!guard?.arrived || (byStyle && elementOf(id).matches(':hover'));
}

/** A tap's click comes after the touch has been answered, unless the page cancelled it. */
export function tapEnded(): boolean {
  const ending = guard?.ending;
  return !!ending && (ending.type === 'click' || ending.defaultPrevented);
}

function targetOf(event: Event): Element | null {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return null;
  return event instanceof MouseEvent ? hitAt({ x: event.clientX, y: event.clientY }, first) : first;
}

function hasLeft(element: Element, { x, y }: { x: number; y: number }): boolean {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  return x < left || x > right || y < top || y > bottom;
}
