import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { ownPillion } from '../../../support/shared.js';

test('the relay survives lines that are not MCP, and ends with its input', async () => {
  const serve = ownPillion().cli('serve');
  const lines = createInterface({ input: serve.stdout })[Symbol.asyncIterator]();
  async function ask(line) {
    serve.stdin.write(`${line}\r\n`);
    return JSON.parse((await lines.next()).value);
  }
  const request = (method, params) => ask(JSON.stringify({ jsonrpc: '2.0', id: 0, method, params }));
  expect((await ask('\n{oops')).error.code).toBe(-32700);
  const hello = { protocolVersion: '2024-11-05', capabilities: {}, clientInfo: { name: 'raw', version: '1' } };
  expect((await request('initialize', hello)).result.protocolVersion).toBe('2024-11-05');
  expect((await request('prompts/list')).error.code).toBe(-32601);
  for (const params of ['no object', { name: 'browserStatus', _meta: { progressToken: null } }]) {
    expect(await request('tools/call', params)).toMatchObject({ id: 0, error: { code: -32600 } });
  }
  expect((await request('tools/call', { name: 'browserStatus' })).result.content).toHaveLength(1);
  serve.stdin.end();
  expect((await serve).exitCode).toBe(0);
});
