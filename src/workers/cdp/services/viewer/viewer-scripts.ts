import { readFileSync } from 'node:fs';
import type { Protocol } from 'devtools-protocol';
import { alreadyGone } from '../../../../core/with-timeout.ts';
import type * as inPage from '../../../../injected/viewer/index.ts';
import type { Report } from '../../../../injected/viewer/report.ts';
import type { Connection } from '../../connection/connection.ts';
import type { Session } from '../../connection/session.ts';

type InPage = typeof inPage;

import { inViewersWorld } from './evaluate-aside.ts';

let source: string | undefined;

/** The worker's end of `in-page/`, in one document. */
export class ViewerScript {
  readonly session: Session;
  readonly frameId: string;
  readonly #objectId: string | undefined;

  static async create(session: Session, frameId: string): Promise<ViewerScript> {
    source ??= readFileSync(new URL('./companion.js', import.meta.url), 'utf8');
    return new ViewerScript(session, frameId, (await inViewersWorld(session, frameId, source)).objectId);
  }

  private constructor(session: Session, frameId: string, objectId: string | undefined) {
    this.session = session;
    this.frameId = frameId;
    this.#objectId = objectId;
  }

  /** `undefined` if the document has gone. */
  async call<Name extends keyof InPage>(
    name: Name,
    ...args: Parameters<InPage[Name]>
  ): Promise<Awaited<ReturnType<InPage[Name]>> | undefined> {
    const request = { ...this.#request(name, args), returnByValue: true };
    return (await this.session.send('Runtime.callFunctionOn', request).catch(alreadyGone))?.result.value;
  }

  async handle(name: keyof InPage): Promise<string | undefined> {
    return (await this.session.send('Runtime.callFunctionOn', this.#request(name, []))).result.objectId;
  }

  /** The wait has no deadline, so it is relayed. */
  listen(listener: (report: Report) => void): void {
    const request = { ...this.#request('nextReports', []), returnByValue: true, awaitPromise: true };
    this.session.relay('Runtime.callFunctionOn', request, (refusal, answer) => {
      if (refusal || 'exceptionDetails' in answer) return;
      this.listen(listener);
      for (const report of (answer as Protocol.Runtime.CallFunctionOnResponse).result.value) listener(report);
    });
  }

  #request(name: keyof InPage, args: unknown[]): Protocol.Runtime.CallFunctionOnRequest {
    const functionDeclaration = `function (...args) { return this.${name}(...args); }`;
    return { objectId: this.#objectId, functionDeclaration, arguments: args.map((value) => ({ value })), silent: true };
  }
}

interface Listeners {
  /** The tab's session, and then each cross-site frame's. */
  session(session: Session): void;
  script(script: ViewerScript): void;
}

/** Keeps a companion in every document of a tab. */
export class ViewerScripts {
  readonly #byFrame = new Map<string, ViewerScript>();
  readonly #connection: Connection;
  readonly #listeners: Listeners;

  constructor(connection: Connection, listeners: Listeners) {
    this.#connection = connection;
    this.#listeners = listeners;
  }

  all(): ViewerScript[] {
    return [...this.#byFrame.values()].filter(({ session }) => !session.ended);
  }

  in(frameId: string): ViewerScript | undefined {
    return this.#byFrame.get(frameId);
  }

  follow(session: Session): void {
    session.on('Page.frameNavigated', ({ frame, type }) => {
      // A page that comes back from the cache brings its frames without announcing them.
      if (type === 'BackForwardCacheRestore') this.#enterAll(session);
      else this.#enter(session, frame.id);
    });
    session.on('Page.documentOpened', ({ frame }) => this.#enter(session, frame.id));
    session.on('Page.frameDetached', ({ frameId, reason }) => reason === 'remove' && this.#byFrame.delete(frameId));
    session.on('child', (child) => this.follow(child));
    const frames = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true, filter: [{ type: 'iframe' }] };
    session.send('Page.enable').catch(alreadyGone);
    session.send('Target.setAutoAttach', frames).catch(alreadyGone);
    this.#listeners.session(session);
    this.#enterAll(session);
  }

  /** Leaves every document as it was found, and detaches the session that `follow` was given. */
  leave(session: Session): void {
    for (const script of this.all()) void script.call('leave');
    // A session that is detached drops what it has not yet passed to the page.
    session.relay('Runtime.evaluate', { expression: '0' }, () => this.#connection.detach(session));
  }

  #enterAll(session: Session): void {
    const enter = ({ frame, childFrames = [] }: Protocol.Page.FrameTree) => {
      this.#enter(session, frame.id);
      childFrames.forEach(enter);
    };
    // Relayed, since a page in a dialog answers only when the person has.
    session.relay('Page.getFrameTree', {}, (refusal, answer) => {
      if (!refusal) enter((answer as Protocol.Page.GetFrameTreeResponse).frameTree);
    });
  }

  #enter(session: Session, frameId: string): void {
    ViewerScript.create(session, frameId).then((script) => {
      void this.#byFrame.get(frameId)?.call('leave');
      this.#byFrame.set(frameId, script);
      this.#listeners.script(script);
    }, alreadyGone);
  }
}
