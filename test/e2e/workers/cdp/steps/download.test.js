import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { click } from '../../../../support/input.js';
import { fileOf, openPage, respond } from '../../../../support/pages.js';
import { failure } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const attachment = (name) => ({ 'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(name)}` });

const shared = sharePillion({
  '/export': respond('a,b', { type: 'text/csv', headers: attachment('../résumé 1.csv') }),
  '/late.txt': respond('late', { type: 'text/plain', delayMs: 200 }),
  '/sign-in': respond('In', { headers: { 'set-cookie': 'user=ann; HttpOnly; SameSite=Strict' } }),
  '/me.json': (request, response) =>
    respond(`"${request.headers.cookie}"`, { type: 'application/json' })(request, response),
  '/to-me': respond('', { status: 302, headers: { location: '/me.json' } }),
  '/paper.pdf': respond('%PDF-1.4', {
    type: 'application/pdf',
    headers: { 'content-disposition': 'inline; filename="q1.pdf"' },
  }),
  '/in-parts': (_, response) => {
    response.writeHead(200, attachment('parts.bin')).write('x'.repeat(4096));
    setTimeout(() => response.end('end'), 300);
  },
  '/cut': (_, response) =>
    response
      .writeHead(200, { ...attachment('cut.bin'), 'content-length': 9999 })
      .write('x'.repeat(4096), () => response.socket.end()),
});
const contentOf = (reply) => fs.readFileSync(fileOf(reply), 'utf8');
const download = (fields) => ({ do: 'download', ...fields });
const openStrict = (html = '') =>
  openPage(shared, respond(html, { headers: { 'content-security-policy': "default-src 'none'" } }));

describe('a click that starts a download', () => {
  test('names the file, overwrites nothing, and leaves the page usable', async () => {
    const page = await openPage(
      shared,
      `<a id="a" href="/export">A</a> <a id="b" href="/export" target="_blank">B</a> <button onclick="this.after('Alive')">C</button>`,
    );
    const [first, second] = [fileOf(await page.act(click('#a'))), fileOf(await page.act(click('#b')))];
    expect(path.relative(shared.pillion.env.PILLION_STATE, first)).toMatch(/^downloads.[^/]*résumé 1\.csv$/);
    expect(second).toBe(first.replace('.csv', ' (1).csv'));
    expect(await page.act({ do: 'click', ref: page.ref('button') })).toContain('+ "Alive"');
  });

  thorough('is waited for if the site is slow to respond', async () => {
    const page = await openPage(shared, '<a href="/late.txt" download>C</a>');
    expect(contentOf(await page.act(click('a')))).toBe('late');
  });

  test('may save a blob that a script made', async () => {
    const page = await openPage(
      shared,
      `<button onclick="Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['made'])), download: 'made.txt' }).click()">D</button>`,
    );
    expect(contentOf(await page.act(click()))).toBe('made');
  });
});

describe('a saved file is the only link to its data, so that deleting it frees the space', () => {
  test('after a step', async () => {
    const page = await openPage(shared, '');
    expect(fs.statSync(fileOf(await page.act(download({ url: '/late.txt' })))).nlink).toBe(1);
  });

  thorough('after a script, though a later one can still read the download', async () => {
    const page = await openPage(shared, '<a href="/late.txt" download>Get</a>');
    const { downloads } = await page.script(
      `[state.download] = await Promise.all([page.waitForEvent('download'), page.click('a')]); await state.download.path()`,
    );
    expect(downloads.map((file) => fs.statSync(file).nlink)).toEqual([1]);
    expect(await page.run(`await state.download.saveAs('later.txt'); return fs.readFile('later.txt', 'utf8')`)).toBe(
      'late',
    );
  });
});

describe('saveTo', () => {
  async function openLink() {
    const page = await openPage(shared, '<a href="/in-parts">Get</a>');
    return (saveTo) => page.act(download({ ref: page.ref('link'), saveTo }));
  }
  const inFolder = (name) => path.join(shared.pillion.folder, name);

  test('gets the whole file, although it comes in parts', async () => {
    const get = await openLink();
    const reply = await get('my files/é.bin');
    expect(fileOf(reply)).toBe(inFolder('my files/é.bin'));
    expect(contentOf(reply)).toMatch(/^x{4096}end$/);
  });

  thorough.for([
    ['twice.bin', 'twice (1).bin'],
    ['twice.tar.gz', 'twice (1).tar.gz'],
  ])('numbers %j if that name is taken', async ([name, numbered]) => {
    const get = await openLink();
    await get(name);
    expect(fileOf(await get(name))).toBe(inFolder(numbered));
  });

  thorough("may be a folder, in which the file keeps the site's name", async () => {
    fs.mkdirSync(inFolder('inbox'));
    const get = await openLink();
    expect(fileOf(await get('inbox'))).toBe(inFolder('inbox/parts.bin'));
  });

  test('must be in an allowed folder', async () => {
    const get = await openLink();
    expect((await failure(get('../é.bin'))).code).toBe('PATH_NOT_ALLOWED');
  });
});

describe('a file that Chrome would show', () => {
  test("is fetched from another site with the lane's cookies, in a tab that closes again", async () => {
    const page = await openStrict();
    await page.open(shared.site.url('/sign-in', 'localhost'));
    await page.open(page.url);
    const reply = await page.act(download({ url: shared.site.url('/to-me', 'localhost') }));
    expect(contentOf(reply)).toBe('"user=ann"');
    expect(reply).toMatch(/^tab .*\ndownload .*me\.json"\nchanges\nnothing changed$/);
    expect(await page.call('listTabs')).toMatchObject([{ current: true }]);
  });

  thorough('is saved from a relative address, under the name that the site gives', async () => {
    const page = await openStrict();
    expect(fileOf(await page.act({ do: 'download', url: '/paper.pdf' }))).toMatch(/q1\.pdf$/);
  });

  thorough('is saved from a data URL', async () => {
    const page = await openStrict();
    expect(contentOf(await page.act({ do: 'download', url: 'data:text/plain,inline' }))).toBe('inline');
  });

  thorough('is saved from a link', async () => {
    const page = await openStrict('<a href="/paper.pdf">Paper</a>');
    expect(contentOf(await page.act({ do: 'download', selector: 'a' }))).toBe('%PDF-1.4');
    expect(await page.call('listTabs')).toMatchObject([{ current: true }]);
  });
});

describe('the step fails for', () => {
  async function expectFailure([, fields, pattern]) {
    const page = await openPage(shared, '<button>Idle</button><a href="/missing">Lost</a>');
    expect((await failure(page.act(download(fields)))).line).toMatch(pattern);
  }

  test.for([
    ['an address that gives an error', { url: '/missing' }, /DOWNLOAD_FAILED.*status 404/],
    ['a file URL', { url: import.meta.url }, /REFUSED/],
  ])('%s', expectFailure);

  thorough.for([
    ['a response that is cut off', { url: '/cut' }, /DOWNLOAD_FAILED.*(cut off|gave the error)/],
    [
      'a target that starts no download',
      { selector: 'button', timeoutSeconds: 0.1 },
      /DOWNLOAD_FAILED.*no download began/,
    ],
    ['a link that gives an error', { selector: 'a' }, /DOWNLOAD_FAILED.*status 404/],
  ])('%s', expectFailure);
});
