import { once } from 'node:events';
import { createRequire } from 'node:module';
import { connect } from 'node:net';
import type { BrowserContext, ConnectOverCDPTransport, Page } from 'playwright-core';
import { jsonLine } from '../../core/json-line.ts';
import { readLines } from '../../core/lines.ts';
import { type ConnectTask, SCRIPT_ENDED, type ScriptEnding } from '../../core/script/protocol.ts';
import { alreadyGone } from '../../core/with-timeout.ts';
import { keepDialogsOpen } from './dialogs.ts';

// An `import` would have Node scan megabytes of CommonJS for the names that it exports, and delay a lane's first script.
const { chromium }: typeof import('playwright-core') = createRequire(import.meta.url)('playwright-core');

/** Playwright, connected to the lane's view of the browser. */
export class LaneBrowser {
  readonly context: BrowserContext;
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
    socket.on('error', alreadyGone).on('close', () => setImmediate(() => transport.onclose?.()));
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
    keepDialogsOpen(context);
  }

  announce(ending: ScriptEnding): void {
    this.#transport.send({ id: 0, method: SCRIPT_ENDED, params: ending });
  }

  /** Waits, if need be, until Playwright has set the tab up. */
  async page(targetId: string): Promise<Page> {
    for (;;) {
      const page = this.#pages.get(targetId);
      if (page) return page;
      const unknown = this.context.pages().filter((page) => !this.#known.has(page));
      if (unknown.length > 0) await Promise.all(unknown.map((page) => this.#identify(page).catch(alreadyGone)));
      else await this.context.waitForEvent('page', { timeout: 30_000 });
    }
  }

  async #identify(page: Page): Promise<void> {
    this.#known.add(page);
    const session = await this.context.newCDPSession(page);
    const { targetId } = (await session.send('Target.getTargetInfo')).targetInfo;
    session.detach().catch(alreadyGone);
    this.#pages.set(targetId, page);
    page.once('close', () => this.#pages.get(targetId) === page && this.#pages.delete(targetId));
  }
}
