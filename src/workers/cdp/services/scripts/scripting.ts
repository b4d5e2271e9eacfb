import { randomUUID } from 'node:crypto';
import type { PostCallReport } from '../../../../core/call.ts';
import type { Inspection, ScriptAccess } from '../../../../core/cdp-api.ts';
import type { WallCheck } from '../../../../core/walls/blocked.ts';
import { alreadyGone, withTimeout } from '../../../../core/with-timeout.ts';
import type { Browser } from '../../browser.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Lane } from '../lanes/lane.ts';
import type { View } from './view.ts';

const NAVIGATION_PATIENCE_MS = 10_000;

/** The browser's side of one lane's scripts: readies a tab for each, cuts one off, and looks at what it left. */
export class Scripting {
  /** Admits the lane's script thread. It changes when a script is cut off, so that one cannot come back. */
  key = randomUUID();
  view?: View;
  readonly #browser: Browser;
  readonly #lane: Lane;
  /** The tab of a script that was readied before its thread had connected. */
  #awaitingView?: Tab;
  #check?: { run: number; result: Promise<WallCheck> };

  constructor(browser: Browser, lane: Lane) {
    this.#browser = browser;
    this.#lane = lane;
  }

  async prepare(tab: Tab): Promise<ScriptAccess> {
    for (const each of this.#lane.tabs()) each.drive(true);
    if (!this.view?.hasScripted(tab)) {
      // Playwright cannot set up a page that does not answer, or that has never had a document.
      if (tab.navigating) await withTimeout(NAVIGATION_PATIENCE_MS, tab.arrived());
      if (tab.navigating || !(await tab.responsive())) await this.#free(tab);
      if (tab.opener && [':', '', undefined].includes(tab.frames.get(tab.targetId)?.url))
        await tab.session.send('Page.navigate', { url: 'about:blank' });
      await this.view?.show(tab);
    }
    if (this.view) this.view.markScripted(tab);
    else this.#awaitingView = tab;
    return {
      tab: tab.id,
      targetId: tab.targetId,
      dialogOpen: !!tab.dialog,
      key: this.view ? undefined : this.key,
    };
  }

  adopt(view: View): void {
    this.view = view;
    if (this.#awaitingView) view.markScripted(this.#awaitingView);
    this.#awaitingView = undefined;
  }

  async cutOff(freeTabs: boolean): Promise<void> {
    this.key = randomUUID();
    await this.view?.close();
    if (freeTabs) await Promise.all(this.#lane.tabs().map((tab) => this.#free(tab)));
  }

  checkWallEarly({ tab: id, run }: Record<string, unknown>): void {
    const tab = this.#lane.tabs().find((tab) => tab.id === id);
    if (tab) void this.#checkWall(tab, Number(run));
  }

  async inspect({ tab: id, checkWall, failed, run }: Inspection): Promise<PostCallReport> {
    this.#browser.contexts.markDirty(this.#lane.id);
    const tab = this.#browser.tabs.find(id);
    // A page that loops would make every later script fail alike. A dialog, or a slow form on its way, is left alone.
    if (failed && tab && !tab.dialog && !(await tab.responsive())) {
      if (tab.navigating && !tab.crashed) this.#lane.notice(`${tab.id} is still waiting for its next page`);
      else await this.#free(tab);
    }
    const [wall, downloads] = await Promise.all([
      checkWall && tab ? this.#checkWall(tab, run) : { wallChecked: false },
      this.#browser.downloads.report(this.#lane.id),
    ]);
    const notices = [...this.#lane.takeNotices(), ...downloads.notices];
    return { ...wall, downloads: downloads.files, dialog: tab?.dialog, notices };
  }

  /** One check for each run, whether the script's thread or the supervisor asks first. */
  #checkWall(tab: Tab, run: number): Promise<WallCheck> {
    if (this.#check?.run !== run) this.#check = { run, result: tab.walls.check(this.#browser.settings.headless) };
    return this.#check.result;
  }

  async #free(tab: Tab): Promise<void> {
    for (const done of (await tab.free().catch(alreadyGone)) ?? []) this.#lane.notice(done);
  }
}
