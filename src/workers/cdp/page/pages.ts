import path from 'node:path';
import { fault, PillionError } from '../../../core/fault.ts';
import type { PageCall, PageOutcome } from '../../../core/page/request.ts';
import { hiddenOf, maskOf } from '../../../core/secrets/mask.ts';
import type { Secret } from '../../../core/secrets/secret.ts';
import type { Browser } from '../browser.ts';
import { oversee } from '../guards/oversee.ts';
import type { Lane } from '../lane.ts';
import type { Tab } from '../tabs/tab.ts';
import { Files } from './files.ts';
import { Page } from './page.ts';
import { rememberForPerson } from './person-changes.ts';
import type { RefNumbers } from './ref-numbers.ts';
import { runPageTool } from './run.ts';

/** One lane's use of the page tools. */
export class Pages {
  readonly #browser: Browser;
  readonly #lane: Lane;
  readonly #pages = new WeakMap<Tab, Page>();
  readonly #refNumbers: RefNumbers;
  /** Tells what the person has changed in the tab that was last handed over. */
  personChanges?: () => Promise<string | undefined>;
  readonly #running = new Map<AbortController, Page>();

  constructor(browser: Browser, lane: Lane, refNumbers: RefNumbers) {
    this.#refNumbers = refNumbers;
    this.#browser = browser;
    this.#lane = lane;
  }

  of(tab: Tab): Page {
    const page = this.#pages.get(tab) ?? new Page(tab, this.#refNumbers);
    this.#pages.set(tab, page);
    return page;
  }

  async run(tab: Tab, call: PageCall, secrets: Secret[]): Promise<PageOutcome> {
    const [browser, page, abort] = [this.#browser, this.of(tab), new AbortController()];
    const state = path.dirname(browser.settings.downloads);
    const { tenant, downloads } = this.#lane;
    const mask = (text: string) => maskOf(hiddenOf(secrets))(text);
    const files = tenant
      ? new Files([downloads], state, mask, { sealed: true })
      : new Files([...call.folders, downloads], state, mask);
    tab.drive(true);
    page.watchErrors(browser.capture);
    this.#running.set(abort, page);
    try {
      await tab.resumed;
      const job = { browser, lane: this.#lane, page, files, secrets, terms: call.terms, signal: abort.signal };
      return await oversee(job, call, () => runPageTool(job, call));
    } finally {
      this.#running.delete(abort);
      browser.jars.stir(this.#lane.id);
    }
  }

  handOver(tab: Tab): void {
    this.personChanges = rememberForPerson(this.of(tab));
  }

  /** Gives up the calls that are running. */
  abort(): void {
    const error = new PillionError(fault('CANCELLED', 'the call was given up', 'call again if it is still wanted'));
    for (const [abort, page] of this.#running) {
      abort.abort(error);
      page.interrupt(error);
    }
  }
}
