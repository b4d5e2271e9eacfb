import { describe, expect, test } from 'vitest';
import { bodyOf, reuseTab } from '../../support/pages.js';
import { sharePillion } from '../../support/shared.js';

const shared = sharePillion({});
const load = reuseTab(shared);
const see = async (html) => bodyOf((await load(html)).report);

const HIDING = [
  'display:none',
  'visibility:hidden',
  'opacity:0',
  'filter:opacity(0)',
  'font-size:0',
  'font-size:1px',
  'position:absolute;left:-9000px',
  'position:absolute;top:-9000px',
  'position:fixed;left:100vw',
  'text-indent:-9999px',
  'transform:scale(0)',
  'height:0;overflow:hidden',
  'position:absolute;width:1px;height:1px;overflow:hidden',
  'position:absolute;clip:rect(0,0,0,0)',
  'clip-path:inset(50%)',
  'color:transparent',
  'color:#fefefe',
  'color:#123;background:#123',
  'content-visibility:hidden',
  'position:absolute;left:99999px',
  'filter:blur(40px)',
  'filter:opacity(1%)',
  'color:oklch(1 0 0)',
  'mask-image:linear-gradient(transparent,transparent)',
  'color:#808080;background:rgb(0 0 0 / 50%)',
  'clip-path:ellipse(0 0)',
  'height:0;contain:paint',
];

describe('text that no person can see', () => {
  const direct = HIDING.map((css) => `<p style="${css}">secret</p>`).join('');
  const nested = HIDING.map((css) => `<div style="${css}"><p><span>secret</span></p></div>`).join('');
  const html = `<h1>Seen<span style="opacity:0">secret</span></h1>${direct}${nested}<details><summary>More</summary>secret</details>`;

  test('is left out of a report', async () => {
    expect(await see(html)).toEqual(['heading "Seen" level=1', 'group transparent', 'button "More" collapsed']);
  });

  test('is marked as hidden with includeHidden, and is not reported as gone afterwards', async () => {
    const page = await load(html);
    const secrets = bodyOf(await page.observe({ includeHidden: true })).filter((line) => line.includes('secret'));
    expect(secrets.map((line) => line.trim())).toEqual(Array(2 * HIDING.length + 2).fill('"secret" hidden'));
    expect(bodyOf(await page.observe({ mode: 'changes' }))).toEqual(['nothing changed']);
  });
});

test('read leaves out what no person can see, and keeps what is only aria-hidden or far down', async () => {
  const tricks = [
    'display:none',
    'visibility:hidden',
    'opacity:0',
    'font-size:0',
    'color:#fff',
    'position:absolute;left:-9999px',
  ];
  const hidden = tricks
    .map((style) => `<p style="${style}">no <a style="color:inherit" href="/no">no</a></p>`)
    .join('');
  const html = `${hidden}<details><summary>Shut</summary>no<p>no</details><p aria-hidden="true" style="margin-top:3000px">Far</p>`;
  expect(await (await load(html)).read()).toBe('Shut\n\nFar');
});

test('a hidden control is marked with includeHidden, and is not reported as gone afterwards', async () => {
  const page = await load('<p>Seen</p><div hidden><a href="/x">Form</a><button>Refund</button></div>');
  const lines = bodyOf(await page.observe({ includeHidden: true }));
  expect(lines).toEqual(['"Seen"', 'link "Form" hidden', 'button "Refund" hidden']);
  expect(bodyOf(await page.observe({ mode: 'changes' }))).toEqual(['nothing changed']);
});

