import type { Terms } from '../../../core/guards/verdict.ts';
import type { Secret } from '../../../core/secrets/secret.ts';
import type { Browser } from '../browser.ts';
import type { Lane } from '../lane.ts';
import type { Files } from './files.ts';
import type { Page } from './page.ts';

/** One call of a page tool. */
export interface Job {
  browser: Browser;
  lane: Lane;
  page: Page;
  files: Files;
  secrets: Secret[];
  terms: Terms;
  /** Aborted when the call is cancelled or out of time. Nothing may reach the page after that. */
  signal: AbortSignal;
}
