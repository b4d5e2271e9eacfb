import { setTimeout as sleep } from 'node:timers/promises';
import { withTimeout } from '../../../../core/time.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { BrowserTarget } from '../../targets/browser-target.ts';
import type { Tab } from '../../targets/tab.ts';

/** What the preview's own Cancel button runs. A preview that is still starting has no `chrome.send`. */
const CANCEL = "['closePrintPreviewDialog', 'dialogClose'].forEach((message) => chrome.send?.(message))";
const REPEAT_MS = 250;
const CLOSE_MS = 10_000;

const isPreview = ({ url }: { url: string }) => url.startsWith('chrome://print');

/**
 * Cancels the print previews of `tabs`, and says whether there was one. A tab takes no input while its preview is open.
 * Only its title says whose a preview is, so one that could be that of a tab in `kept` is left.
 */
export async function cancelPrintPreviews(
  browserTarget: BrowserTarget,
  tabs: Tab[],
  kept: Tab[] = [],
): Promise<boolean> {
  const previews = await findPreviews(browserTarget);
  const cancelling = previews.flatMap(({ targetId, owners }) => {
    const isOwner = (tab: Tab) => owners.includes(tab.targetId);
    const tab = tabs.find(isOwner);
    return tab && !kept.some(isOwner) ? cancel(tab, targetId).catch(ignoreClosed) : [];
  });
  return (await Promise.all(cancelling)).length > 0;
}

/** Each preview, with the pages whose title it has. A preview takes that title only once it has loaded. */
async function findPreviews(browserTarget: BrowserTarget): Promise<{ targetId: string; owners: string[] }[]> {
  for (let waited = 0; ; waited += REPEAT_MS) {
    const targets = await browserTarget.targets([{ type: 'page' }]);
    const pages = targets.filter((target) => !isPreview(target));
    const previews = targets.filter(isPreview).map(({ targetId, title, browserContextId }) => {
      const alike = pages.filter((page) => page.title === title && page.browserContextId === browserContextId);
      return { targetId, owners: alike.map((page) => page.targetId) };
    });
    if (waited >= CLOSE_MS || previews.every(({ owners }) => owners.length > 0)) return previews;
    await sleep(REPEAT_MS);
  }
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
