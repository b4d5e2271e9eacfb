import { awakeNow } from '../../../../core/awake.ts';
import { PillionError } from '../../../../core/fault.ts';
import type { Aim, Obstacle } from '../../../../injected/input/aim.ts';
import type { Point } from '../../../../injected/input/hit.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import { parentScript } from '../geometry.ts';
import type { Spot } from '../target.ts';
import { moveMouse } from './mouse.ts';
import type { StepInput } from './step-input.ts';

/** How long an obstacle is given to go, and how long if it shows signs of going. */
const PATIENCE_MS = 1000;
const PASSING_MS = 4000;
/** Each place in the viewport may be under something that sticks to it. */
const ALIGNMENTS = ['center', 'end', 'start', 'center'] as const;

/** A document around the target's, and the frame in it that leads there. */
export interface Outer {
  injected: InjectedScript;
  frameId: string;
}

export interface Aimed {
  point: Point;
  outers: Outer[];
  /** Any part of the element will do, even a control of its own. */
  anyPart: boolean;
  /** The guard that the target's document has up already, if that is all that the input needs. */
  armed?: number;
}

export async function outersOf(input: StepInput, injected: InjectedScript): Promise<Outer[]> {
  const parent = await parentScript(input.page, injected);
  return parent ? [{ injected: parent, frameId: injected.frame.id }, ...(await outersOf(input, parent))] : [];
}

/**
 * Finds a point of the tab that hits the target, scrolling and waiting as needed, and calls `attempt` with it. That
 * gives an obstacle if its input was kept from the page, and is then called again.
 */
export async function withAim(
  input: StepInput,
  { injected, id, at }: Spot,
  purpose: 'press' | 'point',
  attempt: (aimed: Aimed) => Promise<Obstacle | undefined>,
): Promise<void> {
  const outers = await outersOf(input, injected);
  const started = awakeNow();
  let scrolls = 0;
  let align: ScrollLogicalPosition | undefined;
  let withdrawn = false;
  const evenDisabled = purpose === 'point';
  // The guard goes up in the same message. It can fail only for a stale ref, which the aiming then refuses.
  const token = purpose === 'press' && outers.length === 0 ? input.token(injected) : undefined;
  for (let round = 0; ; round++) {
    const waited = awakeNow() - started;
    if (token) injected.queue('armPointer', token, { id, anyPart: !!at });
    const own = await injected.call('aimAt', id, { at, align, evenDisabled });
    // A scroll reaches the frames of other processes a moment later.
    if (align && outers.length > 0) await input.nextFrame();
    const aim = await throughFrames(own, outers);
    align = undefined;
    let obstacle: Obstacle | undefined;
    if ('fault' in aim) {
      obstacle = aim;
      if (!at && aim.fault.code !== 'DISABLED') align = ALIGNMENTS[scrolls++];
      if (align) continue;
      // What covers it may be a tooltip or a menu that the pointer itself keeps open.
      if (aim.fault.code === 'COVERED' && !withdrawn) {
        withdrawn = true;
        await moveMouse(input, { x: 0, y: 0 });
      }
      if (round % 10 === 0) scrolls = ALIGNMENTS.length - 1;
    } else if (aim.points[0] && (!aim.arriving || waited > PASSING_MS / 2)) {
      const inner = 'inner' in own && !!own.inner;
      obstacle = await attempt({
        point: aim.points[0],
        outers,
        anyPart: !!at || inner,
        armed: inner ? undefined : token,
      });
      if (!obstacle) return;
    }
    // On a busy machine the time can pass without the page having had a chance.
    if (obstacle && round > 8 && waited > (obstacle.passing ? PASSING_MS : PATIENCE_MS))
      throw new PillionError(obstacle.fault);
    await input.nextFrame();
  }
}

/** A point that hits the target, for input that needs no guard. */
export async function pointOn(input: StepInput, spot: Spot): Promise<Point> {
  let found = { x: 0, y: 0 };
  await withAim(input, spot, 'point', async ({ point }) => {
    found = point;
    return undefined;
  });
  return found;
}

async function throughFrames(own: Aim, outers: Outer[]): Promise<Aim> {
  let aim = own;
  for (const { injected, frameId } of outers) {
    if ('fault' in aim) break;
    const outer = await injected.call('aimThroughFrame', frameId, aim.points);
    aim = 'fault' in outer ? outer : { ...outer, arriving: outer.arriving || aim.arriving };
  }
  return aim;
}
