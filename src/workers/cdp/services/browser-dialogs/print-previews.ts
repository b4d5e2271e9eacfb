import { withTimeout } from '../../../../core/time.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import type { Tab } from '../../targets/tab.ts';

/** What the preview's own Cancel button runs. A preview that is still starting has no `chrome.send`. */
const CANCEL = "['closePrintPreviewDialog', 'dialogClose'].forEach((message) => chrome.send?.(message))";
const REPEAT_MS = 250;
const CLOSE_MS = 10_000;

/**
 * Cancels the print previews of `tabs`, and says whether there was one. A tab takes no input while its preview is open.
 * Only its title says whose a preview is, so one that could be that of a tab in `kept` is left.
 */
export async function cancelPrintPreviews(
  browserTarget: BrowserTarget,
  tabs: Tab[],
  kept: Tab[] = [],
): Promise<boolean> {
  const targets = await browserTarget.targets([{ type: 'page' }]);
  const cancelling = targets
    .filter(({ url }) => url.startsWith('chrome://print'))
    .flatMap(({ targetId, title, browserContextId }) => {
      const alike = targets.filter((each) => each.title === title && each.browserContextId === browserContextId);
      const isAlike = (tab: Tab) => alike.some((each) => each.targetId === tab.targetId);
      const tab = tabs.find(isAlike);
      return tab && !kept.some(isAlike) ? cancel(tab, targetId).catch(ignoreClosed) : [];
    });
  return (await Promise.all(cancelling)).length > 0;
}

/** Neither `Target.closeTarget` nor the Escape key by CDP closes a preview. */
async function cancel(tab: Tab, targetId: string): Promise<void> {
  const session = await tab.openSession(targetId);
  const gone = new Promise<void>((resolve) => session.once('gone', resolve));
  for (let waited = 0; waited < CLOSE_MS && !session.ended; waited += REPEAT_MS) {
    session.post('Runtime.evaluate', { expression: CANCEL });
    await withTimeout(REPEAT_MS, gone);
  }
  if (!session.ended) await session.detach();
}
