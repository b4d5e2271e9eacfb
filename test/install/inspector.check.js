import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { entry } from '../support/pillion.js';
import { ownPillion, ownSite } from '../support/shared.js';

const INSPECTOR = '@modelcontextprotocol/inspector@2.12.0';
const PAGE = `<title>Shop</title><h1>Shop</h1><button onclick="textContent = 'Bought'">Buy</button><script>
  console.log('opened'); document.cookie = 'cart=1';
  document.modelContext.registerTool({ name: 'stock', description: 'Counts the stock', execute: () => 'three left' });
</script>`;

test("the MCP Inspector's CLI lists and calls every tool", async () => {
  expect(Number.parseInt(process.versions.node, 10), 'the Inspector needs Node 22.19 or later').toBeGreaterThan(21);
  const site = await ownSite({ '/': PAGE });
  const pillion = ownPillion({ PILLION_WEBMCP: '1' });
  const inspect = await installInspector(pillion);

  // `--strict` fails on a schema that some clients could not take.
  const { tools } = await inspect('--method', 'tools/list', '--strict');
  const called = new Set();
  async function call(name, args) {
    const flags = ['--method', 'tools/call', '--tool-name', name, '--tool-args-json', JSON.stringify(args)];
    const { content, isError } = await inspect(...flags);
    expect(isError, content[0].text).toBeFalsy();
    called.add(name);
    return content.map(({ text, mimeType }) => text ?? mimeType).join('\n');
  }

  // Each call is a new client, and the lane outlives them all.
  const lane = await call('openLane', { label: 'Inspector' });
  const url = site.url();
  const tab = (await call('navigate', { lane, url })).match(/^tab (t\d+) "Shop"/)[1];
  for (const [name, args, expected] of [
    ['observe', {}, 'button "Buy"'],
    ['act', { steps: [{ do: 'click', selector: 'button' }] }, 'Bought'],
    ['read', {}, '# Shop'],
    ['screenshot', {}, 'image/jpeg'],
    ['evaluate', { expression: '6 * 7' }, '"returned":42'],
    ['script', { source: 'return page.title()' }, '"returned":"Shop"'],
    ['traffic', {}, url],
    ['console', {}, 'opened'],
    ['pageTools', { name: 'stock' }, 'three left'],
    ['storage', { do: 'cookies' }, '"cart"'],
    ['setTtl', { minutes: 17 }, '17'],
    ['listTabs', {}, url],
    ['showBrowser', {}, '"state":"shown"'],
    ['hideBrowser', {}, '"claims":0'],
    ['closeTabs', { tabs: [tab] }, '"closed":1'],
    ['closeAllTabs', {}, '"closed":0'],
    ['destroyLane', {}, '"closed":0'],
  ])
    expect(await call(name, { lane, ...args })).toContain(expected);
  expect(await call('browserStatus', {})).toContain('"lanes":0');
  expect([...called].sort()).toEqual(tools.map(({ name }) => name).sort());
});

/** Returns a function that runs the CLI against this Pillion. */
async function installInspector({ folder, env }) {
  const flags = ['--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund'];
  await execa('npm', ['install', '--prefix', folder, ...flags, INSPECTOR]);
  const config = path.join(folder, 'mcp.json');
  const pillion = { command: process.execPath, args: [entry, 'serve', '--allow', 'storage'], env };
  fs.writeFileSync(config, JSON.stringify({ mcpServers: { pillion } }));
  const command = ['node_modules/.bin/mcp-inspector', '--cli', '--config', config, '--server', 'pillion', '--quiet'];
  const options = { cwd: folder, env: { HOME: folder } };
  return async (...args) => JSON.parse((await execa(process.execPath, [...command, ...args], options)).stdout);
}
