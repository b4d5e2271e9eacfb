import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Protocol } from 'devtools-protocol';
import { dropOldest } from '../../../../core/drop-oldest.ts';
import { errorOfRefusal, ignoreClosed } from '../../connection/errors.ts';
import type { Session } from '../../connection/session.ts';
import type { Tab } from '../../targets/tab.ts';
import { messageKeyOf } from './message-key.ts';

/** Chrome keeps this many console messages of a page, and repeats them whenever a domain is enabled. */
const REPLAYED_MESSAGES = 1000;

let bundle: string | undefined;

/** Keeps the script of `injected/browser-dialogs` in every document of a tab while it is enabled, and reads its messages. */
export class PageScript {
  readonly #tab: Tab;
  readonly #key: string;
  /** Tells this connection's messages from those that an earlier one has already reported. */
  readonly #connection = randomUUID();
  readonly #seen = new Set<string>();
  readonly #onMessage: (kind: string, detail: string) => void;
  /** For each session, the id under which Chrome runs the script in new documents. */
  readonly #identifiers = new WeakMap<Session, Promise<string | undefined>>();
  #enabled: boolean;

  /** The recorder has `Console` or `Runtime` enabled in every session of a lane's tab, so one of them brings each message. */
  constructor(tab: Tab, enabled: boolean, onMessage: (kind: string, detail: string) => void) {
    this.#tab = tab;
    this.#key = messageKeyOf(tab);
    this.#enabled = enabled;
    this.#onMessage = onMessage;
    const follow = (session: Session) => {
      session.on('Console.messageAdded', ({ message }) => this.#read(message.text));
      session.on('Runtime.consoleAPICalled', ({ args }) => this.#read(args[0]?.value));
      if (this.#enabled || tab.adopted) this.#update(session);
    };
    follow(tab.session);
    tab.events.on('sessionAttached', (session) => session.isWorker || follow(session));
    // A page in the back/forward cache has missed any change since it left.
    tab.events.on('frameNavigated', ({ restored }) => restored && this.#updateAll());
  }

  setEnabled(enabled: boolean): void {
    if (enabled === this.#enabled) return;
    this.#enabled = enabled;
    this.#updateAll();
  }

  #updateAll(): void {
    for (const session of this.#tab.frameSessions()) this.#update(session);
  }

  /** Replaces the session's script with one that installs or one that removes, and runs that in the present documents. */
  #update(session: Session): void {
    bundle ??= readFileSync(new URL('./browser-dialogs.js', import.meta.url), 'utf8');
    const [key, connection] = [this.#key, this.#connection].map((text) => JSON.stringify(text));
    const remove = (identifier?: string) => identifier && removeScript(session, identifier);
    void this.#identifiers.get(session)?.then(remove);
    this.#identifiers.delete(session);
    if (this.#enabled) this.#identifiers.set(session, addScript(session, `${bundle}.install(${key}, ${connection})`));
    else void addScript(session, `dispatchEvent(new Event(${key}))`, 'pillion').then(remove);
  }

  #read(text: unknown): void {
    if (typeof text !== 'string' || !text.startsWith(this.#key)) return;
    const [, connection, id = '', kind = '', detail = ''] = /^\S+ (\S+) (\S+) (\S+) (.*)$/s.exec(text) ?? [];
    if (connection !== this.#connection || this.#seen.has(id)) return;
    dropOldest(this.#seen.add(id), REPLAYED_MESSAGES);
    this.#onMessage(kind, detail);
  }
}

/** If the tab is navigating, the command reaches the next document, which Chrome has started without the script. */
function removeScript(session: Session, identifier: string): void {
  const method = 'Page.removeScriptToEvaluateOnNewDocument';
  session.relay(method, { identifier }, (refusal) => {
    if (refusal && refusal !== 'Script not found' && !session.ended) ignoreClosed(errorOfRefusal(method, refusal));
  });
}

/** This has no deadline, because a page that shows a dialog answers only afterwards. */
function addScript(session: Session, source: string, worldName?: string): Promise<string | undefined> {
  const method = 'Page.addScriptToEvaluateOnNewDocument';
  return new Promise((resolve) =>
    session.relay(method, { source, worldName, runImmediately: true }, (refusal, result) => {
      if (refusal && !session.ended) ignoreClosed(errorOfRefusal(method, refusal));
      resolve((result as Partial<Protocol.Page.AddScriptToEvaluateOnNewDocumentResponse>).identifier);
    }),
  );
}
