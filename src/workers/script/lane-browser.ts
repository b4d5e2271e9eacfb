import { once } from 'node:events';
import { createRequire } from 'node:module';
import { connect } from 'node:net';
import type { BrowserContext, ConnectOverCDPTransport, Dialog, Page } from 'playwright-core';
import { ignoreCodes, logError } from '../../core/fault.ts';
import { jsonLine, readLines } from '../../core/json-line.ts';
import { SCRIPT_ENDED, type ScriptEnding } from '../../core/script/ending.ts';
import type { ConnectTask } from '../../core/script/protocol.ts';

// An `import` would have Node scan megabytes of CommonJS for the names that it exports, and delay a lane's first script.
const { chromium }: typeof import('playwright-core') = createRequire(import.meta.url)('playwright-core');

/** Playwright's connection to the CDP worker, which shows it a browser with only this lane's tabs. */
export class LaneBrowser {
  readonly context: BrowserContext;
  /** The last dialog that each page opened. */
  readonly dialogs = new WeakMap<Page, Dialog>();
  readonly #transport: ConnectOverCDPTransport;
  readonly #pages = new Map<string, Page>();
  readonly #known = new WeakSet<Page>();

  static async connect({ socket: path, key, artifacts }: ConnectTask): Promise<LaneBrowser> {
    const socket = connect(path);
    await once(socket, 'connect');
    socket.write(`${key}\n`);
    const transport: ConnectOverCDPTransport = {
      send: (message) => socket.write(jsonLine(message)),
      close: () => socket.destroy(),
    };
    // Playwright expects the promises of one message to run before the next message arrives.
    readLines(socket, (line) => setImmediate(() => transport.onmessage?.(JSON.parse(line))));
    socket.on('error', ignoreCodes('EPIPE', 'ECONNRESET')).on('close', () => setImmediate(() => transport.onclose?.()));
    const browser = await chromium.connectOverCDP(transport, {
      noDefaults: true,
      isLocal: true,
      artifactsDir: artifacts,
    });
    const [context] = browser.contexts();
    if (!context) throw new Error('the browser has no context');
    return new LaneBrowser(context, transport);
  }

  private constructor(context: BrowserContext, transport: ConnectOverCDPTransport) {
    this.#transport = transport;
    this.context = context;
    // Playwright dismisses a dialog that has no listener, but answering it is up to the agent or the person.
    context.on('dialog', (dialog) => {
      const page = dialog.page();
      if (page) this.dialogs.set(page, dialog);
    });
  }

  reportEnd(ending: ScriptEnding): void {
    this.#transport.send({ id: 0, method: SCRIPT_ENDED, params: ending });
  }

  /** The page of a CDP target. For a new tab, this waits until Playwright has initialised it. */
  async page(targetId: string): Promise<Page> {
    for (;;) {
      const page = this.#pages.get(targetId);
      if (page) return page;
      const unknown = this.context.pages().filter((page) => !this.#known.has(page));
      if (unknown.length > 0) await Promise.all(unknown.map((page) => this.#identify(page).catch(ignoreClosedPage)));
      else await this.context.waitForEvent('page', { timeout: 30_000 });
    }
  }

  async #identify(page: Page): Promise<void> {
    this.#known.add(page);
    const session = await this.context.newCDPSession(page);
    const { targetId } = (await session.send('Target.getTargetInfo')).targetInfo;
    session.detach().catch(ignoreClosedPage);
    this.#pages.set(targetId, page);
    page.once('close', () => this.#pages.get(targetId) === page && this.#pages.delete(targetId));
  }
}

/** Playwright's errors have no codes, so a page that has closed or crashed is recognised by the message. */
function ignoreClosedPage(error: Error): void {
  if (!/closed|crashed|detached|not found|no (target|session|object) with/i.test(error.message)) logError(error);
}
