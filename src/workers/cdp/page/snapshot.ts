import { IN_VIEW, type Line, type PackedLine } from '../../../core/page/line.ts';
import { modalFirst } from '../../../core/page/select.ts';
import { discoverFrames, discoverListeners, withClosedRoots } from './discover.ts';
import { lookInFrame } from './in-frame.ts';
import type { Page } from './page.ts';
import type { World } from './world.ts';

export interface Snapshot {
  lines: Line[];
  title: string;
  /** The main document's world: after a navigation it is another. */
  world: number;
}

/** One tree for the whole tab. */
export async function takeSnapshot(page: Page, includeHidden = false): Promise<Snapshot> {
  const snapshot = await page.onCurrentDocument(async (main) => lookAt(page, await page.world(main), includeHidden));
  return { ...snapshot, lines: modalFirst(snapshot.lines) };
}

async function lookAt(page: Page, world: World, includeHidden: boolean): Promise<Snapshot> {
  await page.guard(Promise.all([discoverListeners(world), discoverFrames(world, page.childFrames(world.frame))]));
  const seen = await withClosedRoots(world, () => world.call('snapshot', includeHidden));

  const packed: PackedLine[] = JSON.parse(seen.lines);
  const inner = new Map<string | undefined, Line[] | undefined>();
  const lookInside = async (id: string | undefined) => {
    inner.set(id, (await lookInFrame(page, world, id, (child) => lookAt(page, child, includeHidden)))?.lines);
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
