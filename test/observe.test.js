import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { bodyOf, openPage, refOf, refsOf } from './support/pages.js';
import { failure } from './support/pillion.js';
import { sharePillion } from './support/shared.js';

const it = sharePillion({ '/inner': '<label>Code <input></label><p hidden>unseen</p>', '/never': () => {} });
const see = async (html) => bodyOf((await openPage(it, html)).report);

test('a report has the promised form', async () => {
  const page = await openPage(
    it,
    `<title>Check "out"</title><h1>Checkout</h1><form aria-label=Delivery>
      <label>Name <input value=Ann required></label>
      <label for=c>Country</label><select id=c><option>Chile<option selected>Peru</select>
      <label><input type=checkbox checked> Gift wrap</label>
      <p>Orders before <b>noon</b> ship today.</p><button disabled>Pay</button></form>`,
  );
  expect(page.report.replace(/^tab t\d+/, 'tab t')).toBe(
    [
      `tab t "Check \\"out\\"" "${page.url}"`,
      'page',
      'heading "Checkout" level=1',
      'e1 form "Delivery"',
      ' e2 textbox "Name" value="Ann" required',
      ' e3 combobox "Country" value="Peru" options=["Chile","Peru"]',
      ' e4 checkbox "Gift wrap" checked',
      ' "Orders before noon ship today."',
      ' e5 button "Pay" disabled',
    ].join('\n'),
  );
});

test('frames of any origin and shadow roots of any mode are merged in', async () => {
  const shadow = (mode, html) => `<template shadowrootmode=${mode}>${html}</template>`;
  const lines = await see(`
    <x-a>${shadow('closed', `<button><slot></slot></button><div>${shadow('closed', '<a href=#>Deep</a>')}</div>`)}Slotted<i slot=none>Unslotted</i></x-a>
    <div>${shadow('open', '<p>Open</p>')}</div>
    <iframe title=Near src=/inner></iframe><iframe title=Far src="${it.site.url('/inner', 'other.test')}"></iframe>
    <iframe title=Tracker src=/inner style="display:none"></iframe>`);
  expect(lines).toEqual([
    'button "Slotted"',
    'link "Deep"',
    '"Open"',
    'iframe "Near"',
    ' textbox "Code"',
    'iframe "Far"',
    ' textbox "Code"',
  ]);
});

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

test('text that no person can see is left out, or marked when asked for', async () => {
  const direct = HIDING.map((css) => `<p style="${css}">secret</p>`).join('');
  const nested = HIDING.map((css) => `<div style="${css}"><p><span>secret</span></p></div>`).join('');
  const page = await openPage(
    it,
    `<h1>Seen<span style="opacity:0">secret</span></h1>${direct}${nested}<details><summary>More</summary>secret</details>`,
  );
  expect(bodyOf(page.report)).toEqual(['heading "Seen" level=1', 'button "More" collapsed']);
  const secrets = bodyOf(await page.observe({ includeHidden: true })).filter((line) => line.includes('secret'));
  expect(secrets.map((line) => line.trim())).toEqual(Array(2 * HIDING.length + 2).fill('"secret" hidden'));
  expect(bodyOf(await page.observe({ mode: 'changes' }))).toEqual([]);
});

test('an unseen control is marked as such, and is not reported gone afterwards', async () => {
  const page = await openPage(it, '<p>Seen</p><div hidden><a href="/x">Form</a><button>Refund</button></div>');
  const lines = bodyOf(await page.observe({ includeHidden: true }));
  expect(lines).toEqual(['"Seen"', 'link "Form" hidden', 'button "Refund" hidden']);
  expect(bodyOf(await page.observe({ mode: 'changes' }))).toEqual([]);
});

