import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { evaluateSource } from '../../scripts/bundling.mjs';
import { memoryOf } from '../proc.mjs';

const { offlineFlags } = await evaluateSource('src/core/browser/offline-flags.ts');
const { findChrome } = await evaluateSource('src/actors/launch/find-chrome.ts');

export const executable = findChrome(process.env.PILLION_CHROME);
const VIEWPORT = { width: 1280, height: 720 };
const MARK = 'BENCH_SANDBOX';

const live = new Set();
process.on('exit', () => {
  for (const sandbox of live) sandbox.end();
});
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130));

/** An empty home for one server's clients. Their processes inherit a mark, by which detached ones too are found. */
export class Sandbox {
  clients = 0;
  #mark = randomUUID();

  constructor() {
    const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'peers-')));
    const [work, HOME, TMPDIR, XDG_RUNTIME_DIR] = ['work', 'home', 'tmp', 'run'].map((name) =>
      fs.mkdirSync(path.join(folder, name), { recursive: true, mode: 0o700 }),
    );
    this.places = { folder, work, browser: writeLauncher(folder), viewport: VIEWPORT };
    this.env = { PATH: process.env.PATH, LANG: process.env.LANG, HOME, TMPDIR, XDG_RUNTIME_DIR, [MARK]: this.#mark };
    live.add(this);
  }

  /** The PSS of all its processes, in MB. */
  memory() {
    return this.#pids().reduce((sum, pid) => sum + (unlessGone(() => memoryOf(pid).pss) ?? 0), 0);
  }

  end() {
    if (!live.delete(this)) return;
    // The second pass is for what was forked during the first.
    for (let pass = 0; pass < 2; pass++) for (const pid of this.#pids()) unlessGone(() => process.kill(pid, 'SIGKILL'));
    fs.rmSync(this.places.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Those with the mark, and their descendants, since Chrome writes over its environment. */
  #pids() {
    const read = (pid, file) => unlessGone(() => fs.readFileSync(`/proc/${pid}/${file}`, 'latin1')) ?? '';
    const all = fs.readdirSync('/proc').map(Number).filter(Boolean);
    const parents = new Map(all.map((pid) => [pid, Number(read(pid, 'status').match(/^PPid:\s*(\d+)/m)?.[1])]));
    const found = new Set(all.filter((pid) => read(pid, 'environ').includes(`${MARK}=${this.#mark}\0`)));
    for (const parent of found) for (const pid of all) if (parents.get(pid) === parent) found.add(pid);
    return [...found];
  }
}

/** Every server starts the browser through this, so none can drop a flag. */
function writeLauncher(folder) {
  const flags = [...(process.getuid() === 0 ? ['--no-sandbox'] : []), ...offlineFlags];
  const words = [executable, ...flags].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  const file = path.join(folder, 'chromium');
  fs.writeFileSync(file, `#!/bin/sh\nexec ${words.join(' ')} "$@"\n`, { mode: 0o755 });
  return file;
}

function unlessGone(use) {
  try {
    return use();
  } catch {
    // The process ended after the listing, or is another user's.
    return undefined;
  }
}
