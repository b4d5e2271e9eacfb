import { codedError, faultOf } from '../../../../core/fault.ts';
import type { Step } from '../../../../core/steps/definitions.ts';
import type { Point } from '../../../../core/viewer/screen.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import { type Spot, targetOfRef, targetOfSelector } from '../target.ts';
import { pointOn } from './aim.ts';
import type { StepInput } from './step-input.ts';

export async function locate(input: StepInput, step: Step): Promise<Spot> {
  const spot = await locateIfNamed(input, step);
  if (spot) return spot;
  throw codedError('BAD_ARGUMENT', `${step.do} has no target`, 'give ref, selector, or x and y');
}

export async function locateIfNamed(input: StepInput, { ref, selector, x, y }: Step): Promise<Spot | undefined> {
  const { page } = input;
  let spot: Spot | undefined;
  if (ref !== undefined) spot = targetOfRef(page, ref);
  else if (selector !== undefined) spot = await targetOfSelector(page, selector);
  else if (x !== undefined && y !== undefined) {
    const injected = await page.injected();
    spot = await spotAt(input, injected, await injected.call('pointOfScreenshot', { x, y }));
  }
  input.follow(spot?.injected.frame);
  return spot;
}

/** Tells the injected script which elements hold frames. */
export function noteFrames({ page }: StepInput, injected: InjectedScript): Promise<void> {
  return injected.noteFrames(page.tab.frames.childrenOf(injected.frame.id));
}

export async function spotAt(input: StepInput, injected: InjectedScript, point: Point): Promise<Spot> {
  await noteFrames(input, injected);
  const { id, at, frame } = await injected.call('pointAt', point);
  const child = frame && input.page.tab.frames.get(frame.id);
  return child ? spotAt(input, await input.page.injected(child), frame.at) : { injected, id, at };
}

/** Asks each document from the main one down to the focused one, and gives the last answer. */
export async function askAtFocus<Answer extends { frameId?: string }>(
  input: StepInput,
  ask: (injected: InjectedScript) => Promise<Answer>,
): Promise<Answer & { injected: InjectedScript }> {
  const { page } = input;
  for (let injected = await page.injected(); ; ) {
    await noteFrames(input, injected);
    const answer = await ask(injected);
    const child = page.tab.frames.get(answer.frameId ?? '');
    if (!child) return { ...answer, injected };
    input.follow(child);
    injected = await page.injected(child);
  }
}

/** Runs work that focuses a step's target. If the target is covered, it waits as a click would and tries again. */
export async function withFocusTarget<Result>(input: StepInput, step: Step, work: (target: Spot) => Promise<Result>) {
  const target = await locate(input, step);
  return work(target).catch(async (error) => {
    if (faultOf(error).code !== 'COVERED' || input.delivered) throw error;
    await pointOn(input, target);
    return work(target);
  });
}
