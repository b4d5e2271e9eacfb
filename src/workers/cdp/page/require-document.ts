import { codedError } from '../../../core/fault.ts';
import { withTimeout } from '../../../core/time.ts';
import type { CallScope } from './call-scope.ts';

const ARRIVAL_MS = 10_000;

/**
 * Refuses unless the tab has a document that may be looked at and can answer. Chrome would otherwise keep a command
 * until the dialog or the navigation ended, and run it after the call had failed.
 */
export async function requireDocument(scope: CallScope): Promise<void> {
  const { page, signal } = scope;
  await page.tab.interruptible(withTimeout(ARRIVAL_MS, page.tab.navigationEnded()));
  if (page.tab.navigating) {
    const what = `${page.tab.id} is still waiting for a site to answer`;
    throw codedError('TAB_UNRESPONSIVE', what, 'try again, or navigate elsewhere');
  }
  await refuseOutsideFiles(scope);
  signal.throwIfAborted();
}

/** Checks the local files that a tab shows, because an allowed one can link to or frame any other. */
export async function refuseOutsideFiles({ page, files }: CallScope): Promise<void> {
  for (const { url } of page.tab.frames.all()) if (url.startsWith('file:')) await files.allowed(url);
}
