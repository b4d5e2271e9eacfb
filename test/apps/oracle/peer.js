import path from 'node:path';
import { Connection } from '../../../bench/peers/connection.mjs';
import { installed } from '../../../bench/peers/servers/installed.mjs';
import { installDependencies } from '../../../scripts/setup-dependencies.mjs';

/** Installs the benchmark's pinned packages, and gives its token counter. */
export async function loadTokenCounter() {
  installDependencies(path.dirname(installed('')));
  const { countTokens } = await import(installed('gpt-tokenizer/esm/encoding/o200k_base.js'));
  return (text) => countTokens(text, { disallowedSpecial: new Set() });
}

/** Playwright MCP, attached to Pillion's own Chrome, so that both describe the same tab in the same state. */
export async function attachPeer(port, { folder, env }) {
  const args = [installed('@playwright/mcp/cli.js'), '--cdp-endpoint', `http://127.0.0.1:${port}`];
  const connection = new Connection(process.execPath, args, { cwd: folder, env: { HOME: env.HOME } });
  await connection.open();
  return {
    /** The snapshot alone, without the reply's list of tabs and its console messages. */
    async snapshot(url) {
      const tabs = (await connection.call('browser_tabs', { action: 'list' })).text.split('\n');
      const tab = tabs.find((line) => /^- \d+:/.test(line) && line.endsWith(`(${url})`));
      if (!tab) throw new Error(`Playwright MCP has no tab at ${url}:\n${tabs.join('\n')}`);
      if (!tab.includes('(current)'))
        await connection.call('browser_tabs', { action: 'select', index: Number.parseInt(tab.slice(2), 10) });
      const { text } = await connection.call('browser_snapshot');
      const snapshot = /^### Snapshot\n```yaml\n(.*)\n```/ms.exec(text)?.[1];
      if (!snapshot) throw new Error(`Playwright MCP gave no snapshot:\n${text}`);
      return snapshot;
    },
    close: () => connection.close(),
  };
}
