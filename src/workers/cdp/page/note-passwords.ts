import { withTimeout } from '../../../core/with-timeout.ts';
import type { Browser } from '../browser.ts';
import type { CallScope } from './call-scope.ts';
import type { Page } from './page.ts';

/** A script's typing is held up for this long at most. */
const LOOK_MS = 1000;

/** Tells the lane's logs what the password fields hold now, in the documents that have been looked at. */
export async function notePasswords({ recorder }: Browser, page: Page): Promise<void> {
  await Promise.allSettled(
    page.injectedScripts().map(async (injected) => {
      for (const value of await injected.call('passwordValues')) recorder.of(page.tab.lane).notePassword(value);
    }),
  );
}

/** The same for a value that a step is about to enter. */
export function notePassword({ scope: { browser, lane } }: { scope: CallScope }, value: string): void {
  browser.recorder.of(lane.id).notePassword(value);
}

/** Whether a script's command enters text, after which the fields are to be looked at before it goes on. */
export function entersText(method: string, { text }: Record<string, unknown>): boolean {
  return /^Input\.(insertText|dispatchKeyEvent)$/.test(method) && typeof text === 'string' && /\S/.test(text);
}

/** A script's tab may have documents that nothing has looked at. */
export async function noteScriptedPasswords(browser: Browser, page: Page): Promise<void> {
  const look = async () => {
    await Promise.allSettled(page.tab.frames.all().map(async (frame) => page.injected(frame)));
    await notePasswords(browser, page);
  };
  await withTimeout(LOOK_MS, look());
}
