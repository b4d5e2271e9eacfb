import { codedError } from '../../../core/fault.ts';
import type { Point } from '../../../core/viewer/screen.ts';
import type { Scrolled } from '../../../injected/input/scroll.ts';
import { ancestorsOf, pointOn } from '../page/input/aim.ts';
import { locateIfNamed, noteFrames } from '../page/input/locate.ts';
import { moveMouse } from '../page/input/mouse.ts';
import type { StepInput } from '../page/input/step-input.ts';
import type { Spot } from '../page/target.ts';
import { inputStep } from './step-handler.ts';

const WHEEL_MS = 500;

/** Scrolls by an exact distance, or sends a wheel event if the page does its own scrolling. */
export const scrollStep = inputStep(async (input, step) => {
  const spot = await locateIfNamed(input, step);
  const by = { x: step.dx ?? 0, y: step.dy ?? 0 };
  let injected = spot?.injected ?? (await input.page.injected());
  if (by.x === 0 && by.y === 0) {
    if (!spot) throw codedError('BAD_ARGUMENT', 'scroll has no distance', 'give dx or dy, or a target');
    await injected.call('revealElement', spot.id);
    return input.nextFrame();
  }
  await noteFrames(input, injected);
  let scrolled: Scrolled = await (spot ? injected.call('scrollNear', spot.id, by) : injected.call('scrollPage', by));
  while (typeof scrolled === 'object') {
    injected = await input.page.injected(input.page.tab.frames.get(scrolled.frameId));
    await noteFrames(input, injected);
    scrolled = await injected.call('scrollPage', by);
  }
  for (const outer of await ancestorsOf(input, injected))
    if (scrolled === 'outside') scrolled = await outer.injected.call('scrollFrameOwner', outer.frameId, by);
  if (scrolled !== 'done') await turnWheel(input, spot, by);
  // The page gets the scroll event with its next frame, and only then draws the rows that came into view.
  await input.nextFrame(injected);
});

async function turnWheel(input: StepInput, spot: Spot | undefined, by: Point): Promise<void> {
  const injected = spot?.injected ?? (await input.page.injected());
  const point = spot ? await pointOn(input, spot) : await injected.call('viewportMiddle');
  await moveMouse(input, point);
  await input.watchEffects(injected);
  input.commit();
  await input.send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...point, deltaX: by.x, deltaY: by.y });
  const noticed = async () => {
    const { changed, claimed } = await injected.call('effectsSeen');
    return changed || claimed.includes('wheel');
  };
  if (await input.until(WHEEL_MS, noticed)) return;
  const what = `nothing scrolls that way: ${spot ? 'the target' : 'the page'} is already at its end, or shows all it has`;
  throw codedError('NO_EFFECT', what, 'name a pane that the report marks scrollable');
}
