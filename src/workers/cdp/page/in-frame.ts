import { withTimeout } from '../../../core/with-timeout.ts';
import { ignoreInterrupted } from '../connection/errors.ts';
import type { Frame } from '../targets/frames.ts';
import type { InjectedScript } from '../targets/injected-script.ts';
import type { Page } from './page.ts';

const FRAME_MS = 5000;

/** Asks a child frame. One that is stuck or gone gives nothing, so that it cannot hold up the rest of the tab. */
export function inFrame<Value>(
  page: Page,
  frame: Frame,
  ask: (injected: InjectedScript) => Promise<Value>,
): Promise<Value | undefined> {
  return withTimeout(FRAME_MS, page.injected(frame).then(ask).catch(ignoreInterrupted));
}

/** Like `inFrame`, for questions of visibility, which depend on the colour behind the frame. */
export function lookInFrame<Value>(
  page: Page,
  outer: InjectedScript,
  frameId: string | undefined,
  look: (injected: InjectedScript) => Promise<Value>,
): Promise<Value | undefined> | undefined {
  const frame = page.tab.frames.get(frameId ?? '');
  if (!frame) return undefined;
  return inFrame(page, frame, async (injected) => {
    injected.queue('noteColourBehind', await outer.call('colourBehindFrame', frame.id));
    return look(injected);
  });
}
