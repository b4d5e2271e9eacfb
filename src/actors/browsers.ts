import type { DisplayFacts } from '../core/browser/facts.ts';
import type { Source } from '../core/browser/source.ts';
import { Cdp } from './cdp.ts';
import type { Machines } from './machines.ts';
import type { BrowserPaths, Paths } from './paths.ts';
import { Scripts } from './scripts/scripts.ts';

/** The supervisor's side of one configured browser: its CDP worker and its script hosts. */
export class BrowserHandle {
  readonly name: string;
  readonly source: Source;
  readonly paths: BrowserPaths;
  readonly cdp: Cdp;
  readonly scripts: Scripts;
  readonly #machines: Machines;

  constructor(name: string, source: Source, paths: BrowserPaths, cdp: Cdp, machines: Machines) {
    this.name = name;
    this.source = source;
    this.paths = paths;
    this.cdp = cdp;
    this.scripts = new Scripts(cdp, paths);
    this.#machines = machines;
    cdp.on('event', (event) => {
      if (event.type === 'downloaded') machines.emit('downloaded', event.bytes);
      else if ('lane' in event && event.type !== 'access.changed') machines.sendToLane(event.lane, event);
    });
  }

  /** Waits until the browser runs, and has its machine start it if necessary. */
  need(signal?: AbortSignal): Promise<DisplayFacts> {
    return this.#machines.ask({ type: 'browser.need', browser: this.name }, signal);
  }

  /** The worker, once any reconnection has finished. */
  async connected(): Promise<Cdp> {
    if (!this.cdp.connected) await this.need();
    return this.cdp;
  }

  /** Tells the lanes that Pillion's own Chrome has ended. */
  reportClosed(): void {
    this.#machines.send({ type: 'chrome.closed', browser: this.name });
  }
}

/** Every configured browser, the main one first. */
export class Browsers {
  readonly all: BrowserHandle[];

  constructor(sources: ReadonlyMap<string, Source>, paths: Paths, lastTab: BigInt64Array, machines: Machines) {
    this.all = [...sources].map(
      ([name, source], index) => new BrowserHandle(name, source, paths.browser(index), new Cdp(lastTab), machines),
    );
  }

  named(name: string): BrowserHandle {
    const browser = this.all.find((each) => each.name === name);
    if (!browser) throw new Error(`no browser is named ${name}`);
    return browser;
  }
}
