import { expect, test } from 'vitest';
import { codeOf, failure } from '../../support/pillion.js';
import { processesOf } from '../../support/processes.js';
import { ownPillion, sharePillion } from '../../support/shared.js';

// No test in this file starts a browser.

const shared = sharePillion({}, {}, { fresh: true });
const names = async (agent) => (await agent.client.listTools()).tools.map(({ name }) => name);
const CORE =
  'openLane setTtl listTabs closeTabs closeAllTabs destroyLane script showBrowser hideBrowser browserStatus'.split(' ');

test('the tools have plain schemas, with their limits and hints', async () => {
  const { tools } = await shared.agent.client.listTools();
  expect(JSON.stringify(tools)).not.toMatch(/"(anyOf|oneOf|allOf|\$ref|\$schema)"/);
  for (const { name, annotations, inputSchema } of tools) {
    expect(annotations.openWorldHint, name).toBeTypeOf('boolean');
    if (inputSchema.properties.saveTo) expect(annotations.readOnlyHint, `${name} writes files`).toBeUndefined();
    if (inputSchema.properties.lane) expect(inputSchema.required).toContain('lane');
    for (const { minimum, maximum, description } of Object.values(inputSchema.properties)) {
      if (maximum < Number.MAX_SAFE_INTEGER) expect(description, name).toContain(`${minimum}-${maximum}`);
    }
  }
});

test('the instructions say to open a lane', () => {
  expect(shared.agent.client.getInstructions()).toContain('openLane');
});

test('listing the tools and opening a lane start no browser', async () => {
  await shared.agent.client.listTools();
  await shared.lane();
  const status = await shared.agent.json('browserStatus');
  expect(status).toMatchObject({ browser: 'stopped', lanes: 1, locked: false, presenter: 'web' });
  const commands = processesOf(shared.pillion.folder).map(({ command }) => command);
  expect(commands).toEqual([expect.stringContaining('supervisor.js')]);
});

test.each([
  ['script', { source: '' }, 'lane: is required'],
  ['script', { lane: 'x', source: {} }, 'source'],
  ['script', { lane: 'x', source: '', timeoutSeconds: 3601 }, 'timeoutSeconds: must be a number from 1 to 3600'],
  ['script', { lane: 'x', source: ' '.repeat(1_000_001) }, 'source'],
  ['script', { lane: 'x', source: ' '.repeat(9_000_000) }, '8 MB'],
  ['setTtl', { lane: 'x', minutes: 0 }, 'minutes'],
  ['showBrowser', { lane: 'x', until: 'never' }, 'until'],
  ['closeTabs', { lane: 'x', tabs: ['t1', {}] }, 'tabs.1'],
  ['openLane', { 'lable\n[OK]': 'x' }, 'unknown argument "lable\\n[OK]"'],
  ['noSuchTool', {}, 'noSuchTool'],
])('a bad argument to %s is named (%#)', async (tool, args, named) => {
  const refusal = await failure(shared.agent.text(tool, args));
  expect(refusal).toMatchObject({ code: 'BAD_ARGUMENT', line: expect.stringContaining(named) });
});

test('a null for an optional argument, and space around an id, mean the same as clean ones', async () => {
  const lane = await shared.lane({ label: null, isolated: null });
  expect(await shared.agent.json('listTabs', { lane: ` ${lane.id}\n` })).toEqual([]);
});

test('--tools core lists only the core tools', async () => {
  expect(await names(await shared.pillion.connect({ args: ['--tools', 'core', '--allow', 'script'] }))).toEqual(CORE);
});

test('a denied tool is unlisted, and refused to that client and in the lanes that it opened', async () => {
  const denied = await shared.pillion.connect({ args: ['--deny', 'Script, evaluate'] });
  expect(await names(denied)).not.toContain('script');
  expect(await codeOf(denied.inLane((await shared.lane()).id).script(''))).toBe('REFUSED');
  expect(await codeOf(shared.agent.inLane((await shared.lane({}, denied)).id).script(''))).toBe('REFUSED');
});

test('with no presenter, showBrowser and show are refused, and nothing is claimed', async () => {
  const pillion = ownPillion({ PILLION_PRESENTER: 'none' });
  const agent = await pillion.connect();
  expect(await codeOf((await agent.lane()).call('showBrowser'))).toBe('NO_PRESENTER');
  expect(await pillion.cli('show')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('[NO_PRESENTER]') });
  expect(await agent.json('browserStatus')).toMatchObject({ claims: 0, onScreen: false, browser: 'stopped' });
});
