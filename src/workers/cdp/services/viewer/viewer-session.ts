import type { CdpSettings } from '../../../../core/cdp-api.ts';
import type { Channel } from '../../../../core/channel.ts';
import { DisposableStack, type Dispose, Emitter } from '../../../../core/emitter.ts';
import { messageOf } from '../../../../core/fault.ts';
import type { Point, ScreenCommand, ScreenRequest, ScreenUpdate } from '../../../../core/viewer/screen.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Tabs } from '../../targets/tabs.ts';
import type { Windows } from '../../targets/windows.ts';
import type { FocusLock } from '../windows/focus-lock.ts';
import { giveFiles } from './files.ts';
import type { OwnTab } from './own-tab.ts';
import { ShownTab } from './shown-tab.ts';
import { type DisplayEvents, type TabSessionDependencies, ViewerTabSession } from './viewer-tab-session.ts';

export interface ViewerDependencies extends TabSessionDependencies {
  tabs: Tabs;
  windows: Windows;
  focusLock: FocusLock;
  ownTab: OwnTab;
  /** The viewers that are open. */
  viewers: Set<ViewerSession>;
  settings: Pick<CdpSettings, 'display' | 'screen'>;
}

interface Events extends DisplayEvents {
  tabSession: [];
  /** Another viewer has opened. */
  joined: [other: ViewerSession];
}

/** One viewer page's connection to the browser: the tab that it shows, and its share in that tab's `ViewerTabSession`. */
export class ViewerSession extends Emitter<Events> {
  readonly dependencies: ViewerDependencies;
  readonly request: ScreenRequest;
  readonly shownTab: ShownTab;
  readonly send: (update: ScreenUpdate) => void;
  /** Disposed when the viewer has gone. */
  readonly subscriptions = new DisposableStack();
  /** Settles once the viewer has a tab to show, with that tab if it had to be opened. */
  readonly opened: Promise<Tab | undefined>;
  /** When the person last moved or typed. */
  lastInput = -Infinity;
  readonly #joined = new Map<Tab, { tabSession: ViewerTabSession; leave: Dispose }>();

  constructor(dependencies: ViewerDependencies, request: ScreenRequest, channel: Channel<ScreenCommand, ScreenUpdate>) {
    super();
    this.dependencies = dependencies;
    this.request = request;
    this.send = channel.send;
    this.subscriptions.defer(() => [...this.#joined.values()].map(({ leave }) => leave()));
    this.shownTab = new ShownTab(dependencies, request, channel.send, this.subscriptions);
    this.shownTab.on('shown', () => this.#followShownTab());
    // A popup's very first request may ask for a password, so it stays paused until that can be put to the person.
    const stop = dependencies.tabs.on(
      'opened',
      (tab, wait) => this.tabSession?.tab === tab && wait(this.tabSession.ready),
    );
    this.subscriptions.defer(stop);
    channel.onClose(this.subscriptions.dispose);
    this.#followShownTab();
    this.opened = this.#openOwnTab().catch(ignoreClosed);
  }

  get tabSession(): ViewerTabSession | undefined {
    return this.shownTab.current && this.#joined.get(this.shownTab.current)?.tabSession;
  }

  answer({ id, values }: Extract<ScreenCommand, { type: 'answer' }>): void {
    const questions = this.tabSession?.questions;
    // The answer to a chooser is a list of paths, and those never come from a viewer.
    if (questions?.newest?.id === id) questions.answer(id, questions.newest.kind === 'files' ? undefined : values);
  }

  /** Gives the page files that the person has uploaded. `at` is where they were dropped, in the page. */
  async giveFiles(paths: string[], at: Point | undefined): Promise<void> {
    const { tabSession } = this;
    const failed = (error: unknown) => `The page did not take the file (${messageOf(error)}). Try again.`;
    const refusal = tabSession
      ? await giveFiles(tabSession, paths, at).catch(failed)
      : 'No tab is open to take a file.';
    this.send({ type: 'filesGiven', refusal });
  }

  /** `pillion show` opens on a tab of the person's own. On a desktop, that is the one that Chrome keeps open. */
  async #openOwnTab(): Promise<Tab | undefined> {
    const { ownTab } = this.dependencies;
    if (this.request.lane !== undefined || this.request.kind === 'window') return undefined;
    this.subscriptions.defer(ownTab.keep());
    const tab = this.shownTab.current ? undefined : await ownTab.open();
    if (!this.shownTab.current && !this.subscriptions.disposed) this.shownTab.show(tab);
    return tab;
  }

  #followShownTab(): void {
    const { current } = this.shownTab;
    // In a handoff, a tab behind its popup keeps its size and its questions. Otherwise it goes back to its agent.
    for (const [tab, { leave }] of this.#joined)
      if (tab !== current && (tab.session.ended || tab.lane !== this.request.lane)) leave();
    // In the real window, the person has their own files, clipboard and size, so the tab deps no help.
    if (current && !this.#joined.has(current) && this.request.kind !== 'window') this.#join(current);
    this.send({ type: 'question', question: this.tabSession?.questions.newest });
    this.emit('tabSession');
  }

  #join(tab: Tab): void {
    const subscriptions = new DisposableStack();
    const tabSession = ViewerTabSession.join(this.dependencies, tab, this.request.kind, subscriptions);
    this.#joined.set(tab, { tabSession, leave: subscriptions.dispose });
    subscriptions.defer(
      tabSession.on('update', (update) => tabSession === this.tabSession && this.send(update)),
      tabSession.on('focus', () => tabSession === this.tabSession && this.emit('focus')),
      tabSession.on('press', () => this.emit('press')),
      tabSession.on('marker', () => this.emit('marker')),
      () => tabSession.unfit(this),
      () => this.#joined.delete(tab),
    );
  }
}
