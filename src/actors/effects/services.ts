import type { DisplayFacts } from '../../core/browser/facts.ts';
import { MAIN_BROWSER, type Source } from '../../core/browser/source.ts';
import { type Settings, sourcesOf } from '../../core/settings.ts';
import type { LaneId } from '../../core/tabs.ts';
import { Cdp } from '../cdp.ts';
import { Chrome } from '../chrome.ts';
import { Display } from '../display/display.ts';
import { Heartbeat } from '../heartbeat.ts';
import { Holdings, tabCounter } from '../holdings.ts';
import type { BrowserPaths, Paths } from '../paths.ts';
import { Presenter } from '../presenter.ts';
import type { ProcessRegistry } from '../records/process-registry.ts';
import type { Records } from '../records/records.ts';
import { Scripts } from '../scripts/scripts.ts';
import { Secrets } from '../secrets/secrets.ts';

/** The things that the machines' effects act on, for one of the browsers. */
export interface Services {
  paths: Paths;
  settings: Settings;
  processRegistry: ProcessRegistry;
  heartbeat: Heartbeat;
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
  all: ReadonlyMap<string, Services>;
  named(browser: string | undefined): Services;
  /** The same for the browser that holds a lane. */
  of(lane: LaneId | undefined): Services;
}

/** What the effects ask of the running machines. */
export interface Machines {
  needBrowser(browser: string, signal?: AbortSignal): Promise<DisplayFacts>;
  browserOf(lane: LaneId): string | undefined;
}

/** The main browser's world. */
export function createServices(
  { store: { paths }, settings, processRegistry, registry, inheritance }: Records,
  viewerUrl: (token: string) => Promise<string>,
  machines: Machines,
): Services {
  const lastTab = tabCounter(registry?.lastTab ?? 0);
  const cdpOf = (name: string) =>
    new Cdp(
      new Holdings(
        lastTab,
        registry?.lanes.filter(({ browser }) => browser === name),
      ),
    );
  const mainCdp = cdpOf(MAIN_BROWSER);
  if (settings.PILLION_BROWSER === 'own' && !inheritance.survivors) mainCdp.holdings.forgetChrome();

  const all = new Map<string, Services>();
  const named = (browser: string | undefined) => all.get(browser ?? MAIN_BROWSER) as Services;
  const presenter = new Presenter({ paths, settings, viewerUrl });
  const shared = {
    paths,
    settings,
    processRegistry,
    heartbeat: new Heartbeat(),
    chrome: new Chrome({ paths, settings, processRegistry, cdp: mainCdp }),
    display: new Display({ paths, settings, processRegistry }),
    presenter,
    secrets: new Secrets(paths, process.env, () => presenter.desktop),
    all,
    named,
    of: (lane: LaneId | undefined) => named(lane && machines.browserOf(lane)),
  };
  for (const [name, source] of sourcesOf(settings)) {
    const [cdp, browserPaths] = [name === MAIN_BROWSER ? mainCdp : cdpOf(name), paths.browser(all.size)];
    const needBrowser = (signal?: AbortSignal) => machines.needBrowser(name, signal);
    all.set(name, { ...shared, source, browserPaths, cdp, scripts: new Scripts(cdp, browserPaths), needBrowser });
  }
  return named(MAIN_BROWSER);
}
