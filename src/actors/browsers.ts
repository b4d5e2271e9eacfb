import type { Source } from '../core/browser/source.ts';
import { Cdp } from './cdp.ts';
import type { Machines } from './machines.ts';
import type { BrowserPaths, Paths } from './paths.ts';
import { Scripts } from './scripts/scripts.ts';

export type BrowserHandle = ReturnType<typeof browserHandle>;

/** Every configured browser, the main one first. */
export class Browsers {
  readonly all: BrowserHandle[];

  constructor(sources: ReadonlyMap<string, Source>, paths: Paths, lastTab: BigInt64Array, machines: Machines) {
    this.all = [...sources].map(([name, source], index) =>
      browserHandle(name, source, paths.browser(index), new Cdp(lastTab), machines),
    );
  }

  named(name: string): BrowserHandle {
    const browser = this.all.find((each) => each.name === name);
    if (!browser) throw new Error(`no browser is named ${name}`);
    return browser;
  }
}

/** The supervisor's side of one browser: its CDP worker, whose events go to the machines, and its script hosts. */
function browserHandle(name: string, source: Source, paths: BrowserPaths, cdp: Cdp, machines: Machines) {
  const scripts = new Scripts(cdp, paths);
  cdp.on('event', (event) => {
    if (event.type === 'downloaded') machines.emit('downloaded', event.bytes);
    else if ('lane' in event && event.type !== 'access.changed') machines.sendToLane(event.lane, event);
  });
  /** Waits until the browser runs, and has its machine start it if necessary. */
  const need = (signal?: AbortSignal) => machines.ask({ type: 'browser.need', browser: name }, signal);
  /** The worker, once any reconnection has finished. */
  const connected = async () => (cdp.connected ? cdp : need().then(() => cdp));
  const reportClosed = () => machines.send({ type: 'chrome.closed', browser: name });
  return { name, source, paths, cdp, scripts, need, connected, reportClosed };
}
