import { on } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import connect from 'chrome-remote-interface';
import { execa } from 'execa';
import getPort from 'get-port';
import { chromium } from 'playwright-core';
import { evaluateSource, root } from '../scripts/bundling.mjs';
import { startSite } from '../test/support/site.js';

const entry = path.join(root, 'dist', 'pillion.js');
const { offlineFlags } = await evaluateSource('src/core/browser/offline-flags.ts');
const { chromeFlags } = await evaluateSource('src/core/browser/chrome-flags.ts');
const { findChrome } = await evaluateSource('src/actors/launch/find-chrome.ts');

const TITLE = 'An ordinary page';
const row = (_, index) =>
  `<tr><td><a href="#${index}">Item ${index}</a><td>Some words about it<td><button>Add</button>`;
const PAGE = `<title>${TITLE}</title><h1>Items</h1><input type="search"><table>${Array.from({ length: 100 }, row).join('')}</table>`;

/** A state folder, a loopback site and clients for one measurement. `end()` leaves nothing behind. */
export class Fixture {
  #executable = findChrome(process.env.PILLION_CHROME);
  #closers = [];
  #ended = false;
  folder = fs.mkdtempSync(path.join(os.tmpdir(), 'pillion-bench-'));
  env = {
    PATH: process.env.PATH,
    PILLION_STATE: path.join(this.folder, 'state'),
    PILLION_CHROME: this.#executable,
    PILLION_CHROME_ARGS: JSON.stringify(offlineFlags),
    PILLION_DISPLAY: process.env.PILLION_DISPLAY ?? 'auto',
  };

  flags = offlineFlags;

  static async start() {
    const fixture = new Fixture();
    fixture.site = await startSite({ '/': PAGE });
    return fixture;
  }

  /** The SDK's client, on a new `pillion serve`. */
  async connect(more, args = [], program = entry) {
    if (this.#ended) throw new Error('the measurement is over');
    const client = new Client({ name: 'bench', version: '1' });
    const env = { ...this.env, ...more };
    const transport = new StdioClientTransport({ command: process.execPath, args: [program, 'serve', ...args], env });
    this.#closers.push(() => client.close());
    await client.connect(transport);
    const call = async (name, args, options) => {
      const { content, isError } = await client.callTool({ name, arguments: args }, undefined, options);
      if (isError) throw new Error(content[0].text);
      return content[0].text;
    };
    return { client, pid: transport.pid, call, openLane: () => this.#openLane(call) };
  }

  /** A lane that is on the site's page. */
  async #openLane(call) {
    const lane = await call('openLane', {});
    const script = async (source, args, options) =>
      JSON.parse(await call('script', { lane, source, ...args }, options));
    await script(`await page.goto('${this.site.url()}')`);
    return {
      script,
      call: (name, args) => call(name, { lane, ...args }),
      async readTitle(args) {
        const { returned, wallChecked } = await script('return page.title()', args);
        if (returned !== TITLE) throw new Error(`the title came back as ${JSON.stringify(returned)}`);
        return wallChecked;
      },
    };
  }

  /** The same page in the same browser program, under Playwright alone. */
  async directPage() {
    const options = { executablePath: this.#executable, args: offlineFlags, handleSIGINT: false, handleSIGTERM: false };
    const browser = await chromium.launch(options);
    this.#closers.push(() => browser.close());
    const page = await browser.newPage();
    await page.goto(this.site.url());
    return page;
  }

  /** A tab in a second, headless Chrome, with no CDP domain enabled. */
  async bareTab(more = []) {
    const port = await getPort();
    const screen = { width: 1280, height: 800 };
    const profile = path.join(this.folder, 'bare');
    const launch = {
      profile,
      port,
      display: 'headless',
      screen,
      root: process.getuid?.() === 0,
      extra: [...offlineFlags, ...more],
    };
    const chrome = execa(this.#executable, chromeFlags({ ...launch, passwordStore: 'basic' }), { reject: false });
    this.#closers.push(() => chrome.kill() && chrome);
    for await (const [words] of on(chrome.stderr, 'data')) if (String(words).includes('DevTools listening')) break;
    return connect({ host: '127.0.0.1', port, target: await connect.New({ host: '127.0.0.1', port }) });
  }

  atEnd(close) {
    this.#closers.push(close);
  }

  cli(...args) {
    return execa(process.execPath, [entry, ...args], { env: this.env, extendEnv: false });
  }

  async status() {
    return JSON.parse((await this.cli('status', '--json')).stdout);
  }

  async end() {
    this.#ended = true;
    await Promise.allSettled(this.#closers.map((close) => close()));
    await this.cli('stop', '--force');
    this.site.close();
    fs.rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
