import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { DisposableStack } from '../../../../core/emitter.ts';
import { messageOf } from '../../../../core/fault.ts';
import { jsonLine } from '../../../../core/json-line.ts';
import { withTimeout } from '../../../../core/time.ts';
import { ignoreClosed } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { StartedWork } from '../../targets/started-work.ts';
import { ANSWER_MS, type Tab } from '../../targets/tab.ts';
import { messageKeyOf } from '../browser-dialogs/message-key.ts';
import type { Lane } from '../lanes/lane.ts';
import { answerBrowserCommand, staysInTab, type ViewDependencies } from './browser-commands.ts';
import { UtilityWorld } from './utility-world.ts';

/** A CDP command from a script's Playwright. */
export interface ScriptCommand {
  id: number;
  method: string;
  params: Record<string, unknown>;
  sessionId?: string;
}

interface Attachment {
  session: Session;
  tab: Tab;
  /** Runs when Playwright has set the page up and lets it go on. */
  resumed?: () => void;
}

const SETS_UP_FOR_LATER =
  /^(Fetch\.enable|Runtime\.addBinding|Network\.(setExtraHTTPHeaders|emulateNetwork)|Emulation\.set(DeviceMetrics|Geolocation|UserAgent|Timezone))/;
/** A script that enables one of these domains answers Chrome's dialogs itself, as with a virtual authenticator. */
const ANSWERS_DIALOGS = /^(WebAuthn|DeviceAccess|FedCm)\.enable$/;
const RUNS_CODE = /^Runtime\.(evaluate|callFunctionOn)$/;
const NAVIGATES = /^Page\.(navigate|reload|navigateToHistoryEntry)$/;
const PRESSES = /^(mousePressed|keyDown|rawKeyDown|touchStart)$/;
/** Input lets a page open a window, and leaving a page brings it to the front if it asks whether to stay. */
const MOVES_FOCUS = /^(Input\.|Page\.(navigate|reload|close))/;
const ENTERS_TEXT = /^Input\.(insertText|dispatchKeyEvent)$/;

/**
 * What a lane's Playwright is connected to: a browser that seems to hold only that lane's tabs. The view opens a new
 * session on each of them and relays only those sessions, so there is no other tab for it to hide.
 */
export class ScriptView {
  /** A script has set up something, such as a route, that would end with this view. */
  customised = false;
  /** The tabs that a script has been given, so that Playwright has certainly set them up. */
  readonly scripted = new WeakSet<Tab>();
  readonly subscriptions = new DisposableStack();
  readonly #dependencies: ViewDependencies;
  readonly #lane: Lane;
  readonly #socket: Socket;
  readonly #startedIn: (tab: Tab) => StartedWork;
  readonly #attachments = new Map<string, Attachment>();
  readonly #utilityWorlds = new WeakMap<Session, UtilityWorld>();
  readonly #shown = new Map<Tab, Promise<unknown>>();
  /** The ids that stand for sessions on the browser itself. No real session is behind them. */
  readonly #browserSessions = new Set<string | undefined>([undefined]);
  #closing?: Promise<void>;

  constructor(dependencies: ViewDependencies, lane: Lane, socket: Socket, startedIn: (tab: Tab) => StartedWork) {
    this.#dependencies = dependencies;
    this.#lane = lane;
    this.#socket = socket;
    this.#startedIn = startedIn;
    const { browserTarget, downloads } = dependencies;
    const passOn = (method: string) => (params: { guid: string }) =>
      downloads.shareWithScript(params.guid, lane.id) && this.#send({ method, params });
    this.subscriptions.defer(
      browserTarget.onDownloadWillBegin(passOn('Browser.downloadWillBegin')),
      downloads.on('progress', passOn('Browser.downloadProgress')),
    );
  }

