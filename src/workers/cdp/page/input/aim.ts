import { PillionError } from '../../../../core/fault.ts';
import { awakeNow } from '../../../../core/time.ts';
import type { Point } from '../../../../core/viewer/screen.ts';
import type { Aim, Obstacle } from '../../../../injected/input/aim.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import { parentScript } from '../child-frames.ts';
import type { Spot } from '../target.ts';
import { moveMouse } from './mouse.ts';
import type { StepInput } from './step-input.ts';

/** How long to wait for an obstacle to go, and for one that looks temporary. */
const OBSTACLE_MS = 1000;
const TEMPORARY_MS = 4000;
/** Several scroll positions are tried, because a sticky bar may cover any one of them. */
const ALIGNMENTS = ['center', 'end', 'start', 'center'] as const;

/** A document that contains the target's, and its child frame on the way to the target. */
export interface Ancestor {
  injected: InjectedScript;
  frameId: string;
}

export interface Aimed {
  point: Point;
  outers: Ancestor[];
  /** The input may hit any part of the element, even a control inside it. */
  anyPart: boolean;
  /** The token of an input guard that is already armed, if no other is needed. */
  armed?: number;
}

export async function ancestorsOf(input: StepInput, injected: InjectedScript): Promise<Ancestor[]> {
  const parent = await parentScript(input.page, injected);
  return parent ? [{ injected: parent, frameId: injected.frame.id }, ...(await ancestorsOf(input, parent))] : [];
}

/**
 * Finds a point that hits the target, scrolling and waiting as needed, and calls `attempt` with it. If the input was
 * blocked, `attempt` returns the obstacle and is called again.
 */
export async function withAim(
  input: StepInput,
  { injected, id, at }: Spot,
  purpose: 'press' | 'point',
  attempt: (aimed: Aimed) => Promise<Obstacle | undefined>,
): Promise<void> {
  const outers = await ancestorsOf(input, injected);
  const started = awakeNow();
  let scrolls = 0;
  let align: ScrollLogicalPosition | undefined;
  let movedAway = false;
  const evenDisabled = purpose === 'point';
  // Arming the input guard now saves a round trip. If the ref is stale, `aimAt` reports that.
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
      if (aim.fault.code === 'COVERED' && !movedAway) {
        movedAway = true;
        await moveMouse(input, { x: 0, y: 0 });
      }
      if (round % 10 === 0) scrolls = ALIGNMENTS.length - 1;
    } else if (aim.points[0] && (!aim.arriving || waited > TEMPORARY_MS / 2)) {
      const inner = 'inner' in own && !!own.inner;
      const armed = inner ? undefined : token;
      obstacle = await attempt({ point: aim.points[0], outers, anyPart: !!at || inner, armed });
      if (!obstacle) return;
    }
    // Rounds count as well as time, because on a busy machine the page may not have run yet.
    if (obstacle && round > 8 && waited > (obstacle.passing ? TEMPORARY_MS : OBSTACLE_MS))
      throw new PillionError(obstacle.fault);
    await input.nextFrame();
  }
}

/** Finds a point that hits the target, for input that needs no guard. */
export async function pointOn(input: StepInput, spot: Spot): Promise<Point> {
  let found = { x: 0, y: 0 };
  await withAim(input, spot, 'point', async ({ point }) => {
    found = point;
    return undefined;
  });
  return found;
}

async function throughFrames(own: Aim, outers: Ancestor[]): Promise<Aim> {
  let aim = own;
  for (const { injected, frameId } of outers) {
    if ('fault' in aim) break;
    const outer = await injected.call('aimThroughFrame', frameId, aim.points);
    aim = 'fault' in outer ? outer : { ...outer, arriving: outer.arriving || aim.arriving };
  }
  return aim;
}
