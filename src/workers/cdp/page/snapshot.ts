import { IN_VIEW, type Line, type PackedLine } from '../../../core/page/line.ts';
import { modalFirst } from '../../../core/page/select.ts';
import { alreadyGone, within } from '../../../core/within.ts';
import type { Frame } from '../tabs/frames.ts';
import { discoverClosedRoots, discoverFrames, discoverListeners } from './discover.ts';
import type { Page } from './page.ts';

/** A frame that is stuck must not keep the rest of the tab from being seen. */
const FRAME_MS = 5000;
const MAX_SHADOW_ROUNDS = 10;

export interface Snapshot {
  lines: Line[];
  title: string;
  /** The main document's world: after a navigation it is another. */
  world: number;
}

/** One tree for the whole tab. */
export async function takeSnapshot(page: Page, includeHidden = false): Promise<Snapshot> {
  const snapshot = await page.onCurrentDocument((main) => lookAt(page, main, includeHidden));
  return { ...snapshot, lines: modalFirst(snapshot.lines) };
}

async function lookAt(page: Page, frame: Frame, includeHidden: boolean): Promise<Snapshot> {
  const world = await page.world(frame);
  await page.guard(Promise.all([discoverListeners(world), discoverFrames(world, page.childFrames(frame))]));
  let seen = await world.call('snapshot', includeHidden);
  // A closed root may hold further ones.
  for (let round = 0; seen.suspects > 0 && round < MAX_SHADOW_ROUNDS && (await discoverClosedRoots(world)); round++) {
    seen = await world.call('snapshot', includeHidden);
  }

  const packed: PackedLine[] = JSON.parse(seen.lines);
  const inner = new Map<string | undefined, Line[] | undefined>();
  const lookInside = async (id: string | undefined) => {
    const child = page.tab.frames.get(id ?? '');
    inner.set(id, child && (await within(FRAME_MS, lookAt(page, child, includeHidden).catch(alreadyGone)))?.lines);
  };
  await Promise.all(packed.filter(([, role]) => role === 'iframe').map((line) => lookInside(line[7])));

  const lines: Line[] = [];
  for (const [depth, role, name, own, flags, id, place, frameId] of packed) {
    const content = role === 'iframe' ? inner.get(frameId) : [];
    const states = content ? own : `${own} unreadable`.trim();
    lines.push({ depth, role, name, states, flags, id, place, world: world.number });
    for (const line of content ?? []) {
      const hidden = own.endsWith('hidden') && !line.states.endsWith('hidden');
      const states = hidden ? `${line.states} hidden`.trim() : line.states;
      lines.push({
        ...line,
        states,
        depth: depth + 1 + line.depth,
        flags: flags & IN_VIEW ? line.flags : line.flags & ~IN_VIEW,
      });
    }
  }
  return { lines, title: seen.title, world: world.number };
}