test('text that only looks hidden is kept', async () => {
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

test("words that are never drawn are left out, and a style sheet's are given", async () => {
  const lines =
    await see(`<style>#price::after { content: "9 euros" } #no::after { content: "secret"; opacity: 0 }</style>
    <p id=price></p><p id=no style="height:20px"></p><p>Tea\u{e0068}\u{e0069}</p><svg><text y=20 fill=none>secret</text></svg>
    <iframe srcdoc=secret style="width:1px;height:1px"></iframe>`);
  expect(lines).toEqual(['"9 euros"', '"Tea"']);
});

test('controls with no role, and those behind a stand-in, are found; traps and delegating roots are not', async () => {
  const lines = await see(`<div id=root>
    <div style="cursor:pointer"><span>Pointer</span></div><p><span id=listens>Listener</span></p><div tabindex=0>Focusable</div>
    <label><input type=checkbox hidden checked> Styled</label>
    <span style="position:relative"><input type=radio aria-label=Dot style="position:absolute;opacity:0">o</span>
    <input aria-label=Trap style="position:absolute;left:-9000px"><div contenteditable aria-label=Note>Some <b>text</b></div>
    <input type=date aria-label=Day value=2031-03-09></div>
    <script>for (const element of [root, listens]) element.addEventListener('click', () => {})</script>`);
  expect(lines).toEqual([
    'clickable "Pointer"',
    'clickable "Listener"',
    'clickable "Focusable"',
    'checkbox "Styled" checked',
    'radio "Dot"',
    '"o"',
    'textbox "Note" value="Some text"',
    'textbox "Day" value="2031-03-09" type=date',
  ]);
});

test('a field is named by the labels that it has now, in its own tree', async () => {
  const page = await openPage(
    it,
    `<label for="a" id="first">Given</label> <label for="a">name</label><input id="a"><input id="b">
    <div><template shadowrootmode="open"><label for="a">Inner</label><input id="a"></template></div>`,
  );
  const fields = (report) => bodyOf(report).filter((line) => line.includes('textbox'));
  expect(fields(page.report)).toEqual(['textbox "Given name"', 'textbox', 'textbox "Inner"']);
  await page.evaluate('first.htmlFor = "b"');
  expect(fields(await page.observe())).toEqual(['textbox "name"', 'textbox "Given"', 'textbox "Inner"']);
});

test('structure stays only where it tells twins apart', async () => {
  const card = (name) => `<div class=card><div><p>${name}</p></div><button>Buy</button></div>`;
  const lines =
    await see(`<div><ul><li><a href=/a>A</a><li><a href=/b>B</a></ul></div><section>${card('Tea')}${card('Rye')}</section>
    <table><tr><th>Item<th>Note<th>Sum<tr><td>Tea<td><td>4</table>`);
  expect(lines.join('|')).toBe(
    'link "A"|link "B"|group| "Tea"| button "Buy"|group| "Rye"| button "Buy"|table| row|  columnheader "Item"|  columnheader "Note"|  columnheader "Sum"| row|  "Tea"|  cell|  "4"',
  );
});

test("a password's value is in no report, even when shown or inside another's label", async () => {
  const page = await openPage(
    it,
    `<label id=l>Key <input id=p type=password></label><button aria-labelledby=l></button>
    <input aria-label=Masked style="-webkit-text-security:disc" value=marrow><input id=q type=password value=marrow2><script>p.value = 'marrow'</script>`,
  );
  await page.evaluate(`{ p.type = 'text'; q.outerHTML = '<input value=marrow2>' }`);
  const reports = [page.report, await page.observe({ includeHidden: true }), await page.observe({ query: 'marrow' })];
  expect(reports.join()).not.toContain('marrow');
  expect(bodyOf(reports[1])).toContain('textbox "Key" password filled');
});

test('a modal comes first, and changes are given line by line', async () => {
  const page = await openPage(
    it,
    `<h1 id=h>One</h1><p id=p>Old</p><p id=same>Same</p><input id=i aria-label=Field><dialog id=d aria-label=Ask><button>OK</button></dialog>`,
  );
  await page.evaluate(
    `h.textContent = 'Two'; p.remove(); same.outerHTML = same.outerHTML; i.value = 'x'; d.showModal()`,
  );
  expect(bodyOf(await page.observe({ mode: 'changes' }))).toEqual([
    '+ dialog "Ask"',
    '+  button "OK"',
    '~ heading "Two" level=1',
    '~ textbox "Field" value="x"',
    '- "Old"',
  ]);
  expect(bodyOf(await page.observe())[0]).toBe('dialog "Ask"');
});

test('a long page is cut, and offset, query, ref, viewport and saveTo reach the rest', async () => {
  const rows = Array.from({ length: 1500 }, (_, n) => `<tr><td>Café ${n}<td><button>Edit</button>`);
  const page = await openPage(it, `<table>${rows.join('')}</table>`);
  const saved = await page.observe({ saveTo: 'out/report.txt' });
  const file = path.join(it.pillion.folder, 'out/report.txt');
  expect(saved.split('\n').at(-1)).toBe(`saved ${JSON.stringify(file)}`);

  const pieces = [];
  for (let offset = 0; offset !== undefined; ) {
    const report = await page.observe({ offset });
    expect(report.split('\npage\n')[1].length).toBeLessThanOrEqual(16_000);
    const next = report.match(/\nmore \d+ lines -- observe with offset=(\d+), or with a query$/)?.[1];
    pieces.push(...bodyOf(report).slice(0, next ? -1 : undefined));
    offset = next && Number(next);
  }
  expect(pieces).toHaveLength(1 + 3 * 1500);
  expect(pieces).toEqual(bodyOf(fs.readFileSync(file, 'utf8').trimEnd()));

  const found = await page.observe({ query: 'edit cafe 1487' });
  const row = ['table', ' row', '  text "Café 1487"', '  button "Edit"'];
  expect(bodyOf(found).slice(0, 4)).toEqual(row);
  expect(bodyOf(await page.observe({ ref: refOf(found, 'text', 'Café 1487') }))).toEqual(row);
  await page.evaluate('scrollTo(0, 1e6)');
  const viewport = await page.observe({ mode: 'viewport' });
  expect(viewport).toContain('"Café 1499"');
  expect(refsOf(viewport, 'row').length).toBeLessThan(60);
  const offset = Number(/; the screen is at offset=(\d+)$/.exec(await page.observe())[1]);
  expect(bodyOf(await page.observe({ offset }))).toEqual(bodyOf(viewport).slice(1));
  expect((await failure(page.observe({ offset: 99_999 }))).code).toBe('BAD_ARGUMENT');
});

test('saveTo stays inside the allowed folders, whatever links say', async () => {
  const page = await openPage(it, '<p>Text</p>');
  const outside = fs.mkdtempSync(`${it.pillion.folder}-outside`);
  fs.symlinkSync(outside, path.join(it.pillion.folder, 'door'));
  fs.symlinkSync(path.join(outside, 'new.txt'), path.join(it.pillion.folder, 'dangling'));
  for (const saveTo of [path.join(outside, 'a'), '../a', 'door/a', 'dangling']) {
    expect((await failure(page.observe({ saveTo }))).code, saveTo).toBe('PATH_NOT_ALLOWED');
  }
  expect(fs.readdirSync(outside)).toEqual([]);
  const allowed = await it.pillion.connect({ args: ['--files', outside] });
  await allowed.text('observe', { lane: page.id, saveTo: 'door/a é.txt' });
  expect(fs.readdirSync(outside)).toEqual(['a é.txt']);
  fs.rmSync(outside, { recursive: true });
});

test('new errors are counted once', async () => {
  const page = await openPage(it, '<script>null.x</script><script src=/missing.js></script>');
  expect(page.report).toContain('\nerrors 2\n');
  expect(await page.observe()).not.toContain('errors');
});

test('a page past the limit is refused by name', async () => {
  const page = await openPage(it, '<div id=d hidden></div>');
  await page.evaluate(`void (d.innerHTML = '<i></i>'.repeat(600000))`);
  expect(await failure(page.observe())).toMatchObject({
    code: 'PAGE_TOO_LARGE',
    line: expect.stringContaining('600000'),
  });
});

test("showBrowser reports the person's changes, but not their password", async () => {
  const page = await openPage(it, '<input id=n aria-label=Name><input id=p type=password aria-label=Password>');
  await page.call('showBrowser');
  // No person is as quick as the look that is taken at the handoff.
  await page.observe();
  await page.evaluate(`n.value = 'Ann'; p.value = 'marrow'; null`);
  await page.call('hideBrowser');
  const { changes } = await page.call('showBrowser');
  expect(bodyOf(changes)).toEqual(['~ textbox "Name" value="Ann"', '~ textbox "Password" password filled']);

  await page.call('showBrowser');
  await page.text('navigate', { url: it.site.url('/inner?password=marrow') });
  await page.call('hideBrowser');
  const elsewhere = (await page.call('showBrowser')).changes;
  expect(elsewhere).toMatch(/^tab t\d+ "" "http:.*\/inner"\npage\ne\d+ textbox "Code"$/);
});

test('the very next look finds a listener that was added since the last', async () => {
  const page = await openPage(it, '<div id="later">Later</div>');
  expect(bodyOf(await page.text('observe'))).toEqual(['"Later"']);
  await page.evaluate('later.addEventListener("click", () => {})');
  expect(bodyOf(await page.text('observe'))).toEqual(['clickable "Later"']);
});

test('what a box holds back is left out, though Chrome would measure it', async () => {
  const page = await openPage(
    it,
    `<div style="content-visibility:hidden;height:90px"><p>A</p><div style="display:contents"><button>B</button></div></div>
    <div hidden="until-found" style="height:90px"><p><b>C</b></p></div>
    <details><summary>Shown</summary><span style="display:contents"><button>D</button>E</span><slot>F</slot></details>
    <div style="content-visibility:hidden;height:90px"><span style="display:contents">G</span></div>`,
  );
  expect(bodyOf(page.report)).toEqual(['button "Shown" collapsed']);
});

test('each text node of an element is judged by its own box', async () => {
  const html = `<div style="width:60px;overflow:hidden;white-space:nowrap"><span id="both"></span></div>
    <script>both.append('Shown and then some', 'Clipped')</script>`;
  expect(await see(html)).toEqual(['"Shown and then some"']);
});

test("a style sheet's words are not marked as hidden for following what is", async () => {
  const page = await openPage(
    it,
    '<style>i::before { content: "Sold out" }</style><p hidden>Unseen</p><div><i></i></div>',
  );
  expect(bodyOf(await page.observe({ includeHidden: true }))).toEqual(['"Unseen" hidden', '"Sold out"']);
});

test('a closed shadow root is found on an element that holds hundreds of others', async () => {
  const lines = await see(`<div id="app">${'<p>Line</p>'.repeat(400)}</div>
    <script>app.attachShadow({ mode: 'closed' }).innerHTML = '<button>Tool</button><slot></slot>'</script>`);
  expect(lines[0]).toBe('button "Tool"');
});

test("a frame that shows Chrome's error page, whose listeners cannot be reached, does not stop a report", async () => {
  it.site.pages['/cut'] = (_, response) => response.destroy();
  expect(await see('<p>Around</p><iframe src="/cut"></iframe>')).toContain('"Around"');
});

test('light words are kept on a dark canvas, or in a clear frame over a dark page, and left out on a white one', async () => {
  const words = '<p style="color:white">Light</p>';
  it.site.pages['/light'] = words;
  expect(await see(`<meta name="color-scheme" content="dark">${words}`)).toEqual(['"Light"']);
  for (const host of [undefined, 'other.test']) {
    const frame = `<iframe src="${it.site.url('/light', host)}"></iframe>`;
    const dark = await openPage(it, `<body style="background:#123">${frame}`);
    expect(bodyOf(dark.report)).toEqual(['iframe', ' "Light"']);
    expect(await dark.text('read')).toContain('Light');
    const white = await openPage(it, frame);
    expect(white.report + (await white.text('read'))).not.toContain('Light');
  }
});

test('an inset hides its element only if it leaves nothing', async () => {
  const kept = ['0 -100%', '0 round 100%', '0 calc(100% - 200px) 0 0'];
  const html = [...kept, '100%', '0 100% 0 0', '-4px 0 0 100%'].map(
    (inset) => `<p style="clip-path:inset(${inset})">${inset}</p>`,
  );
  expect(await see(html.join(''))).toEqual(kept.map((inset) => `"${inset}"`));
});

test('a progress bar gives its bounds, and no value if it has none', async () => {
  const page = await openPage(
    it,
    '<progress aria-label=Sent value=30 max=200></progress><progress aria-label=Busy></progress>',
  );
  expect(bodyOf(page.report)).toEqual(['progressbar "Sent" value="30" max=200', 'progressbar "Busy"']);
  expect(await page.text('read')).toMatch(/30 of 200.*in progress/s);
});

test('a box of a PIN that has gone makes no password of a field with the same digit', async () => {
  const page = await openPage(it, '<input id=pin type=password maxlength=1 value=1>');
  await page.evaluate(`pin.outerHTML = '<input aria-label=Quantity value=1>'`);
  expect(bodyOf(await page.observe())).toEqual(['textbox "Quantity" value="1"']);
});

test('a query that is only an accent matches nothing', async () => {
  const page = await openPage(it, '<h1>Example Domain</h1>');
  expect(await page.observe({ query: '´' })).toMatch(/^more 0 matches/m);
  expect(await page.text('read', { query: '\u0301' })).not.toContain('Example');
});

test('a look that cannot be saved loses neither news nor changes', async () => {
  const page = await openPage(it, '<p id=line>Before</p>');
  await page.evaluate(
    `line.textContent = 'After'; await new Promise((done) => setTimeout(() => { done(); throw 1; }))`,
  );
  const { message } = await page.observe({ saveTo: '/outside.txt' }).catch((error) => error);
  expect(message).toMatch(/PATH_NOT_ALLOWED.*^errors 1$/ms);
  expect(await page.observe({ mode: 'changes' })).toContain('"After"');
});
