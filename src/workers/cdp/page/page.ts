import { type Fault, fault, PillionError } from '../../../core/fault.ts';
import { quote } from '../../../core/text.ts';
import { CdpError } from '../connection/session.ts';
import type { Recorder } from '../services/logs/recorder.ts';
import type { Frame } from '../targets/frames.ts';
import { CALL_GROUP, InjectedScript } from '../targets/injected-script.ts';
import type { Tab } from '../targets/tab.ts';
import { countErrors } from './errors.ts';
import type { RefNumbers } from './ref-numbers.ts';
import { Refs } from './refs.ts';
import type { Snapshot } from './snapshot/snapshot.ts';

/** A tab as the page tools know it: its documents' agents, its refs, and what was last reported. */
export class Page {
  readonly tab: Tab;
  readonly refs: Refs;
  /** What `changes` are measured from. */
  reported?: Snapshot;
  /** For the present call: another tab's dialog is stopping this one too. */
  stoppedBy?: Fault;
  /** `Frames` makes a new record for each document, so a world is forgotten with its document. */
  readonly #injectedScripts = new WeakMap<Frame, Promise<InjectedScript>>();
  readonly #ready = new WeakMap<Frame, InjectedScript>();
  #errors?: () => number;
  readonly #waits = new Set<(error: Error) => void>();

  constructor(tab: Tab, refNumbers: RefNumbers) {
    this.tab = tab;
    this.refs = new Refs(refNumbers);
    const { session } = tab;
    for (const event of ['Page.javascriptDialogOpening', 'Inspector.targetCrashed'] as const) {
      session.on(event, () => this.interrupt(this.#stoppage() ?? new CdpError('the page stopped')));
    }
    session.on('Page.frameNavigated', ({ frame }) => frame.id === tab.targetId && this.refs.clear());
  }

  /** Waits for work in the page, unless a dialog opens, the tab crashes or the call is given up. */
  readonly guard = <Value>(work: Promise<Value>): Promise<Value> =>
    new Promise((resolve, reject) => {
      const stoppage = this.#stoppage();
      if (stoppage) reject(stoppage);
      else this.#waits.add(reject);
      work.then(resolve, reject).finally(() => this.#waits.delete(reject));
    });

  /** Only a page tool starts the count: a page can tell that its errors are being heard. */
  watchErrors(recorder: Recorder): void {
    if (this.#errors) return;
    this.#errors = countErrors(this.tab);
    recorder.listenClosely(this.tab);
  }

  takeErrorCount(): number {
    return this.#errors?.() ?? 0;
  }

  /** Ends every guarded wait. */
  interrupt(error: Error): void {
    for (const reject of this.#waits) reject(error);
    this.#waits.clear();
  }

  stopFor({ id, dialog }: Tab): void {
    const what = `the dialog ${quote(dialog?.message ?? '')} in ${id} is stopping ${this.tab.id} too`;
    this.stoppedBy = fault('DIALOG_OPEN', what, `answer it with a dialog step in tab ${id}`);
    this.interrupt(new PillionError(this.stoppedBy));
  }

  async mainFrame(): Promise<Frame> {
    const { frames, targetId } = this.tab;
    // A new tab's frames are known once it has answered anything.
    if (!frames.get(targetId)) await this.guard(this.tab.ping());
    const frame = frames.get(targetId);
    if (!frame) throw new CdpError('the tab has no document');
    return frame;
  }

  childFrames({ id }: Frame): Frame[] {
    return this.tab.frames.all().filter(({ parentId }) => parentId === id);
  }

  /** The agent in a frame's present document, or else the main one's. */
  async injected(frame?: Frame): Promise<InjectedScript> {
    const key = frame ?? (await this.mainFrame());
    let injected = this.#injectedScripts.get(key);
    if (!injected) {
      injected = InjectedScript.create(key, this.guard);
      this.#injectedScripts.set(key, injected);
      injected.then(
        (ready) => this.#ready.set(key, ready),
        () => this.#injectedScripts.delete(key),
      );
    }
    return this.guard(injected);
  }

  /** The agents of the documents that are here now and have been looked at. */
  injectedScripts(): InjectedScript[] {
    return this.tab.frames.all().flatMap((frame) => this.#ready.get(frame) ?? []);
  }

  /** Does work that only reads, and does it again if the document was replaced under it. */
  async onCurrentDocument<Value>(work: (main: Frame) => Promise<Value>): Promise<Value> {
    for (let tries = 1; ; tries++) {
      const main = await this.mainFrame();
      try {
        return await work(main);
      } catch (error) {
        if (!(error instanceof CdpError) || tries === 5) throw error;
        await this.guard(this.tab.ping());
        if (this.tab.frames.get(main.id) === main) this.#injectedScripts.delete(main);
        if (this.tab.frames.get(main.id) === main && tries > 1) throw error;
      }
    }
  }

  releaseHandles(): void {
    for (const { session } of this.injectedScripts()) session.release(CALL_GROUP);
  }

  #stoppage(): PillionError | undefined {
    const { dialog, crashed, id } = this.tab;
    if (crashed) return new PillionError(fault('TAB_CRASHED', `${id} has crashed`, 'navigate, which revives it'));
    if (!dialog) return this.stoppedBy && new PillionError(this.stoppedBy);
    const next = 'answer it with the step {"do":"dialog","accept":true} or false';
    return new PillionError(
      fault('DIALOG_OPEN', `the ${dialog.type} dialog ${quote(dialog.message)} is stopping the page`, next),
    );
  }
}
