// Prints a page as Markdown, and asks you to step in if a login or a captcha is in the way.
// Usage: node examples/client.ts URL

import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';

const url = process.argv[2];
if (!url) {
  console.error('usage: node examples/client.ts URL');
  process.exit(2);
}

const client = new Client({ name: 'example', version: '1' });
await client.connect(
  new StdioClientTransport({
    command: process.execPath,
    args: [fileURLToPath(new URL('../dist/pillion.js', import.meta.url)), 'serve'],
    // The SDK passes on only a few variables, and Pillion's are not among them.
    env: process.env as Record<string, string>,
  }),
);
try {
  console.log(await readPage(url));
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
} finally {
  await client.close();
}

async function readPage(url: string): Promise<string> {
  const lane = await call('openLane', { label: 'TypeScript example' });
  try {
    const blocked = (await call('navigate', { lane, url })).match(/^blocked (.*)/m)?.[1];
    if (blocked && JSON.parse(blocked).kind !== 'denied') await handOver(lane);
    return await call('read', { lane });
  } finally {
    // A lane outlives its client.
    await call('destroyLane', { lane });
  }
}

async function handOver(lane: string): Promise<void> {
  const reason = 'Please get me past this page';
  const show = async (waitSeconds: number) =>
    JSON.parse(await call('showBrowser', { lane, reason, until: 'unblocked', waitSeconds }));
  let handoff = await show(0);
  console.error(`Your turn: ${handoff.url ?? 'see the window that has opened'}`);
  // The SDK gives up on a call after 60 s.
  while (handoff.state !== 'rehidden') handoff = await show(50);
  if (!['unblocked', 'done'].includes(handoff.outcome)) throw new Error(`The handoff ended: ${handoff.outcome}`);
}

async function call(name: string, args: Record<string, unknown>): Promise<string> {
  const { content, isError } = (await client.callTool({ name, arguments: args })) as CallToolResult;
  const text = content.find((part) => part.type === 'text')?.text ?? '';
  if (isError) throw new Error(text);
  return text;
}
