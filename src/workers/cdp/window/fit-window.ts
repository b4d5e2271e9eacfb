import { setTimeout as sleep } from 'node:timers/promises';
import type { CdpSettings } from '../../../core/cdp-api.ts';
import { FILL_TITLE } from '../../../core/display-flags.ts';
import type { Arrival } from '../arrivals.ts';
import type { Session } from '../session.ts';

const FILL_MS = 3000;

/** Gives the screen's size to the window of a blank page that Pillion has opened. */
export async function fitWindow(root: Session, { display, screen }: CdpSettings, page: Arrival): Promise<void> {
  if (display === 'sway') await askToFill(root, page);
  if (display !== 'headless') return;
  // A headless window still leaves room for a toolbar, and there the screen's size is meant for the page.
  const { windowId } = await root.send('Browser.getWindowForTarget', { targetId: page.info.targetId });
  await root.send('Browser.setContentsSize', { windowId, ...screen });
}

/** To sway, only a title can tell a browser window from a popup. */
async function askToFill(root: Session, { session, info: { targetId } }: Arrival): Promise<void> {
  const run = async (expression: string) => (await session.send('Runtime.evaluate', { expression })).result.value;
  const [width, height] = [await run('screen.width'), await run('screen.height')];
  const fills = async () => {
    const { bounds } = await root.send('Browser.getWindowForTarget', { targetId });
    return Number(bounds.width) >= width && Number(bounds.height) >= height;
  };
  if (await fills()) return;
  await run(`document.title = '${FILL_TITLE}'`);
  const deadline = performance.now() + FILL_MS;
  while (!(await fills()) && performance.now() < deadline) await sleep(10);
  await run('document.querySelector("title").remove()');
}
