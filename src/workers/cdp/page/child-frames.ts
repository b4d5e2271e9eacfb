import { codedError } from '../../../core/fault.ts';
import { withTimeout } from '../../../core/time.ts';
import { ignoreInterrupted } from '../connection/errors.ts';
import type { Frame } from '../targets/frames.ts';
import type { InjectedScript } from '../targets/injected-script.ts';
import type { Page } from './page.ts';

const FRAME_MS = 5000;

type Ask<Value> = (injected: InjectedScript) => Promise<Value>;

/** Asks a child frame. One that is stuck or gone gives nothing, so that it cannot hold up the rest of the tab. */
export async function inFrame<Value>(page: Page, frame: Frame, ask: Ask<Value>, waitLonger = () => false) {
  const asked = page
    .injected(frame)
    .then(ask)
    .catch(ignoreInterrupted)
    .then((value) => ({ value }));
  let answer: { value: Value | undefined } | undefined;
  do answer = await withTimeout(FRAME_MS, asked);
  while (!answer && waitLonger());
  return answer?.value;
}

/** Like `inFrame`, for questions of visibility, which depend on the colour behind the frame. */
export function lookInFrame<Value>(
  page: Page,
  outer: InjectedScript,
  frameId: string | undefined,
  look: Ask<Value>,
  waitLonger?: () => boolean,
) {
  const frame = page.tab.frames.get(frameId ?? '');
  if (!frame) return undefined;
  const ask = async (injected: InjectedScript) => {
    injected.queue('noteColourBehind', await outer.call('colourBehindFrame', frame.id));
    return look(injected);
  };
  return inFrame(page, frame, ask, waitLonger);
}

/** Where a frame's viewport lies in its parent's: a point (x, y) in it is at (left + x * scaleX, top + y * scaleY). */
export interface Placement {
  left: number;
  top: number;
  scaleX: number;
  scaleY: number;
}

/** Gives the parent frame's injected script, after telling it which element holds this frame. */
export async function parentScript(page: Page, { frame }: InjectedScript): Promise<InjectedScript | undefined> {
  if (frame.id === page.tab.targetId) return undefined;
  const parent = page.tab.frames.get(frame.parentId ?? '');
  if (!parent) throw codedError('STALE_REF', 'the frame has gone', 'observe the page again');
  const injected = await page.injected(parent);
  await injected.noteFrames([frame]);
  return injected;
}

/** Where a frame's viewport lies in the tab's. */
export async function placementOf(page: Page, injected: InjectedScript): Promise<Placement> {
  const parent = await parentScript(page, injected);
  if (!parent) return { left: 0, top: 0, scaleX: 1, scaleY: 1 };
  const [own, outer] = await Promise.all([parent.call('placeFrame', injected.frame.id), placementOf(page, parent)]);
  return {
    left: outer.left + own.left * outer.scaleX,
    top: outer.top + own.top * outer.scaleY,
    scaleX: own.scaleX * outer.scaleX,
    scaleY: own.scaleY * outer.scaleY,
  };
}
