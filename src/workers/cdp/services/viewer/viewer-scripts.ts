import type { DisposableStack } from '../../../../core/emitter.ts';
import { ignoreClosed, ignoreInterrupted } from '../../connection/errors.ts';
import type { Frame } from '../../targets/frames.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import type { Tab } from '../../targets/tab.ts';
import type { FrameEvent } from '../../targets/tab-events.ts';

let lastId = 0;

/** Keeps a viewer's listeners in every document of a tab, until `subscriptions` is disposed. */
export class ViewerScripts {
  /** The injected script keeps each viewer's listeners under this id. */
  readonly id = ++lastId;
  readonly #tab: Tab;
  readonly #subscriptions: DisposableStack;
  readonly #join: (injected: InjectedScript, id: number) => void;
  readonly #joined = new WeakMap<Frame, InjectedScript>();

  /** `join` adds the listeners to one document. */
  constructor(tab: Tab, subscriptions: DisposableStack, join: (injected: InjectedScript, id: number) => void) {
    this.#tab = tab;
    this.#subscriptions = subscriptions;
    this.#join = join;
    const enterAll = () => tab.frames.all().map((frame) => this.#joined.has(frame) || this.#enter(frame));
    for (const event of ['frameNavigated', 'frameFound', 'documentOpened'] as const)
      subscriptions.defer(tab.events.on(event, ({ frameId }: FrameEvent) => this.#enter(tab.frames.get(frameId))));
    subscriptions.defer(
      // A page cannot be entered while it shows a dialog.
      tab.events.on('dialogClosed', enterAll),
      () => this.all().map((injected) => injected.queue('leaveViewer', this.id)),
    );
    if (!tab.dialog) enterAll();
  }

  all(): InjectedScript[] {
    return this.#tab.frames.all().flatMap((frame) => this.#joined.get(frame) ?? []);
  }

  /** Asks every document. One that has gone gives no answer. */
  askAll<Answer>(ask: (injected: InjectedScript) => Promise<Answer>): Promise<(Answer | undefined)[]> {
    return Promise.all(this.all().map((injected) => ask(injected).catch(ignoreInterrupted)));
  }

  #enter(frame: Frame | undefined): void {
    if (!frame) return;
    this.#tab.injected(frame).then((injected) => {
      if (this.#subscriptions.disposed) return;
      this.#joined.set(frame, injected);
      this.#join(injected, this.id);
    }, ignoreClosed);
  }
}
