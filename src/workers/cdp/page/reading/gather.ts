import type { Content, Part } from '../../../../core/page/content.ts';
import type { Wanted } from '../../../../injected/reading/read-content.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import { lookInFrame } from '../child-frames.ts';
import type { Page } from '../page.ts';
import { withClosedRoots } from '../snapshot/discover.ts';

export interface Gathered {
  contents: Content[];
  title: string;
  matches: number;
  /** How many frames did not answer. */
  unreadable: number;
}

/** Reads a document's content, with each frame's content in its place. */
export async function gather(page: Page, injected: InjectedScript, wanted: Wanted): Promise<Gathered> {
  const children = page.tab.frames.childrenOf(injected.frame.id);
  await injected.noteFrames(children);
  const read = await withClosedRoots(injected, () => injected.call('readContent', wanted));

  const all: Gathered = { contents: JSON.parse(read.json), title: read.title, matches: read.matches, unreadable: 0 };
  const fill = async (part: Part) => {
    const inside = { html: wanted.html, selector: part.searched ? wanted.selector : undefined };
    const inner = await lookInFrame(page, injected, part.value, (child) => gather(page, child, inside));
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
