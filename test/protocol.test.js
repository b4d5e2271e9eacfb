import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { failure } from './support/pillion.js';
import { processesOf } from './support/processes.js';
import { ownPillion, sharePillion } from './support/shared.js';

const it = sharePillion({}, {}, { fresh: true });
const names = async (agent) => (await agent.client.listTools()).tools.map(({ name }) => name);
const CORE =
  'openLane setTtl listTabs closeTabs closeAllTabs destroyLane script showBrowser hideBrowser browserStatus'.split(' ');

test('the tools have plain schemas, and listing them or opening a lane starts no browser', async () => {
  const { tools } = await it.agent.client.listTools();
  expect(JSON.stringify(tools)).not.toMatch(/"(anyOf|oneOf|allOf|\$ref|\$schema)"/);
  for (const { name, annotations, inputSchema } of tools) {
    expect(annotations.openWorldHint, name).toBeTypeOf('boolean');
    if (inputSchema.properties.saveTo) expect(annotations.readOnlyHint, `${name} writes files`).toBeUndefined();
    if (inputSchema.properties.lane) expect(inputSchema.required).toContain('lane');
    for (const { minimum, maximum, description } of Object.values(inputSchema.properties)) {
      if (maximum < Number.MAX_SAFE_INTEGER) expect(description, name).toContain(`${minimum}-${maximum}`);
    }
  }
  expect(it.agent.client.getInstructions()).toContain('openLane');
  await it.lane();
  expect(await it.agent.json('browserStatus')).toMatchObject({
    browser: 'stopped',
    lanes: 1,
    locked: false,
    presenter: 'web',
  });
  expect(processesOf(it.pillion.folder).map(({ command }) => command)).toEqual([
    expect.stringContaining('supervisor.js'),
  ]);
});

test.each([
  ['script', { source: '' }, 'lane: is required'],
  ['script', { lane: 'x', source: 5 }, 'source'],
  ['script', { lane: 'x', source: '', timeoutSeconds: 3601 }, 'timeoutSeconds: must be a number from 1 to 3600'],
  ['script', { lane: 'x', source: ' '.repeat(1_000_001) }, 'source'],
  ['script', { lane: 'x', source: ' '.repeat(9_000_000) }, '8 MB'],
  ['setTtl', { lane: 'x', minutes: 0 }, 'minutes'],
  ['showBrowser', { lane: 'x', until: 'never' }, 'until'],
  ['closeTabs', { lane: 'x', tabs: ['t1', 2] }, 'tabs.1'],
  ['openLane', { 'lable\n[OK]': 'x' }, 'unknown argument "lable\\n[OK]"'],
  ['noSuchTool', {}, 'noSuchTool'],
])('a bad argument to %s is named (%#)', async (tool, args, named) => {
  expect(await failure(it.agent.text(tool, args))).toMatchObject({
    code: 'BAD_ARGUMENT',
    line: expect.stringContaining(named),
  });
});

test('a null for an optional argument, and space around an id, mean the same as clean ones', async () => {
  const lane = await it.lane({ label: null, isolated: null });
  expect(await it.agent.json('listTabs', { lane: ` ${lane.id}\n` })).toEqual([]);
});

test("flags choose the tools, and a lane keeps its opener's", async () => {
  expect(await names(await it.pillion.connect({ args: ['--tools', 'core', '--allow', 'script'] }))).toEqual(CORE);
  const denied = await it.pillion.connect({ args: ['--deny', 'Script, evaluate'] });
  expect(await names(denied)).not.toContain('script');
  expect((await failure(denied.inLane((await it.lane()).id).script(''))).code).toBe('REFUSED');
  expect((await failure(it.agent.inLane((await denied.lane()).id).script(''))).code).toBe('REFUSED');
});

test('the relay survives lines that are not MCP, and ends with its input', async () => {
  const serve = it.pillion.cli('serve');
  const lines = createInterface({ input: serve.stdout })[Symbol.asyncIterator]();
  const ask = async (line) => serve.stdin.write(`${line}\r\n`) && JSON.parse((await lines.next()).value);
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

test('with no presenter, showBrowser and show are refused, and nothing is claimed', async () => {
  const pillion = ownPillion({ PILLION_PRESENTER: 'none' });
  const agent = await pillion.connect();
  expect((await failure((await agent.lane()).call('showBrowser'))).code).toBe('NO_PRESENTER');
  expect(await pillion.cli('show')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('[NO_PRESENTER]') });
  expect(await agent.json('browserStatus')).toMatchObject({ claims: 0, onScreen: false, browser: 'stopped' });
});
