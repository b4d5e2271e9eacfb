import { parseUrl } from '../../../../core/walls/address.ts';
import type { Field, Measurement, VisibleFrame, WantedMarks } from '../../../../core/walls/measurement.ts';
import { asksToSignIn, type LoginOdds, promptsForPassword } from '../../../../core/walls/sign-in.ts';
import { WALLS } from '../../../../core/walls/table.ts';
import type { Frame } from '../../targets/frames.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Visit } from './navigation-history.ts';

export interface Reading extends Measurement {
  readyState: 'loading' | 'interactive' | 'complete';
}

interface FrameReading {
  frame?: VisibleFrame;
  fields?: Field[];
}

const WANTED_MARKS: WantedMarks = {
  ids: WALLS.flatMap(({ ids = [] }) => ids),
  titles: WALLS.flatMap(({ titled }) => titled?.[0].source ?? []).join('|'),
};

/** Measures the document in `main`. With no vendor's frame and no sign of a login, that takes one round trip. */
export async function measure(
  tab: Tab,
  main: Frame,
  visit: Visit,
  odds: LoginOdds,
  withSession: boolean,
): Promise<Reading> {
  // Chrome shows a password prompt of its own for this response, and the page behind it is not the site's.
  if (promptsForPassword(visit.response))
    return {
      ...visit,
      title: '',
      heading: '',
      ids: [],
      fields: [],
      readable: false,
      bare: false,
      frames: [],
      readyState: 'complete',
    };
  const injected = await tab.injected(main);
  const [marks, session] = await Promise.all([
    injected.call('wallMarks', odds, WANTED_MARKS),
    withSession ? injected.call('sessionMarks') : undefined,
  ]);
  const undecided = odds === 'likely' || (odds === 'possible' && !marks.readable);
  const fieldsMatter = undecided && !asksToSignIn({ ...visit, ...marks, frames: [] }, odds);
  const read = (frame: Frame) =>
    readFrame(tab, frame, fieldsMatter).catch((error): FrameReading => {
      // A frame that has left the page cannot be a wall.
      if (tab.frames.get(frame.id)) throw error;
      return {};
    });
  const readings = await Promise.all(
    tab.frames
      .all()
      .filter(({ parentId }) => parentId !== undefined)
      .map(read),
  );
  return {
    ...visit,
    ...marks,
    session,
    frames: readings.flatMap(({ frame }) => frame ?? []),
    fields: [...marks.fields, ...readings.flatMap(({ fields = [] }) => fields)],
  };
}

async function readFrame(tab: Tab, frame: Frame, fieldsMatter: boolean): Promise<FrameReading> {
  const { name, loading: url = frame.url } = frame;
  const address = parseUrl(url);
  const wall = WALLS.find((each) => each.frame?.(address, name));
  if (!wall && !fieldsMatter) return {};
  const { visible, answered = false } = await visibilityOfFrame(tab, frame, wall?.answer);
  if (!visible) return {};
  return wall
    ? { frame: { url, name, answered } }
    : { fields: await (await tab.injected(frame)).call('visibleFields') };
}

/** A frame is visible if it and every frame around it are. Outer ones go first, so that a hidden one is never entered. */
export async function visibilityOfFrame(
  tab: Tab,
  frame: Frame,
  answer?: string,
): Promise<{ visible: boolean; answered?: boolean }> {
  if (frame.parentId === undefined) return { visible: true };
  const parent = tab.frames.get(frame.parentId);
  if (!parent) return { visible: false };
  const outer = await visibilityOfFrame(tab, parent, answer);
  if (!outer.visible) return outer;
  const injected = await tab.injected(parent);
  await injected.noteFrames([frame]);
  return { ...outer, ...(await injected.call('wallFrame', frame.id, answer)) };
}
