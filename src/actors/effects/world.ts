import { MAIN, type Source } from '../../core/browser/backends.ts';
import type { DisplayFacts } from '../../core/browser/facts.ts';
import { type Settings, sourcesOf } from '../../core/settings.ts';
import type { LaneId } from '../../core/tabs.ts';
import { Cdp } from '../cdp.ts';
import { Chrome } from '../chrome.ts';
import { Display } from '../display/display.ts';
import { Holdings, tabCounter } from '../holdings.ts';
import type { BrowserPaths, Paths } from '../paths.ts';
import { Presenter } from '../presenter.ts';
import { Pulse } from '../pulse.ts';
import type { Ledger } from '../records/ledger.ts';
import type { Records } from '../records/records.ts';
import { Scripts } from '../scripts/scripts.ts';
import { Secrets } from '../secrets/secrets.ts';

/** The things that the machines' effects act on, for one of the browsers. */
export interface World {
  paths: Paths;
  settings: Settings;
  ledger: Ledger;
  pulse: Pulse;
  chrome: Chrome;
  display: Display;
  presenter: Presenter;
  secrets: Secrets;

  source: Source;
  browserPaths: BrowserPaths;
  cdp: Cdp;
  scripts: Scripts;
  needBrowser(signal?: AbortSignal): Promise<DisplayFacts>;

  /** The same for every browser, by its name. */
  all: ReadonlyMap<string, World>;
  named(browser: string | undefined): World;
  /** The same for the browser that holds a lane. */
  of(lane: LaneId | undefined): World;
}

/** What the effects ask of the running machines. */
export interface Machines {
  needBrowser(browser: string, signal?: AbortSignal): Promise<DisplayFacts>;
  browserOf(lane: LaneId): string | undefined;
}

/** The main browser's world. */
export function makeWorld(
  { store: { paths }, settings, ledger, registry, inheritance }: Records,
  viewerUrl: (token: string) => Promise<string>,
  machines: Machines,
): World {
  const lastTab = tabCounter(registry?.lastTab ?? 0);
  const cdpOf = (name: string) =>
    new Cdp(
      new Holdings(
        lastTab,
        registry?.lanes.filter(({ browser }) => browser === name),
      ),
    );
  const mainCdp = cdpOf(MAIN);
  if (settings.PILLION_BROWSER === 'own' && !inheritance.survivors) mainCdp.holdings.forgetChrome();

  const all = new Map<string, World>();
  const named = (browser: string | undefined) => all.get(browser ?? MAIN) as World;
  const presenter = new Presenter({ paths, settings, viewerUrl });
  const shared = {
    paths,
    settings,
    ledger,
    pulse: new Pulse(),
    chrome: new Chrome({ paths, settings, ledger, cdp: mainCdp }),
    display: new Display({ paths, settings, ledger }),
    presenter,
    secrets: new Secrets(paths, process.env, () => presenter.desktop),
    all,
    named,
    of: (lane: LaneId | undefined) => named(lane && machines.browserOf(lane)),
  };
  for (const [name, source] of sourcesOf(settings)) {
    const [cdp, browserPaths] = [name === MAIN ? mainCdp : cdpOf(name), paths.browser(all.size)];
    const needBrowser = (signal?: AbortSignal) => machines.needBrowser(name, signal);
    all.set(name, { ...shared, source, browserPaths, cdp, scripts: new Scripts(cdp, browserPaths), needBrowser });
  }
  return named(MAIN);
}
