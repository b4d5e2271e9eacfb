import type { CallPolicy } from '../../../core/guards/call-policy.ts';
import type { Secret } from '../../../core/secrets/secret.ts';
import type { Browser } from '../browser.ts';
import type { AllowedFiles } from '../services/files/allowed-files.ts';
import type { Lane } from '../services/lanes/lane.ts';
import type { Page } from './page.ts';

/** One call of a page tool. */
export interface CallScope {
  browser: Browser;
  lane: Lane;
  page: Page;
  files: AllowedFiles;
  secrets: Secret[];
  policy: CallPolicy;
  /** Aborted when the call is cancelled or out of time. Nothing may reach the page after that. */
  signal: AbortSignal;
}
