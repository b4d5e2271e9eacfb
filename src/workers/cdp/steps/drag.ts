import type { Protocol } from 'devtools-protocol';
import { codedError, PillionError } from '../../../core/fault.ts';
import type { Point } from '../../../core/viewer/screen.ts';
import { ancestorsOf, pointOn, withAim } from '../page/input/aim.ts';
import { checkDropAllowed, checkPressAllowed } from '../page/input/check-input-allowed.ts';
import { notDelivered } from '../page/input/delivery.ts';
import { locate } from '../page/input/locate.ts';
import { moveMouse, pressMouse, releaseMouse } from '../page/input/mouse.ts';
import { arm, moveOnto } from '../page/input/pointer.ts';
import type { StepInput } from '../page/input/step-input.ts';
import { type Target, targetOfRef } from '../page/target.ts';
import { inputStep } from './step-handler.ts';

/** The first moves are short, to pass the threshold at which a library starts a drag. */
const LIFT_PX = [3, 7, 12, 18];
const GLIDE_MOVES = 6;
/** Some libraries look for what is under the pointer on a timer, and not at each move. */
const REST_MOVES = 5;
const HOLD_MS = 600;
const DROP_MS = 300;
const POINTER_EVENTS = ['pointerdown', 'mousedown', 'pointermove', 'mousemove'];

/** Drags with the mouse, and switches to drag events if Chrome starts an HTML drag and drop. */
export const dragStep = inputStep(async (input, step) => {
  const { to, dx = 0, dy = 0 } = step;
  const source = await locate(input, step);
  const goal = to === undefined ? undefined : await holdGoal(input, to);
  const { injected } = source;
  const scripts = [...new Set([injected, goal?.injected ?? injected])];
  const pointer = new DragPointer(input);
  await input.send('Input.setInterceptDrags', { enabled: true });
  await withAim(input, source, 'press', async (aimed) => {
    const disarm = await arm(input, source, aimed);
    await moveOnto(input, source, aimed.point);
    // A drag that ends where it began is a click, and one that ends on a field can put text in it.
    await checkPressAllowed(input, source);
    await checkDropAllowed(input, goal ?? { x: aimed.point.x + dx, y: aimed.point.y + dy });
    await Promise.all(scripts.map((each) => input.watchEffects(each, each === injected ? source.id : undefined)));
    await goal?.injected.call('planDrop', goal.id, goal.injected === injected ? source.id : undefined);
    await pointer.press(aimed.point);
    const { blocked, noPress } = await disarm();
    if (blocked) await pointer.release();
    else if (noPress) throw new PillionError(notDelivered('the press'));
    return blocked;
  });
  input.delivered = 'the press';

  // Some lists lift an item only once it has been held still.
  const effectsSeen = () => injected.call('effectsSeen');
  await input.until(HOLD_MS, effectsSeen, ({ timed, changed }) => !timed || changed);

  const start = pointer.point;
  let end = goal ? await dropPoint(input, goal) : { x: start.x + dx, y: start.y + dy };
  const length = Math.hypot(end.x - start.x, end.y - start.y) || 1;
  for (const distance of LIFT_PX) await pointer.move(between(start, end, Math.min(1, distance / length)));
  if (goal) end = await reveal(input, goal);
  const lifted = pointer.point;
  for (let move = 1; move <= GLIDE_MOVES; move++) await pointer.move(between(lifted, end, move / GLIDE_MOVES));
  for (let move = 0; move < REST_MOVES; move++) await pointer.move(end);
  const native = pointer.native;
  await pointer.release();
  input.delivered = 'the whole drag';

  const tookEffect = async () => {
    const seen = await Promise.all(scripts.map((each) => each.call('effectsSeen')));
    return seen.some(({ dropped, moved, changed }) => dropped || moved || (changed && !native));
  };
  if ((await tookEffect()) || (!native && (await input.page.listensFor(injected, POINTER_EVENTS)))) return;
  if (await input.until(DROP_MS, tookEffect)) return;
  const [what, next] = native
    ? ['the element was dragged, but nothing there takes a drop', 'drag it to another place']
    : ['the element cannot be dragged: nothing followed the pointer', 'drag it by its handle, if it has one'];
  throw codedError('NO_EFFECT', what, next);
});

/** The mouse button during a drag, and the data of an HTML drag and drop. */
class DragPointer {
  point: Point = { x: 0, y: 0 };
  readonly #input: StepInput;
  #down = false;
  #data?: Protocol.Input.DragData;
  #entered = false;

  constructor(input: StepInput) {
    this.#input = input;
    const { session } = input.page.tab;
    input.subscriptions.defer(
      () => session.post('Input.setInterceptDrags', { enabled: false }),
      () => this.#abandon(),
      session.on('Input.dragIntercepted', ({ data }) => (this.#data = data)),
    );
  }

  get native(): boolean {
    return this.#data !== undefined;
  }

  async press(point: Point): Promise<void> {
    this.point = point;
    this.#down = true;
    await pressMouse(this.#input, point, 'left');
  }

  async move(point: Point): Promise<void> {
    this.point = point;
    const [input, data] = [this.#input, this.#data];
    if (!data) return void (await moveMouse(input, point, 0, 'left'));
    if (!this.#entered) await input.send('Input.dispatchDragEvent', { type: 'dragEnter', ...point, data });
    this.#entered = true;
    await input.send('Input.dispatchDragEvent', { type: 'dragOver', ...point, data });
    await input.nextFrame();
  }

  async release(): Promise<void> {
    const [input, data, point] = [this.#input, this.#data, this.point];
    this.#down = false;
    await (data
      ? input.send('Input.dispatchDragEvent', { type: 'drop', ...point, data })
      : releaseMouse(input, point, 'left'));
  }

  /** Releases the button if the step was cut short. A page takes no input while a dialog is open. */
  #abandon(): void {
    if (!this.#down) return;
    const { session, dialog, events } = this.#input.page.tab;
    const [data, point] = [this.#data, this.point];
    const letGo = () =>
      data
        ? session.post('Input.dispatchDragEvent', { type: 'dragCancel', ...point, data })
        : session.post('Input.dispatchMouseEvent', { type: 'mouseReleased', ...point, button: 'left' });
    if (dialog) events.once('dialogClosed', letGo);
    else letGo();
  }
}

/** Checks that the destination can be reached, and keeps hold of it while the drag reorders the page. */
async function holdGoal(input: StepInput, ref: string): Promise<Target> {
  const { injected, id } = targetOfRef(input.page, ref);
  await pointOn(input, { injected, id });
  return { injected, id: await injected.call('holdElement', id) };
}

/** Does no hit test, because the dragged element may cover the destination. */
async function reveal(input: StepInput, goal: Target): Promise<Point> {
  await goal.injected.call('revealDrop');
  await input.nextFrame();
  return dropPoint(input, goal);
}

async function dropPoint(input: StepInput, { injected }: Target): Promise<Point> {
  let point = await injected.call('dropPoint');
  for (const outer of await ancestorsOf(input, injected))
    point = await outer.injected.call('pointOutOfFrame', outer.frameId, point);
  return point;
}

function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}
