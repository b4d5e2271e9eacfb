import type { Protocol } from 'devtools-protocol';
import type { Dispose } from '../../../core/emitter.ts';
import type { Connection } from '../connection/connection.ts';
import { CdpError, ignoreClosed } from '../connection/errors.ts';
import type { Session } from '../connection/session.ts';

type Cookie = Protocol.Network.CookieParam;

/**
 * What Chrome offers only for the whole browser: contexts, cookies, downloads and the clipboard. The layers above get
 * this class, and never the root session. A `browserContextId` of `undefined` means the profile.
 */
export class BrowserTarget {
  readonly #connection: Connection;
  readonly #root: Session;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#root = connection.root;
  }

  get disconnected(): boolean {
    return this.#root.ended;
  }

  onDisconnected(listener: () => void): Dispose {
    return this.#root.once('gone', listener);
  }

  /** Gives Chrome's name and version. Chrome answers in order, so this also shows that it has read all earlier commands. */
  async ping(): Promise<string> {
    return (await this.#root.send('Browser.getVersion')).product;
  }

  /** Chrome may hang up before it answers. */
  async close(): Promise<void> {
    await this.#root.send('Browser.close').catch(ignoreClosed);
  }

  async targets(filter?: Protocol.Target.TargetFilter): Promise<Protocol.Target.TargetInfo[]> {
    return (await this.#root.send('Target.getTargets', { filter })).targetInfos;
  }

  async target(targetId: string): Promise<Protocol.Target.TargetInfo> {
    return (await this.#root.send('Target.getTargetInfo', { targetId })).targetInfo;
  }

  async contextIds(): Promise<string[]> {
    return (await this.#root.send('Target.getBrowserContexts')).browserContextIds;
  }

  async createContext(options: Protocol.Target.CreateBrowserContextRequest): Promise<string> {
    return (await this.#root.send('Target.createBrowserContext', options)).browserContextId;
  }

  async disposeContext(browserContextId: string): Promise<void> {
    await this.#root.send('Target.disposeBrowserContext', { browserContextId });
  }

  async cookies(browserContextId?: string): Promise<Protocol.Network.Cookie[]> {
    return (await this.#root.send('Storage.getCookies', { browserContextId })).cookies;
  }

  /** Sets the cookies that Chrome accepts. One bad cookie makes it refuse a whole batch, which is then sent one by one. */
  async setCookies(cookies: Cookie[], browserContextId?: string): Promise<void> {
    if (cookies.length === 0) return;
    await this.#root.send('Storage.setCookies', { cookies, browserContextId }).catch(async (error) => {
      if (!(error instanceof CdpError)) throw error;
      if (cookies.length > 1) await Promise.all(cookies.map((one) => this.setCookies([one], browserContextId)));
    });
  }

  /** With no `downloadPath`, files go where the browser's owner has chosen. */
  async reportDownloads(downloadPath: string | undefined, browserContextId?: string): Promise<void> {
    const behavior = downloadPath ? 'allowAndName' : 'default';
    const request = { behavior, downloadPath, eventsEnabled: true, browserContextId } as const;
    await this.#root.send('Browser.setDownloadBehavior', request);
  }

  onDownloadWillBegin(listener: (event: Protocol.Browser.DownloadWillBeginEvent) => void): Dispose {
    return this.#root.on('Browser.downloadWillBegin', listener);
  }

  onDownloadProgress(listener: (event: Protocol.Browser.DownloadProgressEvent) => void): Dispose {
    return this.#root.on('Browser.downloadProgress', listener);
  }

  async cancelDownload(guid: string, browserContextId?: string): Promise<void> {
    await this.#root.send('Browser.cancelDownload', { guid, browserContextId });
  }

  /** Passes on a command from a caller's script, which has been checked to concern only that script's lane. */
  relay(method: string, params: object): Promise<object> {
    return new Promise((resolve, reject) => {
      this.#root.relay(method, params, (refusal, result) => (refusal ? reject(new Error(refusal)) : resolve(result)));
    });
  }

  /** Opens a blank page that is no tab. No window shows it, and it closes with the connection. */
  async openHiddenPage(browserContextId?: string): Promise<Session> {
    const page = { url: 'about:blank', hidden: true, background: true, browserContextId };
    return this.#connection.attach((await this.#root.send('Target.createTarget', page)).targetId);
  }

  closeHiddenPage({ targetId = '', ended }: Session): void {
    if (!ended) this.#root.post('Target.closeTarget', { targetId });
  }

  /** Reads Chrome's clipboard by pasting into a hidden page, so that no site has to be given the permission. */
  async readClipboard(): Promise<string> {
    const session = await this.openHiddenPage();
    try {
      const evaluate = (expression: string) => session.send('Runtime.evaluate', { expression });
      await evaluate('document.onpaste = (event) => { window.pasted = event.clipboardData.getData("text/plain") }');
      await session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', commands: ['paste'] });
      return (await evaluate('window.pasted')).result.value ?? '';
    } finally {
      this.closeHiddenPage(session);
    }
  }
}
