import { within } from '../../../core/within.ts';
import type { Browser } from '../browser.ts';
import type { Job } from './job.ts';
import type { Page } from './page.ts';

/** A script's typing is held up for this long at most. */
const LOOK_MS = 1000;

/** Tells the lane's logs what the password fields hold now, in the documents that have been looked at. */
export async function notePasswords({ capture }: Browser, page: Page): Promise<void> {
  await Promise.allSettled(
    page.worlds().map(async (world) => {
      for (const value of await world.call('passwordValues')) capture.of(page.tab.lane).notePassword(value);
    }),
  );
}

/** The same for a value that a step is about to enter. */
export function notePassword({ job: { browser, lane } }: { job: Job }, value: string): void {
  browser.capture.of(lane.id).notePassword(value);
}

/** Whether a script's command enters text, after which the fields are to be looked at before it goes on. */
export function entersText(method: string, { text }: Record<string, unknown>): boolean {
  return /^Input\.(insertText|dispatchKeyEvent)$/.test(method) && typeof text === 'string' && /\S/.test(text);
}

/** A script's tab may have documents that nothing has looked at. */
export async function noteScriptedPasswords(browser: Browser, page: Page): Promise<void> {
  const look = async () => {
    await Promise.allSettled(page.tab.frames.all().map(async (frame) => page.world(frame)));
    await notePasswords(browser, page);
  };
  await within(LOOK_MS, look());
}
