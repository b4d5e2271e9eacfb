import type { Dispose } from '../../../core/emitter.ts';
import type { Snapshot } from '../../../core/page/line.ts';
import type { Step } from '../../../core/steps/definitions.ts';
import { CdpError } from '../connection/errors.ts';
import type { ChooserMode } from '../targets/file-chooser.ts';
import type { Frame } from '../targets/frames.ts';
import { CALL_GROUP, type InjectedScript } from '../targets/injected-script.ts';
import type { Tab } from '../targets/tab.ts';
import { Refs } from './refs.ts';
import { Announcements } from './report/announcements.ts';
import { PageErrors } from './report/page-errors.ts';
import { SentRequests } from './report/sent-requests.ts';
import { Activity } from './settling/activity.ts';
import { PageListeners } from './snapshot/discover.ts';

const MAX_READ_TRIES = 5;

/** A tab as the page tools know it: its refs, the documents that they have read, and what was last reported. */
export class Page {
  readonly tab: Tab;
  readonly refs: Refs;
  readonly activity: Activity;
  readonly errors: PageErrors;
  readonly announcements: Announcements;
  readonly sent = new SentRequests();
  /** The snapshot from which `changes` are measured. */
  reported?: Snapshot;
  /** What the `emulate` steps have asked for so far. */
  emulation?: Pick<Step, 'width' | 'height' | 'mobile' | 'colorScheme' | 'offline'>;
  /** Whether the latest screenshot of the viewport needed no clip, so that the next can be started early. */
  needsNoClip = false;
  readonly #visited = new WeakMap<Frame, InjectedScript>();
  readonly #listeners = new WeakMap<InjectedScript, PageListeners>();
  #allowChooser?: Dispose;

  constructor(tab: Tab, nextRef: () => string, isRecorded: () => boolean) {
    const { events } = tab;
    this.tab = tab;
    this.refs = new Refs(nextRef);
    this.activity = new Activity(tab);
    this.errors = new PageErrors(tab, isRecorded);
    this.announcements = new Announcements(tab, isRecorded);
    events.on('frameNavigated', ({ isMain }) => isMain && this.refs.clear());
  }

  /** Sets what happens to a file chooser that a step opens. With no mode, it may open again, as a person needs it to. */
  interceptChooser(mode?: ChooserMode): void {
    const earlier = this.#allowChooser;
    this.#allowChooser = mode && this.tab.fileChooser.intercept(mode);
    earlier?.();
  }

  /** The injected script in a frame's present document, or else in the main one. */
  async injected(frame?: Frame): Promise<InjectedScript> {
    const injected = await this.tab.interruptible(frame ? this.tab.injected(frame) : this.tab.injectedInMain());
    this.#visited.set(injected.frame, injected);
    return injected;
  }

  /** The injected scripts of the present documents that a page tool has used. */
  injectedScripts(): InjectedScript[] {
    return this.tab.frames.all().flatMap((frame) => this.#visited.get(frame) ?? []);
  }

  listenersOf(injected: InjectedScript): PageListeners {
    const listeners = this.#listeners.get(injected) ?? new PageListeners(injected);
    this.#listeners.set(injected, listeners);
    return listeners;
  }

  listensFor(injected: InjectedScript, types: string[]): Promise<boolean> {
    return this.tab.interruptible(this.listenersOf(injected).includeAny(types));
  }

  /** Does work that only reads, and does it again if the document was replaced under it. */
  async onCurrentDocument<Value>(work: (main: Frame) => Promise<Value>): Promise<Value> {
    const { tab } = this;
    for (let tries = 1; ; tries++) {
      const main = await tab.mainFrame();
      try {
        return await work(main);
      } catch (error) {
        if (!(error instanceof CdpError) || tries === MAX_READ_TRIES) throw error;
        await tab.interruptible(tab.ping());
        if (tab.frames.main !== main) continue;
        // The document is the same, so the script may have been injected into its predecessor.
        tab.forgetInjected(main);
        if (tries > 1) throw error;
      }
    }
  }

  releaseHandles(): void {
    for (const session of this.tab.frameSessions()) session.release(CALL_GROUP);
  }
}
