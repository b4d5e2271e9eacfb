import type { DisplayFacts } from '../../core/browser-facts.ts';
import type { Settings } from '../../core/settings.ts';
import { Cdp } from '../cdp.ts';
import { Chrome } from '../chrome.ts';
import { Display } from '../display/display.ts';
import { Holdings } from '../holdings.ts';
import type { Ledger } from '../ledger.ts';
import type { Paths } from '../paths.ts';
import { Presenter } from '../presenter.ts';
import { Pulse } from '../pulse.ts';
import type { Records } from '../records.ts';
import { Scripts } from '../scripts.ts';

/** The things that the machines' effects act on. */
export interface World {
  paths: Paths;
  settings: Settings;
  ledger: Ledger;
  pulse: Pulse;
  cdp: Cdp;
  chrome: Chrome;
  display: Display;
  scripts: Scripts;
  presenter: Presenter;
  needBrowser(signal?: AbortSignal): Promise<DisplayFacts>;
}

export function makeWorld(
  { store: { paths }, settings, ledger, registry, inheritance }: Records,
  viewerUrl: (token: string) => Promise<string>,
  needBrowser: World['needBrowser'],
): World {
  const cdp = new Cdp(new Holdings(registry));
  if (!inheritance.survivors) cdp.holdings.forgetChrome();
  return {
    paths,
    settings,
    ledger,
    pulse: new Pulse(),
    cdp,
    chrome: new Chrome({ paths, settings, ledger, cdp }),
    display: new Display({ paths, settings, ledger }),
    scripts: new Scripts(cdp, paths),
    presenter: new Presenter({ paths, settings, viewerUrl }),
    needBrowser,
  };
}
