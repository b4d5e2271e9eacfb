import type { Snapshot } from '../../../../core/page/line.ts';
import { quote } from '../../../../core/text.ts';
import { withTimeout } from '../../../../core/time.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { Page } from '../page.ts';
import { renderBody } from '../snapshot/body.ts';
import { renderChanges } from '../snapshot/changes.ts';
import { withUnreadFrames } from '../snapshot/match-lines.ts';
import { takeSnapshot } from '../snapshot/snapshot.ts';

/** Neither the person nor the agent waits longer than this for a snapshot. */
const SNAPSHOT_MS = 3000;
/** This is below the usual limit, because the text is escaped again inside JSON. */
const LIMIT = 8000;

function snapshotOf(page: Page): Promise<Snapshot | undefined> {
  const local = page.tab.frames.all().some(({ url }) => url.startsWith('file:'));
  // Which local files may be shown depends on the client, so those are left to `observe`.
  return local ? Promise.resolve(undefined) : withTimeout(SNAPSHOT_MS, takeSnapshot(page).catch(ignoreInterrupted));
}

/** Takes a snapshot at a handoff. The returned function reports what has changed since. */
export function rememberForPerson(page: Page): () => Promise<string | undefined> {
  // The snapshot is not waited for, so it may turn out to be of the next document.
  const [{ main }, handedOver] = [page.tab.frames, snapshotOf(page)];
  return async () => {
    const [before, after] = [await handedOver, await snapshotOf(page)];
    if (!after) return undefined;
    page.reported = after;
    const window = { limit: LIMIT, rest: () => 'observe the page' };
    if (before?.documentId === after.documentId && (!main || main === page.tab.frames.main))
      return renderChanges(
        before,
        { ...after, lines: withUnreadFrames(before.lines, after.lines) },
        page.refs.refOf,
        window,
      );
    // A GET form puts what the person typed in the query.
    const [address = ''] = page.tab.url.split(/[?#]/);
    const shown = after.lines.map((line) => ({ line }));
    const body = renderBody(shown, page.refs.refOf, window);
    return `tab ${page.tab.id} ${quote(after.title)} ${quote(address, 1000)}\npage\n${body}`.trimEnd();
  };
}
