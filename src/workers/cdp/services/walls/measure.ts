import { parseUrl } from '../../../../core/walls/address.ts';
import type { Field, Measurement, VisibleFrame } from '../../../../core/walls/measurement.ts';
import { asksToSignIn, type LoginOdds, promptsForPassword } from '../../../../core/walls/sign-in.ts';
import { WALLS } from '../../../../core/walls/table.ts';
import type { Frame, Frames } from '../../targets/frames.ts';
import type { Visit } from './navigation-history.ts';
import { ProbeWorld } from './probe-world.ts';

export interface Reading extends Measurement {
  readyState: DocumentReadyState;
}

/** Measures the document in `main`. With no vendor's frame and no login in prospect, that is one round trip. */
export async function measure(frames: Frames, main: Frame, visit: Visit, odds: LoginOdds): Promise<Reading> {
  const { url, from, response, failed } = visit;
  const known = { url, from, response, failed };
  // What lies behind Chrome's prompt is not the site's page.
  if (promptsForPassword(response))
    return {
      ...known,
      title: '',
      heading: '',
      ids: [],
      fields: [],
      readable: false,
      frames: [],
      readyState: 'complete',
    };

  const marks = await (await ProbeWorld.of(main)).marks(odds);
  const children = frames.all().filter(({ parentId }) => parentId !== undefined);
  const undecided = odds === 'likely' || (odds === 'possible' && !marks.readable);
  const fieldsMatter = undecided && !asksToSignIn({ ...known, ...marks, frames: [] }, odds);
  const looks = await Promise.all(
    children.map((frame) =>
      look(frames, frame, fieldsMatter).catch((error) => {
        // A frame that has left the page hides nothing.
        if (frames.get(frame.id)) throw error;
        return {} as Look;
      }),
    ),
  );
  return {
    ...known,
    ...marks,
    frames: looks.flatMap(({ frame }) => frame ?? []),
    fields: [...marks.fields, ...looks.flatMap(({ fields = [] }) => fields)],
  };
}

interface Look {
  frame?: VisibleFrame;
  fields?: Field[];
}

async function look(frames: Frames, frame: Frame, fieldsMatter: boolean): Promise<Look> {
  const { name, loading } = frame;
  const url = loading ?? frame.url;
  const address = parseUrl(url);
  const wall = WALLS.find((each) => each.frame?.(address, name));
  if (!wall && !fieldsMatter) return {};
  const { visible, answered = false } = await place(frames, frame, wall?.answer);
  if (!visible) return {};
  if (wall) return { frame: { url, name, answered } };
  return { fields: await (await ProbeWorld.of(frame)).fields() };
}

/** A frame is visible if it and every frame around it are. Outer ones go first, so that a hidden one is never entered. */
async function place(frames: Frames, frame: Frame, answer?: string): Promise<{ visible: boolean; answered?: boolean }> {
  if (frame.parentId === undefined) return { visible: true };
  const parent = frames.get(frame.parentId);
  if (!parent) return { visible: false };
  const outer = await place(frames, parent, answer);
  return outer.visible ? { ...outer, ...(await (await ProbeWorld.of(parent)).frame(frame, answer)) } : outer;
}
