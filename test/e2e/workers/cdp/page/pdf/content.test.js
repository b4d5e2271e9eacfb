import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { fileOf, openPage, partsOf } from '../../../../../support/pages.js';
import { lines, lockedPdf, pdfOf, servePdf } from '../../../../../support/pdf.js';
import { codeOf, lineOf } from '../../../../../support/pillion.js';
import { sharePillion } from '../../../../../support/shared.js';
import { describeThorough, thorough } from '../../../../../support/thorough.js';

const invoice = pdfOf([lines('Invoice 17', 'For Ann'), lines('Total 48.20')]);
const TEXT = '## Page 1 of 2\n\nInvoice 17\nFor Ann\n\n## Page 2 of 2\n\nTotal 48.20';
const TOO_LARGE = /^\[PAGE_TOO_LARGE\] .*50 MB/;
const pages = { '/invoice': servePdf(invoice), '/broken': servePdf('%PDF-1.7\nnothing more') };

// The viewer is an extension, which a browser with windows runs in its own way.
describe('under headless', () => testViewer('headless'));
describeThorough('under xvnc', () => testViewer('xvnc'));

function testViewer(display) {
  const shared = sharePillion(pages, { PILLION_DISPLAY: display });

  test('a tab that shows a PDF points to read, which gives the text by page', async () => {
    const page = await openPage(shared, servePdf(invoice));
    expect(page.report).toMatch(/\npdf -- .*read.*\npage$/);
    expect(partsOf(await page.text('read'))).toMatchObject({ head: [expect.anything(), 'pdf 2 pages'], content: TEXT });
  });

  test('wait does not call the text of a PDF gone', async () => {
    const page = await openPage(shared, servePdf(invoice));
    const waiting = page.act({ do: 'wait', text: 'Invoice', gone: true, timeoutSeconds: 0 });
    expect(await lineOf(waiting)).toMatch(/it is not known whether .* use read with a query/);
  });

  thorough.for([
    ['a frame', () => '<iframe src="/invoice"></iframe>'],
    ['a cross-site frame', () => `<iframe src="${shared.site.url('/invoice', 'localhost')}"></iframe>`],
    ['an embed', () => '<embed src="/invoice" type="application/pdf">'],
    ['an object', () => '<object data="/invoice" type="application/pdf">Fallback</object>'],
    ['a data address', () => `<iframe src="data:application/pdf;base64,${invoice.toString('base64')}"></iframe>`],
    [
      'a blob that has been revoked',
      () => `<iframe id="f"></iframe><script>
        const bytes = new Uint8Array([${[...invoice]}]);
        f.src = URL.createObjectURL(new Blob([bytes], { type: 'application/pdf' }));
        f.onload = () => URL.revokeObjectURL(f.src)</script>`,
    ],
  ])('a PDF in %s is read in its place', async ([, html]) => {
    const page = await openPage(shared, `<p>Before</p>${html()}<p>After</p>`);
    expect(await page.read()).toBe(`Before\n\n${TEXT}\n\nAfter`);
    expect(await page.observe()).toMatch(/\npdf -- .*read.*\npage\n"Before"\ne\d+ iframe pdf\n"After"$/);
  });
}

describe('on any display', () => {
  const shared = sharePillion(pages);
  const open = (...args) => openPage(shared, servePdf(...args));

  thorough('the answer to a form is read without another request', async () => {
    shared.site.pages['/statement'] = servePdf(invoice, { 'cache-control': 'no-store' });
    const page = await openPage(shared, '<form method="post" action="/statement"><button>Get</button></form>');
    await page.act({ do: 'click', ref: page.ref('button') });
    expect(await page.read()).toBe(TEXT);
    expect(shared.site.requests.filter((each) => each === '/statement')).toHaveLength(1);
  });

  thorough('an isolated lane reads a PDF', async () => {
    const lane = await shared.laneAt('/invoice', { isolated: true });
    expect(partsOf(await lane.text('read')).content).toBe(TEXT);
  });

  thorough('a query gives the passage under its page, and offset and saveTo give the rest', async () => {
    const page = await open(invoice);
    expect(await page.read({ query: 'total' })).toBe('## Page 2 of 2\n\nTotal 48.20');
    expect(await page.read({ offset: TEXT.indexOf('Total') })).toBe('Total 48.20');
    expect(fs.readFileSync(fileOf(await page.text('read', { saveTo: 'invoice.md' })), 'utf8')).toBe(`${TEXT}\n`);
  });

  thorough('Japanese in a font that the file does not include is decoded', async () => {
    expect(await (await open(pdfOf(['BT /Japanese 12 Tf 72 720 Td <93fa967b8cea> Tj ET']))).read()).toContain('日本語');
  });

  thorough("a form's values are given", async () => {
    const field = '<< /Type /Annot /Subtype /Widget /FT /Tx /T (Name) /V (Ann) /Rect [72 600 200 620] >>';
    const page = await open(pdfOf([{ content: lines('Claim'), page: `/Annots [${field}]` }]));
    expect(await page.read()).toContain('Claim\n\nName [Ann]');
  });

  thorough('pages with no text are named, with the advice to take a screenshot', async () => {
    const page = await open(pdfOf(['', lines('Cover'), '', '0 0 9 9 re f']));
    expect(await page.text('read')).toMatch(/^pdf 4 pages -- no text on pages 1, 3-4, .*screenshot$/m);
  });

  thorough.for([
    ['is damaged', () => ['%PDF-1.7\nnothing more'], /^\[PDF_UNREADABLE\] .*damaged/],
    ['has a password', () => [lockedPdf()], /^\[PDF_UNREADABLE\] .*password/],
    ['is too large', () => [pdfOf([{ content: ' '.repeat(50_000_000), page: '/Contents []' }])], TOO_LARGE],
    ['says that it is too large', () => [invoice, { 'content-length': 900_000_000 }], TOO_LARGE],
  ])('a PDF that %s is refused', async ([, file, message]) => {
    expect(await lineOf((await open(...file())).text('read'))).toMatch(message);
  });

  thorough('a damaged PDF in a frame is named, and the page around it is read', async () => {
    const page = await openPage(shared, '<p>Mail</p><iframe src="/broken"></iframe>');
    const { head, content } = partsOf(await page.text('read'));
    expect([head.at(-1), content]).toEqual([expect.stringMatching(/^pdf unreadable -- .*damaged/), 'Mail']);
    expect(await codeOf(page.text('read', { selector: 'iframe' }))).toBe('PDF_UNREADABLE');
  });

  thorough('a local PDF is read only from an allowed folder', async () => {
    const [allowed, outside] = [shared.pillion.folder, shared.pillion.env.HOME].map((each) => path.join(each, 'a.pdf'));
    for (const file of [allowed, outside]) fs.writeFileSync(file, invoice);
    const framing = path.join(shared.pillion.folder, 'framing.html');
    fs.writeFileSync(framing, `<iframe src="${pathToFileURL(outside)}"></iframe>`);
    const lane = await shared.lane();
    await lane.open(pathToFileURL(allowed).href);
    expect(partsOf(await lane.text('read')).content).toBe(TEXT);
    expect(await codeOf(lane.open(pathToFileURL(framing).href))).toBe('PATH_NOT_ALLOWED');
    expect(await codeOf(lane.text('read'))).toBe('PATH_NOT_ALLOWED');
  });
});