test('text is kept if it is drawn despite a style that usually hides', async () => {
  const lines = await see(`
    <div style="visibility:hidden"><p style="visibility:visible">child</p></div>
    <div style="height:0;overflow:hidden"><p style="position:fixed;top:300px">escaped</p></div>
    <div style="font-size:0"><span style="font-size:16px">reset</span></div>
    <div style="display:contents">contents</div>
    <div style="position:relative"><div style="position:absolute;inset:0;background:#000"></div><p style="position:relative;color:#fff">hero</p></div>
    <p style="color:transparent;background:linear-gradient(red,blue);background-clip:text">gradient</p>
    <p aria-hidden=true>price</p>
    <div style="height:40px;overflow:auto"><div style="height:900px"></div><p>scrolled</p></div>
    <div style="margin-top:9000px;content-visibility:auto"><p>lazy</p></div>
    <p style="content-visibility:auto">late</p>
    <div style="transform-style:preserve-3d;transform:rotateY(180deg)"><p style="backface-visibility:hidden">secret</p>
      <p style="backface-visibility:hidden;transform:rotateY(180deg)">flipped</p></div>`);
  const texts = 'child escaped reset contents hero gradient price'.split(' ').map((text) => `"${text}"`);
  expect(lines).toEqual([...texts, 'group scrollable', ' "scrolled"', '"lazy"', '"late"', '"flipped"']);
});

test('generated content is reported, and text that is never drawn is not', async () => {
  const lines =
    await see(`<style>#price::after { content: "9 euros" } #no::after { content: "secret"; opacity: 0 }</style>
    <p id=price></p><p id=no style="height:20px"></p><p>Tea\u{e0068}\u{e0069}</p><svg><text y=20 fill=none>secret</text></svg>
    <iframe srcdoc=secret style="width:1px;height:1px"></iframe>`);
  expect(lines).toEqual(['"9 euros"', '"Tea"']);
});

test('content that Chrome skips is left out, although it has a size', async () => {
  const page =
    await load(`<div style="content-visibility:hidden;height:90px"><p>A</p><div style="display:contents"><button>B</button></div></div>
    <div hidden="until-found" style="height:90px"><p><b>C</b></p></div>
    <details><summary>Shown</summary><span style="display:contents"><button>D</button>E</span><slot>F</slot></details>
    <div style="content-visibility:hidden;height:90px"><span style="display:contents">G</span></div>`);
  expect(bodyOf(page.report)).toEqual(['button "Shown" collapsed']);
});

test('each text node of an element is judged by its own box', async () => {
  const html = `<div style="width:60px;overflow:hidden;white-space:nowrap"><span id="both"></span></div>
    <script>both.append('Shown and then some', 'Clipped')</script>`;
  expect(await see(html)).toEqual(['"Shown and then some"']);
});

test('generated content is not marked as hidden because a hidden element precedes it', async () => {
  const page = await load('<style>i::before { content: "Sold out" }</style><p hidden>Unseen</p><div><i></i></div>');
  expect(bodyOf(await page.observe({ includeHidden: true }))).toEqual(['"Unseen" hidden', '"Sold out"']);
});

test('clip-path: inset() hides an element only if it leaves no area', async () => {
  const kept = ['0 -100%', '0 round 100%', '0 calc(100% - 200px) 0 0'];
  const html = [...kept, '100%', '0 100% 0 0', '-4px 0 0 100%'].map(
    (inset) => `<p style="clip-path:inset(${inset})">${inset}</p>`,
  );
  expect(await see(html.join(''))).toEqual(kept.map((inset) => `"${inset}"`));
});

describe('white text', () => {
  const WHITE_TEXT = '<p style="color:white">Light</p>';
  function frameFrom(host) {
    shared.site.pages['/light'] = WHITE_TEXT;
    return `<iframe src="${shared.site.url('/light', host)}"></iframe>`;
  }

  test('is kept on a dark canvas', async () => {
    expect(await see(`<meta name="color-scheme" content="dark">${WHITE_TEXT}`)).toEqual(['"Light"']);
  });

  test.for(['127.0.0.1', 'other.test'])('is kept in a transparent frame from %s over a dark page', async (host) => {
    const page = await load(`<body style="background:#123">${frameFrom(host)}`);
    expect(bodyOf(page.report)).toEqual(['iframe', ' "Light"']);
    expect(await page.read()).toContain('Light');
  });

  test.for(['127.0.0.1', 'other.test'])(
    'is left out in a transparent frame from %s over a white page',
    async (host) => {
      const page = await load(frameFrom(host));
      expect(page.report + (await page.text('read'))).not.toContain('Light');
    },
  );
});
