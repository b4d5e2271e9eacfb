import { includesPoint } from '../area.ts';
import { ownerOf } from '../frames.ts';
import { elementOf, findElement } from '../snapshot/elements.ts';
import { markUsed } from '../snapshot/identity.ts';
import { contains, shadowOf } from '../tree.ts';
import { type Obstacle, obstacleOver } from './aim.ts';
import { hitAt, reaches } from './hit.ts';
import { pressesReceived } from './received.ts';

// The page may change between the choice of a point and the arrival of the input. An input guard therefore checks each
// event before the page's listeners get it, and blocks it if it would reach the wrong element.

export interface Verdict {
  /** How many presses, keys or text insertions reached the element. */
  landed: number;
  /** Why an event was blocked, if one was. */
  blocked?: Obstacle;
  /** The press blurred a field, and the page then moved or replaced the element before the release: no click. */
  slipped?: boolean;
  /** The document has received no press, or no movement of the pointer, since the guard was armed. */
  noPress?: boolean;
  noMove?: boolean;
}

interface Guard {
  token: number;
  verdict: Verdict;
  listeners: AbortController;
  arrived?: boolean;
  /** How many presses the document had received when the guard was armed. */
  presses?: number;
  /** The latest `touchend` or `click`, which shows whether a tap has finished. */
  ending?: Event;
}

/** The element that should get the input. If it is in a child frame, nothing in this document should get any. */
type Expected = { id: number; anyPart: boolean } | { frameId: string };

const AFTER_PRESS = 'mousedown touchstart pointerup mouseup touchend click auxclick dblclick contextmenu'.split(' ');
const STALE: Obstacle = {
  fault: {
    code: 'STALE_REF',
    what: 'the element changed just as the input was sent',
    next: 'observe the page, and use the ref that it shows now',
  },
};

/** The name of the event with which a later connection ends this guard. The worker defines it in this world. */
declare const endGuardEvent: string;

let guard: Guard | undefined;

/** Starts an input guard in place of any other. Listeners that are added with `on` last until it is disarmed. */
export function startGuard(token: number) {
  guard?.listeners.abort();
  const own: Guard = { token, verdict: { landed: 0 }, listeners: new AbortController() };
  guard = own;
  const options = { capture: true, passive: false, signal: own.listeners.signal };
  addEventListener(endGuardEvent, () => own.listeners.abort(), options);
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
  const { verdict, presses } = guard;
  return { ...verdict, noPress: verdict.landed === 0 && presses !== undefined && presses === pressesReceived() };
}

export function armPointer(token: number, expected: Expected): void {
  const { own, on } = startGuard(token);
  const { verdict } = own;
  on(['touchend', 'click'], (event) => {
    own.ending = event;
  });
  verdict.noMove = true;
  on(['pointermove', 'mousemove'], () => {
    verdict.noMove = false;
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
  own.presses = pressesReceived(element);
  let pressed: 'no' | 'yes' | 'leftField' = 'no';
  let focused = false;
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
  // If the element is still in place when a field is blurred, a later move is caused by the blur, not by the press.
  on(['change', 'blur'], ({ target }) => {
    const field = target instanceof HTMLElement && (target.matches(':read-write, select') || shadowOf(target));
    if (pressed === 'yes' && field && !contains(element, target) && fits(hitAt(point))) pressed = 'leftField';
  });
  on(['focus'], (event) => {
    focused ||= event.composedPath().includes(element);
  });
  on(AFTER_PRESS, (event) => {
    const hit = targetOf(event);
    if (event.type === 'pointerup' && pressed === 'leftField') {
      const hasLeft = () => !fits(hit) && !includesPoint(element.getBoundingClientRect(), point);
      const now = findElement(id);
      // An element that takes the focus and then gives way to something else, as a placeholder does, has done its job.
      const gaveWay = focused && !now && !fits(hit);
      verdict.slipped = !gaveWay && (now !== element || hasLeft());
    }
    const clicks = event.type === 'click' && pressed !== 'no';
    // A tap's click goes to whatever is at that point after the touch, which may be another element.
    if (clicks && hit && element.isConnected && !fits(hit) && !contains(hit, element))
      verdict.blocked ??= obstacleOver(element, hit);
    if (verdict.blocked || (clicks && verdict.slipped)) block(event);
    if (clicks || event.type === 'contextmenu') pressed = 'no';
  });
}

/** Whether the pointer has reached the element. `byStyle` is for sandboxed frames, where no listener runs. */
export function pointerArrived(id: number, byStyle: boolean): boolean {
  return !!guard?.arrived || (byStyle && elementOf(id).matches(':hover'));
}

/** Whether a tap is over. Its click comes after Chrome has acknowledged the touch, unless the page cancels that. */
export function tapEnded(): boolean {
  const ending = guard?.ending;
  return !!ending && (ending.type === 'click' || ending.defaultPrevented);
}

function targetOf(event: Event): Element | null {
  const [first] = event.composedPath();
  if (!(first instanceof Element)) return null;
  return event instanceof MouseEvent ? hitAt({ x: event.clientX, y: event.clientY }, first) : first;
}
