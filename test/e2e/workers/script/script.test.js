import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { beforeAll, expect, test } from 'vitest';
import { failure } from '../../../support/pillion.js';
import { sharePillion } from '../../../support/shared.js';
import { thorough, tiered } from '../../../support/thorough.js';

const attachment = (name) => (_, response) =>
  response
    .writeHead(200, { 'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(name)}` })
    .end('the file');

const it = sharePillion({
  '/': '<title>Home</title><a id=file href=/file>file</a> <a id=odd href=/odd>odd</a>',
  '/file': attachment('résumé 1.txt'),
  '/odd': attachment('../../up.txt'),
  '/framed': (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(`<iframe src="${it.site.url('/', 'other.test')}"></iframe>`),
});

// A lane's first script has to load Playwright, so the tests that leave nothing behind share one lane.
let warm;
beforeAll(async () => {
  warm = await it.agent.lane();
  await warm.open(it.site.url('/'));
});

test('a script has the promised scope, and may shadow it', async () => {
  const reply = await warm.script(`
    const path = 'mine';
    console.log('seen', { a: 1 });
    process.stdout.write('raw\\n');
    return [Page === page, page.context() === context, typeof fs.readFile('/none').catch(() => {}).then, path,
      require('node:path').basename('/a/b'), (await import('node:os')).EOL, Buffer.from('a').length, await page.title()]`);
  expect(reply).toMatchObject({
    returned: [true, true, 'function', 'mine', 'b', '\n', 1, 'Home'],
    logs: ['seen { a: 1 }', 'raw'],
  });
  expect(await warm.script('// nothing')).toEqual({ tab: reply.tab, returned: null, wallChecked: true });
});

test('U+2028 and U+2029, which JSON does not escape, reach the page and come back', async () => {
  const text = 'a\u2028b\u2029c';
  expect(await warm.run(`return page.evaluate((text) => text + '!', '${text}')`)).toBe(`${text}!`);
});

test('state lasts between scripts and belongs to its lane', async () => {
  const [one, other] = [await it.laneAt('/'), warm];
  await one.run(`state.link = page.locator('#file'); globalThis.mark = 1`);
  expect(await one.run('return state.link.innerText()')).toBe('file');
  expect(await other.run('return [state, typeof mark]')).toEqual([{}, 'undefined']);
});

test('Playwright works in cross-site frames, with routes, and with a viewport of its own', async () => {
  const [lane, other] = [await it.laneAt('/framed'), warm];
  const returned = await lane.run(`
    const inFrame = await page.frameLocator('iframe').locator('#file').innerText();
    await page.route('**/mocked', (route) => route.fulfill({ body: 'mock' }));
    await page.setViewportSize({ width: 400, height: 300 });
    return [inFrame, await page.evaluate(async () => [await (await fetch('/mocked')).text(), innerWidth])]`);
  expect(returned).toEqual(['file', ['mock', 400]]);
  expect(await other.run('return page.evaluate(() => innerWidth)')).toBe(1280);
});

test.each([
  ['const a = 1;\nconst b = ;', 'SCRIPT_INVALID', 'line 2: const b = ;', 'SyntaxError'],
  ['1;\r\n\r\nthrow new Error("a\\nb")', 'SCRIPT_RAISED', 'line 3: throw new Error("a\\nb")', 'a\\nb'],
  ['if (true) {\n  throw "text"\n}', 'SCRIPT_RAISED', 'line 2: throw "text"', "'text'"],
  ['\nawait page.click("#none")', 'SCRIPT_RAISED', 'line 2: await page.click("#none")', 'Timeout 200ms'],
  [
    '\nawait page.evaluate(() => { throw new Error("in page") })',
    'SCRIPT_RAISED',
    expect.stringContaining('line 2'),
    'in page',
  ],
  ['1;\nreturn page', 'SCRIPT_RETURN_NOT_JSON', 'line 2: return page', 'Playwright Page'],
])("%j gives %s, with the caller's own line", async (source, code, where, cause) => {
  const options = { operationTimeoutSeconds: cause.startsWith('Timeout') ? 0.2 : 30 };
  const failed = await failure(warm.script(source, options));
  expect(failed).toMatchObject({ code, where, line: expect.stringContaining(cause), wallChecked: true });
});

test('what is too long for a reply goes to a file, or says what was cut', async () => {
  const text = await warm.text('script', {
    source: `for (let i = 0; i < 1e4; i++) console.log('line', i); return '😀"'.repeat(30000)`,
  });
  expect(text.length).toBeLessThanOrEqual(24_000);
  expect(text.isWellFormed()).toBe(true);
  const { savedTo, logs } = JSON.parse(text);
  expect(JSON.parse(fs.readFileSync(savedTo, 'utf8'))).toBe('😀"'.repeat(30000));
  expect(logs.at(-1)).toContain(`${10_000 - logs.length + 1} more cut`);
  const failed = await failure(warm.script(`throw new Error('x'.repeat(1e5) + 'end')`));
  expect(failed.code).toBe('SCRIPT_RAISED');
  expect(fs.readFileSync(failed.savedTo, 'utf8')).toContain('xend');
});

tiered([false], [true])(
  'downloads are reported, saved safely and work with saveAs (isolated: %s)',
  async (isolated) => {
    const [lane, other] = [await it.laneAt('/', { isolated }), warm];
    const download = (link) =>
      `const [download] = await Promise.all([page.waitForEvent('download'), page.click('${link}')]);`;
    const first = await lane.script(
      `${download('#file')} await download.saveAs('kept/copy.txt'); return download.suggestedFilename()`,
    );
    expect(first.returned).toBe('résumé 1.txt');
    const files = [first, await lane.script(download('#file')), await lane.script(download('#odd'))].flatMap(
      ({ downloads }) => downloads,
    );
    expect(new Set(files).size).toBe(3);
    for (const file of files) expect(path.dirname(file)).toBe(path.join(it.pillion.env.PILLION_STATE, 'downloads'));
    expect((await other.script('')).downloads).toBeUndefined();
    await lane.call('destroyLane');
    for (const file of [...files, path.join(it.pillion.folder, 'kept/copy.txt')])
      expect(fs.readFileSync(file, 'utf8')).toBe('the file');
  },
);

test("relative paths resolve against the client's first root", async () => {
  const root = fs.mkdtempSync(path.join(it.pillion.folder, 'a root é'));
  fs.writeFileSync(path.join(root, 'helper.cjs'), 'module.exports = 42');
  const rooted = await it.pillion.connect({ roots: [root, '/'] });
  expect(await rooted.inLane(warm.id).run(`await fs.writeFile('out.txt', 'x'); return require('./helper.cjs')`)).toBe(
    42,
  );
  expect(fs.existsSync(path.join(root, 'out.txt'))).toBe(true);
  expect(await warm.run(`return path.resolve('.')`)).toBe(it.pillion.folder);
});

thorough('a client that does not name its roots in time is asked again', async () => {
  const root = fs.mkdtempSync(path.join(it.pillion.folder, 'root'));
  const slow = await it.pillion.connect({ roots: [] });
  const answers = [new Promise(() => {}), { roots: [{ uri: pathToFileURL(root).href }] }];
  slow.client.setRequestHandler(ListRootsRequestSchema, () => answers.shift());
  const lane = slow.inLane(warm.id);
  expect(await lane.run(`return path.resolve('.')`)).toBe(it.pillion.folder);
  expect(await lane.run(`return path.resolve('.')`)).toBe(root);
});

thorough('a long call sends progress', async () => {
  const progress = [];
  const gate = new Promise((resolve) => {
    it.site.pages['/gate'] = (_, response) => resolve(response);
  });
  const onprogress = (update) => progress.push(update.progress) === 2 && gate.then((response) => response.end());
  await warm.script(`await fetch('${it.site.url('/gate')}')`, {}, { onprogress });
  expect(progress.slice(0, 2)).toEqual([1, 2]);
});
