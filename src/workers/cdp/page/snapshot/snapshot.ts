import { IN_VIEW, type Line, type PackedLine, type Snapshot } from '../../../../core/page/line.ts';
import { showsPdf } from '../../targets/frames.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import { lookInFrame } from '../child-frames.ts';
import type { Page } from '../page.ts';
import { withClosedRoots } from './discover.ts';
import { modalFirst } from './filter-lines.ts';

/** Takes one snapshot of the whole tab, with each frame's lines in its place. */
export async function takeSnapshot(page: Page, includeHidden = false): Promise<Snapshot> {
  const snapshot = await page.onCurrentDocument(async (main) =>
    snapshotOf(page, await page.injected(main), includeHidden),
  );
  return { ...snapshot, lines: modalFirst(snapshot.lines) };
}

async function snapshotOf(page: Page, injected: InjectedScript, includeHidden: boolean): Promise<Snapshot> {
  // The only elements of a PDF are those of Chrome's toolbar.
  if (showsPdf(injected.frame)) return { lines: [], views: new Map(), title: '', documentId: injected.documentId };
  const children = page.tab.frames.childrenOf(injected.frame.id);
  await page.tab.interruptible(Promise.all([page.listenersOf(injected).discover(), injected.noteFrames(children)]));
  const seen = await withClosedRoots(injected, () => injected.call('snapshot', includeHidden));

  const packed: PackedLine[] = JSON.parse(seen.lines);
  const inner = new Map<string | undefined, Line[] | undefined>();
  const views = new Map([[injected.documentId, seen.view]]);
  const addFrame = async (id: string | undefined) => {
    const snapshot = await lookInFrame(page, injected, id, (child) => snapshotOf(page, child, includeHidden));
    inner.set(id, snapshot?.lines);
    for (const [documentId, view] of snapshot?.views ?? []) views.set(documentId, view);
  };
  await Promise.all(packed.filter(([, role]) => role === 'iframe').map((line) => addFrame(line[8])));

  const lines: Line[] = [];
  for (const [depth, role, name, own, flags, id, place, extra, frameId] of packed) {
    const content = role === 'iframe' ? inner.get(frameId) : [];
    const pdf = role === 'iframe' && children.some((frame) => frame.id === frameId && showsPdf(frame));
    const states = pdf ? `pdf ${own}`.trim() : content ? own : `${own} unreadable`.trim();
    lines.push({
      depth,
      role,
      name,
      states,
      extra: extra || undefined,
      flags,
      id,
      place,
      documentId: injected.documentId,
    });
    for (const line of content ?? []) {
      const hidden = own.endsWith('hidden') && !line.states.endsWith('hidden');
      const states = hidden ? `${line.states} hidden`.trim() : line.states;
      const innerFlags = flags & IN_VIEW ? line.flags : line.flags & ~IN_VIEW;
      lines.push({ ...line, states, depth: depth + 1 + line.depth, flags: innerFlags });
    }
  }
  return { lines, title: seen.title, views, documentId: injected.documentId };
}
