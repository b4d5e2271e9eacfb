import { type Content, type Part, partsIn } from '../../../../core/page/content.ts';
import type { Wanted } from '../../../../injected/reading/read-content.ts';
import { showsPdf } from '../../targets/frames.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import { lookInFrame } from '../child-frames.ts';
import type { Page } from '../page.ts';
import { withClosedRoots } from '../snapshot/discover.ts';
import { type Collecting, noticesOf, withUndrawn } from './collect.ts';

export interface Gathered {
  contents: Content[];
  title?: string;
  matches: number;
  /** How many frames did not answer. */
  unreadable: number;
  /** Head lines that say what else is left out. */
  notices: string[];
}

/** Reads a document's content, with each frame's content in its place. */
export async function gather(
  page: Page,
  injected: InjectedScript,
  wanted: Wanted,
  collecting: Collecting,
): Promise<Gathered> {
  if (showsPdf(injected.frame)) {
    const searched = wanted.selector !== undefined;
    return {
      contents: [{ kind: 'pdf', kids: [], value: injected.frame.id, searched }],
      matches: 0,
      unreadable: 0,
      notices: [],
    };
  }
  const children = page.tab.frames.childrenOf(injected.frame.id);
  await injected.noteFrames(children);
  const read = await withUndrawn(page.tab, injected, collecting, () =>
    withClosedRoots(injected, () => injected.call('readContent', wanted)),
  );

  const all: Gathered = {
    contents: JSON.parse(read.json),
    title: read.title,
    matches: read.matches,
    unreadable: 0,
    notices: noticesOf(read.leftOut),
  };
  const fill = async (part: Part) => {
    const inside = { html: wanted.html, selector: part.searched ? wanted.selector : undefined };
    const gatherInside = (child: InjectedScript) => gather(page, child, inside, collecting);
    const inner = await lookInFrame(page, injected, part.value, gatherInside, () => collecting.scrolling > 0);
    all.notices.push(...(inner?.notices ?? []));
    part.kids = inner?.contents ?? [];
    all.unreadable += inner?.unreadable ?? 1;
    if (part.searched) all.matches += inner?.matches ?? 0;
  };
  if (children.length > 0) await Promise.all(partsIn(all.contents, 'frame').map(fill));
  return all;
}
