import type { DisplayFacts } from '../../core/browser-facts.ts';
import type { Settings } from '../../core/settings.ts';
import type { Cdp } from '../cdp.ts';
import type { Chrome } from '../chrome.ts';
import type { Display } from '../display/display.ts';
import type { Paths } from '../paths.ts';
import type { Presenter } from '../presenter.ts';
import type { Scripts } from '../scripts.ts';

/** The things that the machines' effects act on. */
export interface World {
  paths: Paths;
  settings: Settings;
  cdp: Cdp;
  chrome: Chrome;
  display: Display;
  scripts: Scripts;
  presenter: Presenter;
  needBrowser(signal: AbortSignal): Promise<DisplayFacts>;
}
