import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { findChrome } from '../../src/actors/find-chrome.ts';

export const executable = findChrome(process.env.PILLION_CHROME);

/** Keeps a test's browser off the network. Every host name leads to loopback, so tests can stand in for any site. */
export const offlineFlags = [
  '--no-first-run',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * 127.0.0.1',
];

/** An executable that starts the browser offline, with `more` flags. */
export function writeLauncher(folder, more = []) {
  const words = [executable, ...offlineFlags, ...more].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  const file = path.join(folder, 'launcher');
  fs.writeFileSync(file, `#!/bin/sh\nexec ${words.join(' ')} "$@"\n`, { mode: 0o755 });
  return file;
}

/** A second browser, to play the person. */
export function launchPerson() {
  return chromium.launch({ executablePath: executable, args: offlineFlags });
}
