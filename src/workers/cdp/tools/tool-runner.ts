import path from 'node:path';
import { fault, PillionError } from '../../../core/fault.ts';
import type { PageCall, PageOutcome } from '../../../core/page/request.ts';
import { hiddenOf, maskOf } from '../../../core/secrets/mask.ts';
import type { Secret } from '../../../core/secrets/secret.ts';
import type { Browser } from '../browser.ts';
import { Page } from '../page/page.ts';
import type { RefNumbers } from '../page/ref-numbers.ts';
import { rememberForPerson } from '../page/report/person-changes.ts';
import { AllowedFiles } from '../services/files/allowed-files.ts';
import type { Lane } from '../services/lanes/lane.ts';
import type { Tab } from '../targets/tab.ts';
import { runPageTool } from './run-tool.ts';
import { withPolicy } from './with-policy.ts';

/** One lane's use of the page tools. */
export class ToolRunner {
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
      ? new AllowedFiles([downloads], state, mask, { sealed: true })
      : new AllowedFiles([...call.folders, downloads], state, mask);
    tab.drive(true);
    page.watchErrors(browser.recorder);
    this.#running.set(abort, page);
    try {
      await tab.resumed;
      const scope = { browser, lane: this.#lane, page, files, secrets, policy: call.policy, signal: abort.signal };
      return await withPolicy(scope, call, () => runPageTool(scope, call));
    } finally {
      this.#running.delete(abort);
      browser.contexts.markDirty(this.#lane.id);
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
