import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import type { PostCallReport } from '../../../../core/call.ts';
import type { CdpEvent, Inspection, ScriptAccess } from '../../../../core/cdp-api.ts';
import { codedError } from '../../../../core/fault.ts';
import type { OpenDialog } from '../../../../core/tabs.ts';
import { quote } from '../../../../core/text.ts';
import { withTimeout } from '../../../../core/time.ts';
import type { WallCheck } from '../../../../core/walls/blocked.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import { dismissDialog, isSendingForm, recover } from '../../targets/recover.ts';
import { StartedWork } from '../../targets/started-work.ts';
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
  readonly #started = new WeakMap<Tab, StartedWork>();
  /** The dialogs that were open before the latest script began, and so are not its doing. */
  #earlierDialogs: (OpenDialog | undefined)[] = [];
  /** The tab that was prepared before the script's thread had connected. */
  #awaitingView?: Tab;
  /** `cutOff` has dealt with the tabs, so the `inspect` that follows it need not. */
  #cutOff = false;
  #wallCheck?: { run: number; result: Promise<WallCheck> };

  constructor(dependencies: ScriptDependencies, lane: Lane) {
    this.#dependencies = dependencies;
    this.#lane = lane;
  }

  async prepare(tab: Tab): Promise<ScriptAccess> {
    for (const each of this.#lane.tabs()) each.setInUse(true);
    this.#cutOff = false;
    this.#earlierDialogs = this.#lane.tabs().map(({ dialog }) => dialog);
    if (!this.view?.scripted.has(tab)) {
      // Playwright cannot set up a page that does not answer, or that has never had a document.
      await this.#awaitAnswer(tab);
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
    const view = new ScriptView(this.#dependencies, this.#lane, socket, (tab) => this.#startedIn(tab));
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

  async cutOff(freeTabs: boolean): Promise<void> {
    this.key = randomUUID();
    await this.view?.close();
    if (freeTabs) await Promise.all(this.#lane.tabs().map((tab) => this.#tell(this.#stopScriptIn(tab))));
    this.#cutOff = freeTabs;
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
    // A script that has ended by itself leaves its navigation to arrive, but its loop would make every later one fail.
    for (const each of this.#lane.tabs()) this.#started.get(each)?.forgetNavigation();
    if (failed && tab && !this.#cutOff)
      await this.#tell(tab.crashed ? recover(tab) : this.#startedIn(tab).stop('a script'));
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

  #startedIn(tab: Tab): StartedWork {
    const started = this.#started.get(tab) ?? new StartedWork(tab);
    this.#started.set(tab, started);
    return started;
  }

  /** Waits until the page answers. A dialog, a form that is on its way and the page's own code are not ended for that. */
  async #awaitAnswer(tab: Tab): Promise<void> {
    if (tab.navigating && !tab.dialog) await withTimeout(NAVIGATION_MS, tab.navigationEnded());
    if (tab.dialog) tab.throwIfStopped();
    const hasNothingToLose = tab.navigating && [':', '', 'about:blank'].includes(tab.url) && !isSendingForm(tab);
    if (tab.crashed || hasNothingToLose) await this.#tell(recover(tab));
    else if (tab.navigating) {
      const what = `${tab.id} is still waiting for a site to answer, so the script was not run`;
      throw codedError('TAB_UNRESPONSIVE', what, 'try again, or navigate elsewhere');
    }
    if (await this.#startedIn(tab).stopCode())
      this.#lane.notice(`ended the code that a script was running in ${tab.id}`);
    await tab.interruptible(tab.ping());
  }

  async #stopScriptIn(tab: Tab): Promise<string[]> {
    if (tab.crashed) return recover(tab);
    const { dialog } = tab;
    const opened = dialog && !this.#earlierDialogs.includes(dialog);
    if (opened) await dismissDialog(tab);
    const dismissed = opened ? [`dismissed the ${dialog.type} dialog ${quote(dialog.message)} in ${tab.id}`] : [];
    return [...dismissed, ...(await this.#startedIn(tab).stop('a script'))];
  }

  async #tell(work: Promise<string[]>): Promise<void> {
    for (const done of (await work.catch(ignoreClosed)) ?? []) this.#lane.notice(done);
  }
}
