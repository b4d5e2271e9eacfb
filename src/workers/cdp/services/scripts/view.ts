import { randomUUID } from 'node:crypto';
import { messageOf } from '../../../../core/fault.ts';
import { alreadyGone, withTimeout } from '../../../../core/with-timeout.ts';
import type { Browser } from '../../browser.ts';
import type { Session } from '../../connection/session.ts';
import { entersText, noteScriptedPasswords } from '../../page/note-passwords.ts';
import type { Tab } from '../../targets/tab.ts';
import type { Lane } from '../lanes/lane.ts';
import { answerForBrowser, lasts, staysInTab } from './commands.ts';
import type { Command } from './serve.ts';

interface Peer {
  send(message: object): void;
  close(): void;
}

interface Attachment {
  session: Session;
  tab: Tab;
  /** Runs when Playwright has set the page up and lets it go on. */
  resumed?: () => void;
}

/**
 * A browser that holds only one lane's tabs, as Playwright sees it. The view attaches to each of those afresh and
 * relays those sessions alone, so there is no other tab for it to hide.
 */
export class View {
  readonly browser: Browser;
  readonly lane: Lane;
  /** A script has set up something, such as a route, that would end with this view. */
  customised = false;
  readonly #peer: Peer;
  readonly #attachments = new Map<string, Attachment>();
  readonly #shown = new Map<Tab, Promise<unknown>>();
  readonly #scripted = new WeakSet<Tab>();
  /** Stand-ins for sessions on the browser itself. */
  readonly #browserSessions = new Set<string | undefined>([undefined]);
  readonly #stops: (() => void)[] = [];
  #closing?: Promise<void>;

  constructor(browser: Browser, lane: Lane, peer: Peer) {
    this.browser = browser;
    this.lane = lane;
    this.#peer = peer;
    lane.scripting.adopt(this);
    for (const method of ['Browser.downloadWillBegin', 'Browser.downloadProgress'] as const) {
      const pass = (params: { guid: string }) =>
        browser.downloads.laneOf(params.guid) === lane.id && peer.send({ method, params });
      browser.connection.root.on(method, pass);
      this.#stops.push(() => browser.connection.root.off(method, pass));
    }
  }

  handle({ id, method, params, sessionId }: Command): void {
    if (this.#closing) return;
    const done = (refusal: string | undefined, result: object) =>
      this.#peer.send(
        refusal ? { id, sessionId, error: { code: -32000, message: refusal } } : { id, sessionId, result },
      );
    const attachment = sessionId === undefined ? undefined : this.#attachments.get(sessionId);
    if (attachment && staysInTab(method, this.lane)) {
      const noting: typeof done = (...answer) =>
        void noteScriptedPasswords(this.browser, this.lane.pages.of(attachment.tab)).then(() => done(...answer));
      attachment.session.relay(method, params, entersText(method, params) ? noting : done);
      this.customised ||= lasts(method, params);
      if (method === 'Runtime.runIfWaitingForDebugger') attachment.resumed?.();
    } else if (attachment || this.#browserSessions.has(sessionId)) {
      answerForBrowser({ view: this, method, params, sessionId, tab: attachment?.tab }).then(
        (result) => done(undefined, result),
        (error) => done(messageOf(error), {}),
      );
    } else {
      done('Session with given id not found.', {});
    }
  }

  /** Shows the lane's tabs, now and as they open. One that is stuck would hang Playwright, so it follows later. */
  async showAll(): Promise<void> {
    const opened = (tab: Tab, hold: (ready: Promise<unknown>) => void) => {
      if (tab.lane === this.lane.id) hold(new Promise<void>((resumed) => this.show(tab, resumed)));
    };
    this.browser.tabs.on('opened', opened);
    this.#stops.push(() => this.browser.tabs.off('opened', opened));
    const showing = this.lane.tabs().map((tab) => tab.ping().then(() => this.show(tab), alreadyGone));
    await withTimeout(1000, Promise.all(showing));
  }

  /** Whether a script has been given this tab, so that Playwright has surely set it up. */
  hasScripted(tab: Tab): boolean {
    return this.#scripted.has(tab);
  }

  markScripted(tab: Tab): void {
    this.#scripted.add(tab);
  }

  async show(tab: Tab, resumed?: () => void): Promise<void> {
    if (!this.#shown.has(tab)) this.#shown.set(tab, this.#announce(tab, resumed).catch(alreadyGone));
    await this.#shown.get(tab);
  }

  /** A new session on one of the lane's tabs or frames, reported to `parent`. */
  async attach(tab: Tab, targetId: string, parent: string | undefined): Promise<Session> {
    const session = await this.browser.connection.attach(targetId);
    const { id: sessionId = '' } = session;
    // Playwright turns `Runtime` on anyway.
    this.browser.recorder.listenClosely(tab);
    this.#relay(session, tab);
    session.once('gone', () =>
      this.#peer.send({ sessionId: parent, method: 'Target.detachedFromTarget', params: { sessionId, targetId } }),
    );
    if (this.#closing) await this.detach(sessionId);
    return session;
  }

  attachToBrowser(): string {
    const sessionId = randomUUID();
    this.#browserSessions.add(sessionId);
    return sessionId;
  }

  async detach(sessionId: string): Promise<void> {
    const session = this.#attachments.get(sessionId)?.session;
    if (session) await this.browser.connection.detach(session);
  }

  /** Detaching also undoes the script's routes, bindings and emulation. */
  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    if (this.lane.scripting.view === this) this.lane.scripting.view = undefined;
    this.browser.tell({ type: 'access.changed', lane: this.lane.id });
    for (const stop of this.#stops) stop();
    this.#peer.close();
    const { root } = this.browser.connection;
    const own = [...this.#attachments].filter(([, { session }]) => root.children.has(session));
    for (const [, { resumed }] of own) resumed?.();
    await Promise.all(own.map(([sessionId]) => this.detach(sessionId)));
  }

  async #announce(tab: Tab, resumed?: () => void): Promise<void> {
    const { targetId } = tab;
    tab.drive(true);
    const { targetInfo } = await this.browser.connection.root.send('Target.getTargetInfo', { targetId });
    const session = await this.attach(tab, targetId, undefined);
    const { id: sessionId = '' } = session;
    this.#attachments.set(sessionId, { session, tab, resumed });
    session.once('gone', () => this.#shown.delete(tab) && this.#scripted.delete(tab));
    // Playwright never uses a crashed page again, so the revived tab must be a new one to it.
    session.once('Inspector.targetCrashed', () => this.detach(sessionId));
    this.#peer.send({
      method: 'Target.attachedToTarget',
      params: { sessionId, targetInfo, waitingForDebugger: !!resumed },
    });
  }

  #relay(session: Session, tab: Tab): void {
    const { id: sessionId = '' } = session;
    this.#attachments.set(sessionId, { session, tab });
    session.once('gone', () => this.#attachments.delete(sessionId));
    session.on('any', (method, params) => this.#peer.send({ sessionId, method, params }));
    session.on('Target.attachedToTarget', (child) =>
      this.#relay(this.browser.connection.session(child.sessionId), tab),
    );
  }
}
