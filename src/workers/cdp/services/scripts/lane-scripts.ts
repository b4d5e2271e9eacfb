import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import type { PostCallReport } from '../../../../core/call.ts';
import type { CdpEvent, Inspection, ScriptAccess } from '../../../../core/cdp-api.ts';
import { withTimeout } from '../../../../core/time.ts';
import type { WallCheck } from '../../../../core/walls/blocked.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import { recover } from '../../targets/recover.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Lane } from '../lanes/lane.ts';
import type { ViewDependencies } from './browser-commands.ts';
import { ScriptView } from './script-view.ts';

const NAVIGATION_MS = 10_000;

export interface ScriptDependencies extends ViewDependencies {
  emit(event: CdpEvent): void;
}

/** The browser's side of one lane's scripts: it prepares a tab for each, cuts one off, and reports what one left. */
export class LaneScripts {
  /** The lane's script thread must present this. It changes when a script is cut off, so that one cannot come back. */
  key = randomUUID();
  view?: ScriptView;
  readonly #dependencies: ScriptDependencies;
  readonly #lane: Lane;
  /** The tab that was prepared before the script's thread had connected. */
  #awaitingView?: Tab;
  #wallCheck?: { run: number; result: Promise<WallCheck> };

  constructor(dependencies: ScriptDependencies, lane: Lane) {
    this.#dependencies = dependencies;
    this.#lane = lane;
  }

  async prepare(tab: Tab): Promise<ScriptAccess> {
    for (const each of this.#lane.tabs()) each.setInUse(true);
    if (!this.view?.scripted.has(tab)) {
      // Playwright cannot set up a page that does not answer, or that has never had a document.
      if (tab.navigating) await withTimeout(NAVIGATION_MS, tab.navigationEnded());
      if (tab.navigating || !(await tab.responsive())) await this.#recover(tab);
      if (tab.opener && [':', ''].includes(tab.url)) await tab.session.send('Page.navigate', { url: 'about:blank' });
      await this.view?.show(tab);
    }
    if (this.view) this.view.scripted.add(tab);
    else this.#awaitingView = tab;
    return { tab: tab.id, targetId: tab.targetId, dialogOpen: !!tab.dialog, key: this.view ? undefined : this.key };
  }

  /** Gives a script thread that has presented the key its view of the browser, in place of any earlier one. */
  connect(socket: Socket): ScriptView {
    void this.view?.close();
    const view = new ScriptView(this.#dependencies, this.#lane, socket);
    this.view = view;
    if (this.#awaitingView) view.scripted.add(this.#awaitingView);
    this.#awaitingView = undefined;
    view.subscriptions.defer(() => {
      if (this.view === view) this.view = undefined;
      this.#dependencies.emit({ type: 'access.changed', lane: this.#lane.id });
    });
    socket.once('close', () => view.close());
    return view;
  }

  async cutOff(recoverTabs: boolean): Promise<void> {
    this.key = randomUUID();
    await this.view?.close();
    if (recoverTabs) await Promise.all(this.#lane.tabs().map((tab) => this.#recover(tab)));
  }

  /** Starts the check for a wall as soon as the script's thread says that it has ended, ahead of `inspect`. */
  checkWallEarly({ tab: id, run }: Record<string, unknown>): void {
    const tab = this.#lane.tabs().find((tab) => tab.id === id);
    if (tab) void this.#checkWall(tab, Number(run));
  }

  async inspect({ tab: id, checkWall, failed, run }: Inspection): Promise<PostCallReport> {
    const { tabs, dialogs, downloads } = this.#dependencies;
    this.#lane.markCookiesDirty();
    const tab = tabs.find(id);
    // A page in an endless loop would make every later script fail too. A dialog or a slow navigation is left alone.
    if (failed && tab && !tab.dialog && !(await tab.responsive())) {
      if (tab.navigating && !tab.crashed) this.#lane.notice(`${tab.id} is still waiting for its next page`);
      else await this.#recover(tab);
    }
    const [wall, { files, notices }] = await Promise.all([
      checkWall && tab ? this.#checkWall(tab, run) : { wallChecked: false },
      downloads.report(this.#lane.id),
    ]);
    const asked = dialogs.take(this.#lane.id);
    const told = [...this.#lane.takeNotices(), ...notices, ...asked.permissions, ...asked.notices];
    return { ...wall, downloads: files, dialog: tab?.dialog, notices: told };
  }

  #checkWall(tab: Tab, run: number): Promise<WallCheck> {
    if (this.#wallCheck?.run !== run) this.#wallCheck = { run, result: this.#dependencies.walls.of(tab).check() };
    return this.#wallCheck.result;
  }

  async #recover(tab: Tab): Promise<void> {
    for (const done of (await recover(tab).catch(ignoreClosed)) ?? []) this.#lane.notice(done);
  }
}
