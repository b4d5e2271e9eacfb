import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { findChrome } from '../../src/actors/launch/find-chrome.ts';
import { NO_ADDRESS_BAR_PAGES } from '../../src/core/browser/chrome-flags.ts';
import { STILL_TOOLBAR } from '../../src/core/browser/display-flags.ts';
import { offlineFlags } from '../../src/core/browser/offline-flags.ts';

export const executable = findChrome(process.env.PILLION_CHROME);

export { offlineFlags };

/** The offline flags, and flags that turn off work of Chrome's that no test looks at. */
export const leanFlags = [...offlineFlags, NO_ADDRESS_BAR_PAGES, STILL_TOOLBAR];

/** Writes a shell script that starts the browser offline with `more` flags, and gives its path. */
export function writeLauncher(folder, more = []) {
  const words = [executable, ...offlineFlags, ...more].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  const file = path.join(folder, 'launcher');
  fs.writeFileSync(file, `#!/bin/sh\nexec ${words.join(' ')} "$@"\n`, { mode: 0o755 });
  return file;
}

/** Starts a second browser, in which a test opens the viewer as the person would. */
export function launchPerson() {
  return chromium.launch({ executablePath: executable, args: leanFlags });
}
