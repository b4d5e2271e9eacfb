import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { NO_ADDRESS_BAR_PAGES, sandboxFlags } from '../core/browser/chrome-flags.ts';
import { PANEL } from '../core/browser/display-flags.ts';
import { type Fault, fault, logError, PillionError } from '../core/fault.ts';
import type { PresenterKind, ViewerLink } from '../core/handoff.ts';
import type { Settings, Variables } from '../core/settings.ts';
import { withTimeout } from '../core/time.ts';
import { IS_ROOT, platform } from '../platform/index.ts';
import { findChrome } from './launch/find-chrome.ts';
import { Notifier } from './notify/notifier.ts';
import type { Paths } from './paths.ts';
import { endProcess, isRunning } from './processes/processes.ts';
import { type Program, startProgram } from './processes/program.ts';

/** A browser that cannot open a window exits within this time. */
const FAILS_FAST_MS = 1000;

interface Dependencies {
  paths: Paths;
  settings: Settings;
  /** Starts the viewer's server if it is not running, and returns the URL for a token. */
  viewerUrl(token: string): Promise<string>;
}

/** Presents the viewer to the person: as a window on their desktop, or as a link. */
export class Presenter {
  /** The desktop's environment variables, from the last client that had a desktop. */
  desktop: Variables = {};
  readonly notifier: Notifier;
  readonly #dependencies: Dependencies;
  readonly #windows = new Map<string, Program>();
  readonly #closing = new Set<Promise<unknown>>();

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
    this.notifier = new Notifier(dependencies.settings);
  }

  get kind(): PresenterKind {
    return this.#dependencies.settings.PILLION_PRESENTER ?? (platform.hasDesktop(this.desktop) ? 'local' : 'web');
  }

  async link(token = randomBytes(24).toString('base64url')): Promise<ViewerLink> {
    const { kind: presenter } = this;
    const local = await this.#dependencies.viewerUrl(token);
    return { token, url: (presenter === 'web' && this.publicUrl(token)) || local, presenter };
  }

  /** The viewer's URL behind the person's proxy or tunnel, if they have set one. */
  publicUrl(token: string): string | undefined {
    const base = this.#dependencies.settings.PILLION_PUBLIC_URL;
    return base && `${base}${token}/`;
  }

  /** Opens a window for a `local` link, unless it already has one. */
  async present(
    { token, url, presenter }: ViewerLink,
    shape: 'full' | 'panel' = 'full',
    signal?: AbortSignal,
  ): Promise<void> {
    const open = this.#windows.get(token);
    if (presenter !== 'local' || (open && isRunning(open))) return;
    signal?.throwIfAborted();
    const { paths, settings } = this.#dependencies;
    const executable = findChrome(settings.PILLION_VIEWER ?? settings.PILLION_CHROME, 'PILLION_VIEWER');
    // With its own profile, the window gets its own process, which can be ended without closing the person's browser.
    const profile = fs.mkdtempSync(path.join(paths.run, 'viewer-'));
    const { width, height } = settings.PILLION_SCREEN;
    const flags = [
      `--user-data-dir=${profile}`,
      ...(shape === 'panel'
        ? [`--window-size=${PANEL.width},${PANEL.height}`, '--window-position=0,0']
        : [`--window-size=${width + 380},${height + 140}`]),
      NO_ADDRESS_BAR_PAGES,
      '--no-first-run',
      '--no-default-browser-check',
      '--password-store=basic',
      ...sandboxFlags(IS_ROOT),
      `--app=${url}`,
    ];
    const env = { ...process.env, ...this.desktop };
    const window = startProgram(executable, flags, { log: paths.log('viewer'), env });
    this.#windows.set(token, window);
    const cleared = window.ended
      .then(() => fs.promises.rm(profile, { recursive: true, force: true, maxRetries: 5 }))
      .catch(logError);
    this.#closing.add(cleared);
    void cleared.then(() => this.#closing.delete(cleared));
    const failure = await withTimeout(FAILS_FAST_MS, this.failureOf(token));
    if (failure) throw new PillionError(failure);
  }

  /** Settles when the token's window ends, with a fault unless the person or Pillion closed it. */
  async failureOf(token: string): Promise<Fault | undefined> {
    const window = this.#windows.get(token);
    const ended = await window?.ended;
    // A launcher that passes the address on to a running browser also exits with 0.
    if (!ended || ended.startsWith('exited with code 0') || this.#windows.get(token) !== window) return undefined;
    const next =
      'call again to open another; or set PILLION_PRESENTER=web for a link, or PILLION_VIEWER to another browser';
    return fault('VIEWER_FAILED', `the viewer's window ${ended}`, next);
  }

  dismiss(token: string): void {
    const window = this.#windows.get(token);
    this.#windows.delete(token);
    if (window) endProcess(window).catch(logError);
  }

  async dismissAll(): Promise<void> {
    for (const token of [...this.#windows.keys()]) this.dismiss(token);
    await withTimeout(7000, Promise.all(this.#closing));
  }
}
