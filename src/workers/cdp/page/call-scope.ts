import type { Capabilities } from '../../../core/browser/capabilities.ts';
import type { CdpEvent } from '../../../core/cdp-api.ts';
import type { CallPolicy } from '../../../core/guards/call-policy.ts';
import type { Secret } from '../../../core/secrets/secret.ts';
import type { BrowserDialogs } from '../services/browser-dialogs/browser-dialogs.ts';
import type { CookieFlusher } from '../services/contexts/cookie-flusher.ts';
import type { Downloads } from '../services/downloads/downloads.ts';
import type { AllowedFiles } from '../services/files/allowed-files.ts';
import type { Lane } from '../services/lanes/lane.ts';
import type { Logins } from '../services/logins/logins.ts';
import type { Recorder } from '../services/logs/recorder.ts';
import type { Walls } from '../services/walls/walls.ts';
import type { FocusLock } from '../services/windows/focus-lock.ts';
import type { BrowserTarget } from '../targets/browser-target.ts';
import type { StartedWork } from '../targets/started-work.ts';
import type { Tabs } from '../targets/tabs.ts';
import type { Page } from './page.ts';

/** The services that page tools and steps may use. */
export interface PageServices {
  browserTarget: BrowserTarget;
  capabilities: Capabilities;
  tabs: Tabs;
  focusLock: FocusLock;
  cookies: CookieFlusher;
  logins: Logins;
  dialogs: BrowserDialogs;
  downloads: Downloads;
  recorder: Recorder;
  walls: Walls;
  emit(event: CdpEvent): void;
}

/** One call of a page tool. */
export interface CallScope {
  services: PageServices;
  lane: Lane;
  page: Page;
  files: AllowedFiles;
  secrets: Secret[];
  policy: CallPolicy;
  /** Aborted when the call is cancelled or out of time. Nothing may reach the page after that. */
  signal: AbortSignal;
  /** What is to be stopped in that case. */
  started: StartedWork;
  /** What the lane's pages have put on the clipboard during this call, and no head has told yet. */
  copied: string[];
  /** The head lines that this call has taken from its lane, kept so that a later failure can still report them. */
  taken: { opened: string[]; events: string[] };
}