  handle({ id, method, params, sessionId }: ScriptCommand): void {
    if (this.#closing) return;
    const answer = (refusal: string | undefined, result: object = {}) =>
      this.#send(refusal ? { id, sessionId, error: { code: -32000, message: refusal } } : { id, sessionId, result });
    const attachment = sessionId === undefined ? undefined : this.#attachments.get(sessionId);
    if (attachment && staysInTab(method, this.#lane)) {
      // A script can click before a new document's own listener is in place, and what follows is then no redirect.
      if (method.startsWith('Input.') && PRESSES.test(String(params.type)))
        this.#dependencies.walls.of(attachment.tab).history.noteInput();
      // The logs must know a typed password before the script can go on to submit it.
      const entersText = ENTERS_TEXT.test(method) && typeof params.text === 'string' && /\S/.test(params.text);
      const answerAfterPasswords: typeof answer = (...result) =>
        void this.#dependencies.recorder.notePasswords(attachment.tab).then(() => answer(...result));
      if (ANSWERS_DIALOGS.test(method)) this.#allowDialogs(attachment);
      this.#relayInTurn(attachment, method, params, entersText ? answerAfterPasswords : answer);
      // Playwright's own start-up adds an empty script, which does not count.
      const addsScript = method === 'Page.addScriptToEvaluateOnNewDocument' && params.source !== '';
      this.customised ||= addsScript || SETS_UP_FOR_LATER.test(method);
      if (method === 'Runtime.runIfWaitingForDebugger') attachment.resumed?.();
    } else if (attachment || this.#browserSessions.has(sessionId)) {
      const command = { method, params, sessionId, tab: attachment?.tab };
      answerBrowserCommand(command, this, this.#lane, this.#dependencies).then(
        (result) => answer(undefined, result),
        (error) => answer(messageOf(error)),
      );
    } else answer('Session with given id not found.');
  }

  /** Shows Playwright the lane's tabs, now and as they open. One that is stuck would hang it, so that one comes later. */
  async showAll(): Promise<void> {
    this.subscriptions.defer(
      this.#dependencies.tabs.on('opened', (tab, waitUntil) => {
        if (tab.lane === this.#lane.id) waitUntil(new Promise<void>((resumed) => this.show(tab, resumed)));
      }),
    );
    const showing = this.#lane.tabs().map((tab) => tab.ping().then(() => this.show(tab), ignoreClosed));
    await withTimeout(ANSWER_MS, Promise.all(showing));
  }

  async show(tab: Tab, resumed?: () => void): Promise<void> {
    if (!this.#shown.has(tab)) this.#shown.set(tab, this.#announce(tab, resumed).catch(ignoreClosed));
    await this.#shown.get(tab);
  }

  /** Opens a session on one of the lane's tabs or frames. Its end is reported to the session `parent`. */
  async attach(tab: Tab, targetId: string, parent: string | undefined): Promise<Session> {
    const session = await tab.openSession(targetId);
    const params = { sessionId: session.id, targetId };
    // Playwright enables `Runtime` anyway, so the log gives nothing more away by doing so.
    this.#dependencies.recorder.enableRuntime(tab);
    this.#relayEvents(session, tab);
    session.once('gone', () => this.#send({ sessionId: parent, method: 'Target.detachedFromTarget', params }));
    if (this.#closing) await session.detach();
    return session;
  }

  attachToBrowser(): string {
    const sessionId = randomUUID();
    this.#browserSessions.add(sessionId);
    return sessionId;
  }

  async detach(sessionId: string): Promise<void> {
    await this.#attachments.get(sessionId)?.session.detach();
  }

  /** Detaching also undoes the script's routes, bindings and emulation. */
  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    this.subscriptions.dispose();
    this.#socket.destroy();
    const all = [...this.#attachments.values()];
    // A frame's or a worker's session ends with the one through which it was attached.
    const outermost = all.filter(({ session }) => !all.some((other) => other.session.children.has(session)));
    for (const { resumed } of outermost) resumed?.();
    await Promise.all(outermost.map(({ session }) => session.detach()));
  }

  async #announce(tab: Tab, resumed?: () => void): Promise<void> {
    tab.setInUse(true);
    const targetInfo = await this.#dependencies.browserTarget.target(tab.targetId);
    const session = await this.attach(tab, tab.targetId, undefined);
    const { id: sessionId = '' } = session;
    this.#attachments.set(sessionId, { session, tab, resumed });
    session.once('gone', () => this.#shown.delete(tab) && this.scripted.delete(tab));
    // Playwright never uses a crashed page again, so the revived tab must be announced as a new one.
    session.once('Inspector.targetCrashed', () => session.detach());
    this.#send({ method: 'Target.attachedToTarget', params: { sessionId, targetInfo, waitingForDebugger: !!resumed } });
  }

  /** A command that could take the keyboard from the person waits for them, and code does not run as their gesture. */
  #relayInTurn(attachment: Attachment, ...[method, params, done]: Parameters<Session['relay']>): void {
    const [{ focusLock }, { tab }] = [this.#dependencies, attachment];
    const barred = 'userGesture' in params && params.userGesture && !focusLock.allowsGesture(tab);
    const send = async () => {
      if (!this.#closing) this.#relay(attachment, method, barred ? { ...params, userGesture: false } : params, done);
    };
    const inTurn = () => (method.startsWith('Input.') ? focusLock.runInput(tab, send) : focusLock.run(tab.lane, send));
    (MOVES_FOCUS.test(method) ? inTurn() : send()).catch((error) => done(messageOf(error), {}));
  }

  /** Passes a command on, and notes the code or the navigation that it starts. */
  #relay({ session, tab }: Attachment, ...command: Parameters<Session['relay']>): void {
    const [method, params, done] = command;
    const world = this.#utilityWorlds.get(session);
    if (RUNS_CODE.test(method) && world?.has(params)) {
      session.relay(method, params, (refusal, answer) => {
        world.noteAnswer(params, answer);
        done(refusal, answer);
      });
      return;
    }
    const isForMainFrame =
      session.targetId === tab.targetId && (Object(params).frameId ?? tab.targetId) === tab.targetId;
    if (NAVIGATES.test(method) && isForMainFrame) this.#startedIn(tab).expectNavigation();
    // The view's session ends with the script's process, so the code is followed on the tab's own.
    const lasting = RUNS_CODE.test(method) && tab.frameSessions().find(({ targetId }) => targetId === session.targetId);
    if (lasting) this.#startedIn(tab).run(lasting, () => session.relay(...command));
    else session.relay(...command);
  }

  #relayEvents(session: Session, tab: Tab): void {
    const { id: sessionId = '' } = session;
    this.#attachments.set(sessionId, { session, tab });
    session.once('gone', () => this.#attachments.delete(sessionId));
    this.#utilityWorlds.set(session, new UtilityWorld(session));
    const key = messageKeyOf(tab);
    session.on('any', (method, params) => {
      const isPillions =
        /^(Runtime\.consoleAPICalled|Console\.messageAdded)$/.test(method) && JSON.stringify(params).includes(key);
      if (!isPillions) this.#send({ sessionId, method, params });
    });
    session.on('child', (child) => this.#relayEvents(child, tab));
  }

  #allowDialogs({ session, tab }: Attachment): void {
    const { dialogs } = this.#dependencies;
    dialogs.allow(session, (each) => each === tab);
    session.subscriptions.defer(() => dialogs.prevent(session));
  }

  #send(message: object): void {
    this.#socket.write(jsonLine(message));
  }
}
