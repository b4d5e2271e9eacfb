import type { Protocol } from 'devtools-protocol';
import { fault, PillionError } from '../../../../core/fault.ts';
import type { Step } from '../../../../core/page/step.ts';
import { alreadyGone } from '../../../../core/within.ts';
import type { Point } from '../agent/act/hit.ts';
import { type Target, targetOfRef } from '../target.ts';
import { outersOf, pointOn, withAim } from './aim.ts';
import { listensFor, watchEffects } from './effects.ts';
import type { Hand } from './hand.ts';
import type { Spot } from './locate.ts';
import { moveMouse, pressMouse, releaseMouse } from './mouse.ts';
import { arm, arrive } from './pointer.ts';
import { vetDrop, vetPress } from './vet.ts';

/** The first moves, which take a library past the distance at which it lifts the element. */
const LIFT_PX = [3, 7, 12, 18];
const GLIDE_MOVES = 6;
/** Some libraries look for what is under the pointer on a timer, and not at each move. */
const REST_MOVES = 5;
const HOLD_MS = 600;
const DROP_MS = 300;
const POINTER_EVENTS = ['pointerdown', 'mousedown', 'pointermove', 'mousemove'];

/** Drags with the mouse. If the browser starts a drag and drop of its own, that is carried on in its place. */
export async function drag(hand: Hand, source: Spot, { to, dx = 0, dy = 0 }: Step): Promise<void> {
  const goal = to === undefined ? undefined : await holdGoal(hand, to);
  const { world } = source;
  const worlds = [...new Set([world, goal?.world ?? world])];
  const carrier = await Carrier.create(hand);
  await withAim(hand, source, 'press', async (aimed) => {
    const disarm = await arm(hand, source, aimed);
    await arrive(hand, source, aimed.point);
    // A drag that ends where it began is a click, and one that ends on a field can put text in it.
    await vetPress(hand, source);
    await vetDrop(hand, goal ?? { x: aimed.point.x + dx, y: aimed.point.y + dy });
    await Promise.all(worlds.map((each) => watchEffects(hand, each, each === world ? source.id : undefined)));
    await carrier.press(aimed.point);
    const { blocked } = await disarm();
    if (blocked) await carrier.release();
    return blocked;
  });

  // Some lists lift an item only once it has been held still.
  await hand.until(
    HOLD_MS,
    () => world.call('effectsSeen'),
    ({ timed, changed }) => !timed || changed,
  );

  const start = carrier.point;
  let end = goal ? await centreOf(hand, goal) : { x: start.x + dx, y: start.y + dy };
  const length = Math.hypot(end.x - start.x, end.y - start.y) || 1;
  for (const distance of LIFT_PX) await carrier.move(between(start, end, Math.min(1, distance / length)));
  if (goal) end = await reveal(hand, goal);
  const lifted = carrier.point;
  for (let move = 1; move <= GLIDE_MOVES; move++) await carrier.move(between(lifted, end, move / GLIDE_MOVES));
  for (let move = 0; move < REST_MOVES; move++) await carrier.move(end);
  const native = carrier.native;
  await carrier.release();

  const tookEffect = async () => {
    const seen = await Promise.all(worlds.map((each) => each.call('effectsSeen')));
    return seen.some(({ dropped, moved, changed }) => dropped || moved || (changed && !native));
  };
  if ((await tookEffect()) || (!native && (await listensFor(hand, world, POINTER_EVENTS)))) return;
  if (await hand.until(DROP_MS, tookEffect)) return;
  throw new PillionError(
    native
      ? fault('NO_EFFECT', 'the element was dragged, but nothing there takes a drop', 'drag it to another place')
      : fault(
          'NO_EFFECT',
          'the element cannot be dragged: nothing followed the pointer',
          'drag it by its handle, if it has one',
        ),
  );
}

/** The pressed button and what it carries. */
class Carrier {
  point: Point = { x: 0, y: 0 };
  readonly #hand: Hand;
  #down = false;
  #data?: Protocol.Input.DragData;
  #entered = false;

  static async create(hand: Hand): Promise<Carrier> {
    const carrier = new Carrier(hand);
    const { session } = hand.page.tab;
    const listener = ({ data }: Protocol.Input.DragInterceptedEvent) => {
      carrier.#data = data;
    };
    session.on('Input.dragIntercepted', listener);
    hand.atEnd(() => {
      session.off('Input.dragIntercepted', listener);
      carrier.#abandon();
      session.send('Input.setInterceptDrags', { enabled: false }).catch(alreadyGone);
    });
    await hand.send('Input.setInterceptDrags', { enabled: true });
    return carrier;
  }

  private constructor(hand: Hand) {
    this.#hand = hand;
  }

  get native(): boolean {
    return this.#data !== undefined;
  }

  async press(point: Point): Promise<void> {
    this.point = point;
    this.#down = true;
    await pressMouse(this.#hand, point, 'left');
  }

  async move(point: Point): Promise<void> {
    this.point = point;
    const [hand, data] = [this.#hand, this.#data];
    if (!data) return void (await moveMouse(hand, point, 0, 'left'));
    if (!this.#entered) await hand.send('Input.dispatchDragEvent', { type: 'dragEnter', ...point, data });
    this.#entered = true;
    await hand.send('Input.dispatchDragEvent', { type: 'dragOver', ...point, data });
    await hand.nextFrame();
  }

  async release(): Promise<void> {
    const [hand, data, point] = [this.#hand, this.#data, this.point];
    this.#down = false;
    await (data
      ? hand.send('Input.dispatchDragEvent', { type: 'drop', ...point, data })
      : releaseMouse(hand, point, 'left'));
  }

  /** Lets go when the step was cut short. A page that is in a dialog takes no input until that has closed. */
  #abandon(): void {
    if (!this.#down) return;
    const { session, dialog } = this.#hand.page.tab;
    const [data, point] = [this.#data, this.point];
    const letGo = () =>
      (data
        ? session.send('Input.dispatchDragEvent', { type: 'dragCancel', ...point, data })
        : session.send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...point, button: 'left' })
      ).catch(alreadyGone);
    if (dialog) session.once('Page.javascriptDialogClosed', letGo);
    else letGo();
  }
}

/** Checks that the goal can be reached before anything is lifted, and follows it while the drag reorders the page. */
async function holdGoal(hand: Hand, ref: string): Promise<Target> {
  const { world, id } = targetOfRef(hand.page, ref);
  await pointOn(hand, { world, id });
  return { world, id: await world.call('holdElement', id) };
}

/** What is being dragged may lie over the goal, so no hit is asked for. */
async function reveal(hand: Hand, goal: Target): Promise<Point> {
  await goal.world.call('revealIfOutOfView', goal.id);
  await hand.nextFrame();
  return centreOf(hand, goal);
}

async function centreOf(hand: Hand, { world, id }: Target): Promise<Point> {
  let point = await world.call('centreOf', id);
  for (const outer of await outersOf(hand, world))
    point = await outer.world.call('pointOutOfFrame', outer.frameId, point);
  return point;
}

function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}
