import { DisposableStack, type Dispose } from '../../../../core/emitter.ts';
import { PillionError } from '../../../../core/fault.ts';
import { awakeNow, withTimeout } from '../../../../core/time.ts';
import { ignoreInterrupted } from '../../connection/errors.ts';
import type { Download } from '../../services/downloads/downloads.ts';
import type { InjectedScript } from '../../targets/injected-script.ts';
import type { Tab } from '../../targets/tab.ts';
import type { CallScope } from '../call-scope.ts';
import type { Activity, AwaitedRequest } from './activity.ts';
import { pollKey } from './policy.ts';

/** The same request this often after one step is a poll. */
const POLL_ROUNDS = 4;
const POPUP_ADDRESS_MS = 3000;
const DOWNLOAD_MS = 3000;
/** A frame that is stuck must not hold up a step in another. */
const START_MS = 500;
/** `stateChanged` alone would not do, because it comes before the other services have handled the event. */
const WAKE_ON = [
  'stateChanged',
  'navigationStarted',
  'frameNavigated',
  'frameStoppedLoading',
  'requestFailed',
] as const;

/** Follows what one call's steps cause in a tab. It listens from its creation until `end()`. */
export class StepEffects {
  readonly scope: CallScope;
  readonly activity: Activity;
  /** Since the step began: the tabs and downloads that it opened, and when the tab got each new document. */
  popups: Tab[] = [];
  downloads: Download[] = [];
  arrivals: number[] = [];
  /** Grows whenever something that was waited for starts or ends. */
  progress = 0;
  /** The step's input is still being sent, so whatever starts now was caused by it. */
  prompting = true;
  chooserOpened = false;
  #requests = new Set<AwaitedRequest>();
  #rounds = new Map<string, number>();
  #oldKeys = new Set<string>();
  #popupUrl = '';
  #downloadsAsked = 0;
  readonly #due = new Map<string, number>();
  readonly #newFrames = new Set<string>();
  readonly #sleepers = new Set<() => void>();
  readonly #subscriptions = new DisposableStack();

