import type { Snapshot } from '../../../../core/page/line.ts';
import { quote } from '../../../../core/text.ts';
import { withTimeout } from '../../../../core/with-timeout.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { Page } from '../page.ts';
import { renderBody } from '../snapshot/body.ts';
import { renderChanges } from '../snapshot/changes.ts';
import { takeSnapshot } from '../snapshot/snapshot.ts';

/** Neither the person nor the agent waits longer than this for a look at the page. */
const LOOK_MS = 3000;
/** It travels as a JSON string, in which every quote grows. */
const LIMIT = 8000;

function look(page: Page): Promise<Snapshot | undefined> {
  const local = page.tab.frames.all().some(({ url }) => url.startsWith('file:'));
  // Which local files may be shown depends on the client, so those are left to `observe`.
  return local ? Promise.resolve(undefined) : withTimeout(LOOK_MS, takeSnapshot(page).catch(ignoreInterrupted));
}

/** Looks at a tab as it is handed over. The function tells what has changed since, as a report's body does. */
export function rememberForPerson(page: Page): () => Promise<string | undefined> {
  const handedOver = look(page);
  return async () => {
    const [before, after] = [await handedOver, await look(page)];
    if (!after) return undefined;
    page.reported = after;
    const window = { limit: LIMIT, rest: () => 'observe the page' };
    if (before?.documentId === after.documentId)
      return renderChanges(before.lines, after.lines, page.refs.refOf, window);
    // A form sent by GET has what was typed in its query.
    const [address = ''] = page.tab.url.split(/[?#]/);
    const body = renderBody(
      after.lines.map((line) => ({ line })),
      page.refs.refOf,
      window,
    );
    return `tab ${page.tab.id} ${quote(after.title)} ${quote(address, 1000)}\npage\n${body}`.trimEnd();
  };
}
