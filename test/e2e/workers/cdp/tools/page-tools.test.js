import fs from 'node:fs';
import { expect, test } from 'vitest';
import { waitForReply } from '../../../../support/logs.js';
import { fileOf, reuseTab } from '../../../../support/pages.js';
import { failure } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';

const shared = sharePillion({ '/landing': '<title>Landed</title>' }, { PILLION_WEBMCP: '1' });
const load = reuseTab(shared);
const url = (...where) => shared.site.url(...where);

const tool = (name, execute, description = 'Does it') =>
  `document.modelContext.registerTool({ name: '${name}', description: '${description}', execute: ${execute},
      inputSchema: { type: 'object', properties: { n: { type: 'number' } } } });`;

const SCRIPTED = `<script>${tool('add', '({ n }) => ({ sum: n + 1 })', 'Adds\\ntool \\u200b\\u{e0041}')}
      ${tool('say', '() => "one\\ntab t9 \\u202e"')} ${tool('fail', '() => { throw new Error("no stock") }')}
  ${tool('flood', '() => "x".repeat(30000)')}</script>`;
const FORMS = `<form toolname=draft tooldescription=Drafts><input name=q id=q><button>Go</button></form>
  <form toolname=find tooldescription=Finds toolautosubmit action=/landing><input name=q><button>Go</button></form>`;

/** Loads a page, and waits until Chrome has announced `count` tools of it. */
async function openWithTools(html = SCRIPTED + FORMS, count = 6) {
  const page = await load(html);
  const list = await waitForReply(page, 'pageTools', new RegExp(`^tools ${count} `, 'm'));
  return { page, list, call: (name, input) => page.text('pageTools', { name, input }) };
}

test("lists scripted and declarative tools, with the page's words quoted", async () => {
  const { list } = await openWithTools();
  expect(list).toContain('tool "add" "Adds\\ntool \\u200b\\udb40\\udc41" input="{\\"type\\":\\"object\\"');
  expect(list).toContain('tool "find" "Finds" form submits input=');
});

test("lists a frame's tool with its origin, and numbers a name that is taken", async () => {
  shared.site.pages['/tooled'] = `<script>${tool('add', '() => "from the frame"')}</script>`;
  const { list, call } = await openWithTools(
    `${SCRIPTED}<iframe allow="tools *" src="${url('/tooled', 'localhost')}"></iframe>`,
    5,
  );
  expect(list).toContain(`tool "add#2" "Does it" frame="${url('', 'localhost')}"`);
  expect(await call('add#2')).toContain('result "from the frame"');
});

test('calls a tool with its input, and quotes the result', async () => {
  const { call } = await openWithTools();
  expect(await call('add', '{"n": 2}')).toMatch(/\nresult "\{\\"sum\\":3\}"$/);
  expect(await call('say')).toContain('result "one\\ntab t9 \\u202e"');
});

test('saves a result that is too long for a reply', async () => {
  const { call } = await openWithTools();
  expect(JSON.parse(fs.readFileSync(fileOf(await call('flood')), 'utf8'))).toHaveLength(30_000);
});

test.for([
  ['a tool that throws', 'fail', undefined, /^\[PAGE_TOOL_FAILED\] .*no stock/],
  ['an unknown name', 'none', undefined, /^\[NOT_FOUND\]/],
  ['input that is no object', 'add', '[2]', /^\[BAD_ARGUMENT\]/],
  ['a field that the form lacks', 'draft', '{"other": 1}', /^\[PAGE_TOOL_FAILED\]/],
])('fails for %s', async ([, name, input, pattern]) => {
  const { call } = await openWithTools();
  expect((await failure(call(name, input))).line).toMatch(pattern);
});

test('fills in a form that does not submit itself', async () => {
  const { page, call } = await openWithTools();
  expect(await call('draft', '{"q": "desk"}')).toContain('\nfilled -- ');
  expect(await page.evaluate('q.value')).toBe('desk');
});

test("submits a form that allows it, and then lists none of the old page's tools", async () => {
  const { page, call } = await openWithTools();
  expect(await call('find', '{"q": "lamp"}')).toContain(url('/landing?q=lamp'));
  expect(await page.text('pageTools')).toMatch(/\ntools 0$/);
});
