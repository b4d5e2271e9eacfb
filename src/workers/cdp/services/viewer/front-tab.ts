import { withTimeout } from '../../../../core/time.ts';
import { ignoreClosed, ignoreInterrupted } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';
import type { ViewerSession } from './viewer-session.ts';

/** Longer than the gap between two reports of activity, so that the last click of a burst is not missed. */
const UPDATE_MS = 400;
export const ANSWER_MS = 2000;

export interface Front {
  tab: Tab;
  /** False while the keys go to Chrome itself, such as to its address bar. */
  focused: boolean;
}

/** Follows which tab the person has in front in Chrome's real window. Chrome sends no event, so the pages are asked. */
export class FrontTab {
  readonly #viewer: ViewerSession;
  readonly #onLost?: () => void;
  #due?: NodeJS.Timeout;
  #again = false;
  #stopped = true;

  /** `onLost` is called when none of the viewer's tabs is in front. */
  constructor(viewer: ViewerSession, onLost?: () => void) {
    this.#viewer = viewer;
    this.#onLost = onLost;
    viewer.subscriptions.defer(() => this.stop());
    viewer.shownTab.on('changed', () => this.updateSoon());
  }

  start(): void {
    this.#stopped = this.#viewer.subscriptions.disposed;
    this.updateSoon();
  }

  async update(): Promise<Front | undefined> {
    const { shownTab, request, dependencies } = this.#viewer;
    if (this.#stopped) return undefined;
    // A tab that is in use claims to be in front wherever it is, and a lane's popup is in use from when it opens.
    if (request.lane !== undefined) for (const tab of shownTab.tabs()) tab.setInUse(false);
    const before = shownTab.current;
    const reachable = dependencies.tabs.all().filter((tab) => request.lane === undefined || shownTab.isOwn(tab));
    let front = await findFront(reachable, before);
    if (!front && request.kind === 'vnc' && (await this.#freeChosenTabs(reachable)))
      front = await findFront(reachable, before);
    if (this.#stopped) return undefined;
    if (shownTab.current !== before) return this.update();
    if (!front && this.#onLost) this.#onLost();
    else shownTab.show(front?.tab);
    return front;
  }

  /** Every call is followed by an update at least `UPDATE_MS` later, however many come in between. */
  updateSoon(): void {
    if (this.#stopped) return;
    this.#again = this.#due !== undefined;
    this.#due ??= setTimeout(() => {
      this.#due = undefined;
      if (this.#again) this.updateSoon();
      void this.update();
    }, UPDATE_MS);
  }

  /** From now on the viewer stays with its tab, whatever comes to the front. */
  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#due);
  }

  /** Ends the emulated focus of an agent's tab that the person has chosen in Chrome's own row, so that it can be asked. */
  async #freeChosenTabs(reachable: Tab[]): Promise<boolean> {
    const { browserTarget, windows } = this.#viewer.dependencies;
    const targets = (await browserTarget.targets([{ type: 'tab' }]).catch(ignoreClosed)) ?? [];
    // Chrome says which tab of each window is active, but names no page for it.
    const addresses = targets.filter(({ embedderData }) => embedderData?.tabActive).map(({ url }) => url);
    const chosen = reachable.filter(({ focusEmulated, url }) => focusEmulated && addresses.includes(url));
    for (const tab of chosen)
      if ((await windows.of(tab.targetId))?.bounds.windowState !== 'minimized') tab.setInUse(false);
    return chosen.some(({ focusEmulated }) => !focusEmulated);
  }
}

/** A tab whose focus is emulated always claims to be in front, so it is not asked. */
async function findFront(tabs: Tab[], likely: Tab | undefined): Promise<Front | undefined> {
  const asked = tabs.filter(({ focusEmulated }) => !focusEmulated);
  const first = likely && asked.includes(likely) ? await ask(likely) : 'hidden';
  // A page that is busy, or in a dialog, has most likely stayed where it was.
  if (likely && (first === 'focused' || first === undefined)) return { tab: likely, focused: first === 'focused' };
  const answers = await Promise.all(asked.map(ask));
  const focused = asked[answers.indexOf('focused')];
  const stays = likely && (first === 'visible' || answers.includes(undefined));
  const tab = focused ?? (stays ? likely : asked[answers.lastIndexOf('visible')]);
  return tab && { tab, focused: tab === focused };
}

function ask(tab: Tab) {
  const presence = tab.injectedInMain().then((injected) => injected.call('pagePresence'));
  return withTimeout(ANSWER_MS, presence.catch(ignoreInterrupted));
}
