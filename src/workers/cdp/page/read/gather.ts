import type { Content, Part } from '../../../../core/read/content.ts';
import { alreadyGone, within } from '../../../../core/within.ts';
import type { Wanted } from '../agent/read/read-content.ts';
import { discoverClosedRoots, discoverFrames } from '../discover.ts';
import type { Page } from '../page.ts';
import type { World } from '../world.ts';

/** A frame that is stuck must not keep the rest of the tab from being read. */
const FRAME_MS = 5000;
const MAX_SHADOW_ROUNDS = 10;

export interface Gathered {
  contents: Content[];
  title: string;
  matches: number;
  /** How many frames did not answer. */
  unreadable: number;
}

/** A document's content, with that of each of its frames in its place. */
export async function gather(page: Page, world: World, wanted: Wanted): Promise<Gathered> {
  const children = page.childFrames(world.frame);
  await page.guard(discoverFrames(world, children));
  let read = await world.call('readContent', wanted);
  for (let round = 0; read.suspects > 0 && round < MAX_SHADOW_ROUNDS && (await discoverClosedRoots(world)); round++) {
    read = await world.call('readContent', wanted);
  }

  const all: Gathered = { contents: JSON.parse(read.json), title: read.title, matches: read.matches, unreadable: 0 };
  const fill = async (part: Part) => {
    const frame = page.tab.frames.get(part.value ?? '');
    const inside = { html: wanted.html, selector: part.searched ? wanted.selector : undefined };
    const work = frame && page.world(frame).then((inner) => gather(page, inner, inside));
    const inner = work && (await within(FRAME_MS, work.catch(alreadyGone)));
    part.kids = inner?.contents ?? [];
    all.unreadable += inner?.unreadable ?? 1;
    if (part.searched) all.matches += inner?.matches ?? 0;
  };
  if (children.length > 0) await Promise.all(framesIn(all.contents).map(fill));
  return all;
}

function framesIn(contents: Content[], found: Part[] = []): Part[] {
  for (const content of contents) {
    if (typeof content === 'string') continue;
    if (content.kind === 'frame') found.push(content);
    else framesIn(content.kids, found);
  }
  return found;
}
