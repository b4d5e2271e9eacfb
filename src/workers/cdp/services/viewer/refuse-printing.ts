import { setTimeout as sleep } from 'node:timers/promises';
import { NO_PRINTING } from '../../../../core/viewer/screen.ts';
import { cancelPrintPreviews } from '../browser-dialogs/print-previews.ts';
import type { ViewerSession } from './viewer-session.ts';

/** No event announces a print preview, and its page is stopped. */
const POLL_MS = 1000;

/** Cancels the shown tab's print previews while the viewer lasts, as a screencast leaves them out of its picture. */
export async function refusePrinting(viewer: ViewerSession): Promise<void> {
  const { browserTarget, settings } = viewer.dependencies;
  if (settings.display === 'headless') return;
  for (; !viewer.subscriptions.disposed; await sleep(POLL_MS)) {
    const tab = viewer.shownTab.current;
    if (tab && (await cancelPrintPreviews(browserTarget, [tab]))) viewer.send({ type: 'notice', text: NO_PRINTING });
  }
}