  constructor(scope: CallScope) {
    this.scope = scope;
    const { services, page, lane, signal } = scope;
    const { activity, tab } = page;
    this.activity = activity;
    this.#subscriptions.defer(
      activity.on('request', (request) => this.#noteRequest(request)),
      activity.on('requestChanged', (request) => this.#requests.has(request) && this.#advance()),
      activity.on('expect', (what, ms) => this.expect(what, ms)),
      activity.on('document', (frameId) => this.#noteDocument(frameId)),
      activity.on('download', () => this.expectDownloads(1)),
      activity.on('popup', (url) => (this.#popupUrl = url)),
      this.#followSent(tab),
      tab.events.on('fileChooserOpened', ({ backendNodeId }) => (this.chooserOpened ||= !!backendNodeId)),
      services.tabs.on('opened', (popup) => popup.opener === tab && this.#notePopup(popup)),
      services.downloads.on('began', (download) => download.lane === lane.id && this.#noteDownload(download)),
      lane.approvals.on('asked', this.#wake),
      ...WAKE_ON.map((event) => tab.events.on(event, this.#wake)),
    );
    signal.addEventListener('abort', this.#wake);
  }

  /** Notes how things stand before a step. The document that the step will call first learns it with that call. */
  async mark(askedFirst?: number): Promise<void> {
    [this.popups, this.downloads, this.arrivals] = [[], [], []];
    [this.#requests, this.#rounds, this.#oldKeys] = [new Set(), new Map(), this.activity.keysInFlight()];
    this.#due.clear();
    this.#downloadsAsked = 0;
    this.prompting = true;
    if (this.stopped || this.scope.page.tab.navigating) return;
    const start = async (coming: Promise<InjectedScript>) => {
      const injected = await coming;
      return injected.documentId === askedFirst ? injected.queue('startWatching') : injected.call('startWatching');
    };
    await withTimeout(
      START_MS,
      Promise.all(this.injectedScripts().map((each) => start(each).catch(ignoreInterrupted))),
    );
  }

  /** The injected scripts of the main document, and of the frames that a report has shown or that have just loaded. */
  injectedScripts(): Promise<InjectedScript>[] {
    const { page } = this.scope;
    const fresh = [...this.#newFrames].flatMap((id) => page.tab.frames.get(id) ?? []);
    const frames = new Set([...page.injectedScripts().map(({ frame }) => frame), ...fresh]);
    return [
      page.injected(),
      ...[...frames].filter(({ id }) => id !== page.tab.targetId).map((frame) => page.injected(frame)),
    ];
  }

  /** Whether a dialog, a crash or its closing has stopped the page, so that waiting is pointless. */
  get stopped(): boolean {
    const { dialog, crashed, session } = this.scope.page.tab;
    return !!dialog || !!this.scope.page.tab.stoppedBy || crashed || session.ended;
  }

  /** The time until which some request or expected event is worth waiting for. It is in the past if there is none. */
  get busyUntil(): number {
    let until = Math.max(0, ...this.#due.values());
    for (const request of this.#requests) until = Math.max(until, request.until);
    return until;
  }

  expect(what: string, ms: number): void {
    // A socket also carries heartbeats, so only what it sends during the input is waited for.
    if (what === 'socket' && ms > 0 && !this.prompting) return;
    if (ms > 0) this.#due.set(what, awakeNow() + ms);
    else if (!this.#due.delete(what)) return;
    this.#advance();
  }

  expectDownloads(count: number): void {
    if (count <= this.#downloadsAsked) return;
    this.#downloadsAsked = count;
    if (this.downloads.length === 0) this.expect('download', DOWNLOAD_MS);
  }

  /** Waits for the work, but no later than `deadline`, and only until `enough` holds after some event. */
  async until<Value>(deadline: number, enough: () => boolean, work?: Promise<Value>): Promise<Value | undefined> {
    const { signal, lane } = this.scope;
    let check = () => {};
    const woken = new Promise<undefined>((resolve) => {
      check = () => void ((signal.aborted || this.stopped || lane.approvals.pending || enough()) && resolve(undefined));
    });
    this.#sleepers.add(check);
    check();
    try {
      const value = await withTimeout(Math.ceil(deadline - awakeNow()), work ? Promise.race([work, woken]) : woken);
      signal.throwIfAborted();
      // Whatever was waited for may now be waiting for the person.
      if (lane.approvals.pending) throw new PillionError(lane.approvals.pending);
      return value;
    } finally {
      this.#sleepers.delete(check);
    }
  }

  /** Waits until a document changes, or something starts or ends, for at most `ms`. */
  async change(ms: number): Promise<void> {
    const { progress } = this;
    const changes = this.injectedScripts().map(async (injected) => (await injected).call('awaitChange', ms));
    const moved = () => this.progress !== progress || this.scope.page.tab.navigating;
    await this.until(
      awakeNow() + ms,
      moved,
      Promise.any(changes).catch(({ errors }) => void errors.forEach(ignoreInterrupted)),
    );
  }

  end(): void {
    this.#subscriptions.dispose();
    for (const injected of this.scope.page.injectedScripts()) injected.queue('stopWatching');
  }

  #noteRequest(request: AwaitedRequest): void {
    const rounds = (this.#rounds.get(request.key) ?? 0) + 1;
    this.#rounds.set(request.key, rounds);
    const polls = rounds >= POLL_ROUNDS || this.#oldKeys.has(request.key) || this.activity.isPoll(request);
    if (polls && !this.prompting) return;
    this.#requests.add(request);
    this.#advance();
  }

  /** A poll that was going on anyway is not the call's doing. */
  #followSent(tab: Tab): Dispose {
    const { page } = this.scope;
    return tab.events.on('request', (request, event) => {
      const isPoll = !this.prompting && this.activity.isPoll({ key: pollKey(request) });
      if (!isPoll) page.sent.note(tab, request, event, page.tab.url);
    });
  }

  #noteDocument(frameId: string): void {
    if (frameId === this.scope.page.tab.targetId) {
      this.arrivals.push(awakeNow());
      this.prompting = false;
      this.#rounds.clear();
      this.#oldKeys.clear();
      for (const what of this.#due.keys()) if (!/^(popup|download)/.test(what)) this.#due.delete(what);
    } else this.#newFrames.add(frameId);
    this.#advance();
  }

  /** A popup has no address until its first document has come. */
  #notePopup(popup: Tab): void {
    const what = `popup ${popup.id}`;
    this.popups.push(popup);
    if (!['', 'about:blank'].includes(this.#popupUrl)) this.expect(what, POPUP_ADDRESS_MS);
    const arrived = () => popup.navigating || this.expect(what, 0);
    this.#subscriptions.defer(
      this.#followSent(popup),
      popup.events.on('navigationStarted', () => popup.navigating && this.expect(what, POPUP_ADDRESS_MS)),
      popup.events.on('frameNavigated', arrived),
      popup.events.on('frameStoppedLoading', arrived),
      popup.events.on('requestFailed', arrived),
      popup.session.on('gone', arrived),
    );
    this.#due.delete('popup');
    this.#advance();
  }

  #noteDownload(download: Download): void {
    this.downloads.push(download);
    this.#due.delete('download');
    this.#advance();
  }

  #advance(): void {
    this.progress++;
    this.#wake();
  }

  readonly #wake = () => {
    for (const check of this.#sleepers) check();
  };
}
