import type { BrowserContext, Dialog, Page } from 'playwright-core';

const open = new WeakMap<Page, Dialog>();

/** Playwright dismisses a dialog that nobody listens for. Answering one is the caller's choice, or the person's. */
export function keepDialogsOpen(context: BrowserContext): void {
  context.on('dialog', (dialog) => {
    const page = dialog.page();
    if (page) open.set(page, dialog);
  });
}

/** The last dialog that the page opened. */
export function lastDialog(page: Page): Dialog | undefined {
  return open.get(page);
}
