import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { fileOf, openPage, refOf, reuseTab } from '../../../../support/pages.js';
import { BLUE, GREEN, look, RED, shoot, WHITE } from '../../../../support/pictures.js';
import { failure } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';
import { describeThorough, thorough } from '../../../../support/thorough.js';

const patch = (name, colour, style) =>
  `<div role="button" aria-label="${name}" style="background:rgb(${colour});${style}"></div>`;
const pages = { '/inner': `<div style="height:400px"></div>${patch('Framed', BLUE, 'width:60px;height:30px')}` };
const tall = (site) => `<body style="margin:0;height:4000px">
  ${patch('Top', RED, 'width:100px;height:50px;margin:40px auto')}
  ${patch('Long', GREEN, 'width:200px;height:1500px;margin:0 auto')}
  <iframe src="${site.url('/inner', 'localhost')}" style="margin:900px 50px;border:7px solid"></iframe>`;

const CORNERS = [
  [0, 0],
  [-1, -1],
];

// Chrome draws a background tab differently with and without a display, so CI checks both.
describe('under headless', () => testCapture('headless'));
describeThorough('under xvnc', () => testCapture('xvnc'));

function testCapture(display) {
  const shared = sharePillion(pages, { PILLION_DISPLAY: display });

  async function openInBackground() {
    const page = await openPage(shared, tall(shared.site));
    await openPage(shared, 'Another tab');
    return page;
  }

  test('takes the current viewport of a background tab, pixel for pixel', async () => {
    const page = await openInBackground();
    const size = await page.evaluate('scrollTo(0, 300); [innerWidth, innerHeight]');
    const { text, data } = await shoot(shared, page);
    expect(text).toMatch(new RegExp(`^tab .*\nimage ${size.join('x')}$`));
    expect(await look(page, data, [[size[0] / 2, 0]])).toEqual({ size, colours: [GREEN] });

    const jpeg = await shoot(shared, page, { format: undefined });
    expect(jpeg).toMatchObject({ text, mimeType: 'image/jpeg', data: expect.stringMatching(/^\/9j\//) });
  });

  thorough('prints a background tab to a PDF in the downloads folder', async () => {
    const pdf = fileOf(await (await openInBackground()).text('screenshot', { format: 'pdf' }));
    expect(pdf).toContain('downloads');
    expect(fs.readFileSync(pdf, 'latin1')).toMatch(/^%PDF/);
  });

  test('takes only an element, whether it is in view, taller than the window or far down in a cross-site frame', async () => {
    const page = await openPage(shared, tall(shared.site));
    for (const [name, size, colour] of [
      ['Top', [100, 50], RED],
      ['Long', [200, 1500], GREEN],
      ['Framed', [60, 30], BLUE],
    ]) {
      const { data } = await shoot(shared, page, { ref: refOf(page.report, 'button', name) });
      expect(await look(page, data, CORNERS), name).toEqual({ size, colours: [colour, colour] });
    }
  });
}

describe('on any display', () => {
  const shared = sharePillion(pages);
  const load = reuseTab(shared);

  thorough('each picture shows the page as it is now, even after a resize that makes scaling necessary', async () => {
    const page = await openPage(shared, '<body style="background:rgb(255,0,0)">');
    const colourOf = async () => look(page, (await shoot(shared, page)).data, [[0, 0]]);
    expect((await colourOf()).colours).toEqual([RED]);
    await page.evaluate('document.body.style.background = "rgb(0,0,255)"');
    expect((await colourOf()).colours).toEqual([BLUE]);
    await page.text('act', { steps: [{ do: 'emulate', width: 2500, height: 500 }] });
    expect(await colourOf()).toEqual({ size: [2000, 400], colours: [BLUE] });
  });

  test('scales a whole page to fit a reply, and saves it at full size', async () => {
    const page = await load(`<body style="margin:0">${patch('All', RED, 'height:4000px')}`);
    const before = await page.evaluate('scrollTo(0, 100); [scrollY, document.body.clientWidth, innerHeight]');
    const { text, data } = await shoot(shared, page, { fullPage: true });
    expect(text).toMatch(/\nimage 640x2000 scale=0.5 at=0,-100$/);
    expect(await look(page, data, [[0, -1]])).toEqual({ size: [640, 2000], colours: [RED] });
    const saved = await page.text('screenshot', { fullPage: true, saveTo: 'shots/all.png' });
    const file = fs.readFileSync(fileOf(saved));
    expect([file.readUInt32BE(16), file.readUInt32BE(20)]).toEqual([1280, 4000]);
    expect(await page.evaluate('[scrollY, document.body.clientWidth, innerHeight]')).toEqual(before);
  });

  test('marks the visible controls without changing the page', async () => {
    const page = await load(`${patch('Seen', WHITE, 'position:absolute;left:100px;top:100px;width:80px;height:40px')}
      <button style="position:absolute;left:410px;top:10px">Covered</button>
      <div style="position:absolute;left:400px;top:0;width:300px;height:300px;background:#eee"></div>
      <iframe srcdoc="<a href=/>Framed</a>" style="margin-top:300px"></iframe><button style="display:block;margin-top:3000px">Far</button>
      <script>onload = () => new MutationObserver(() => (window.touched = true)).observe(document, { subtree: true, childList: true, attributes: true })</script>`);
    const { text, data } = await shoot(shared, page, { marks: true });
    expect(text).toMatch(/ marks=2$/);
    const { colours } = await look(page, data, [
      [170, 99],
      [170, 120],
    ]);
    expect(colours).toEqual([expect.not.stringMatching(WHITE), WHITE]);
    expect(await page.evaluate('window.touched')).toBe(null);
    expect(await page.observe({ mode: 'changes' })).toMatch(/\nchanges\nnothing changed$/);
    expect((await shoot(shared, page, { marks: true, fullPage: true })).text).toMatch(/ marks=3$/);
  });

  const codeOf = async (page, args) => (await failure(page.text('screenshot', args))).code;

  test.for([
    [{ ref: 'e1', fullPage: true }, 'BAD_ARGUMENT'],
    [{ marks: true, format: 'pdf' }, 'BAD_ARGUMENT'],
    [{ saveTo: '../out.png' }, 'PATH_NOT_ALLOWED'],
    [{ fullPage: true, saveTo: 'vast.png' }, 'PAGE_TOO_LARGE'],
  ])('%j fails with %s', async ([args, code]) => {
    expect(await codeOf(await load('<button>Go</button><div style="height:200000px"></div>'), args)).toBe(code);
  });

  test('fails for an element that has been removed', async () => {
    const page = await load('<button>Go</button>');
    const ref = page.ref('button');
    await page.evaluate('(button) => button.remove()', { ref });
    expect(await codeOf(page, { ref })).toBe('STALE_REF');
  });

  test('fails while a dialog is open, and does not wait for it', async () => {
    const page = await openPage(shared, '');
    await page.evaluate('alert("Wait")');
    expect(await codeOf(page, {})).toBe('DIALOG_OPEN');
  });
});
