import { describe, expect, test } from 'vitest';
import { click } from '../../../support/input.js';
import { bodyOf, openPage, reuseTab } from '../../../support/pages.js';
import { sharePillion } from '../../../support/shared.js';

const shared = sharePillion({ '/inner': '<label>Code <input></label><p hidden>unseen</p>' });
const load = reuseTab(shared);
const see = async (html) => bodyOf((await load(html)).report);

test('frames of any origin and shadow roots of any mode appear in their places', async () => {
  const shadow = (mode, html) => `<template shadowrootmode=${mode}>${html}</template>`;
  const lines = await see(`
    <x-a>${shadow('closed', `<button><slot></slot></button><div>${shadow('closed', '<a href=#>Deep</a>')}</div>`)}Slotted<i slot=none>Unslotted</i></x-a>
    <div>${shadow('open', '<p>Open</p>')}</div>
    <iframe title=Near src=/inner></iframe><iframe title=Far src="${shared.site.url('/inner', 'other.test')}"></iframe>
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

test('a closed shadow root is found on an element with hundreds of children', async () => {
  const lines = await see(`<div id="app">${'<p>Line</p>'.repeat(400)}</div>
    <script>app.attachShadow({ mode: 'closed' }).innerHTML = '<button>Tool</button><slot></slot>'</script>`);
  expect(lines[0]).toBe('button "Tool"');
});

test("a frame that shows Chrome's error page does not fail the report", async () => {
  shared.site.pages['/cut'] = (_, response) => response.destroy();
  expect(await see('<p>Around</p><iframe src="/cut"></iframe>')).toContain('"Around"');
});

test('controls with no role or with a styled stand-in are found, but not off-screen fields or containers that delegate clicks', async () => {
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

test('the next report finds a click listener that was added since the last one', async () => {
  const page = await load('<div id="later">Later</div>');
  expect(bodyOf(await page.text('observe'))).toEqual(['"Later"']);
  await page.evaluate('later.addEventListener("click", () => {})');
  expect(bodyOf(await page.text('observe'))).toEqual(['clickable "Later"']);
});

test('a field is named by its current labels in its own document or shadow root', async () => {
  const page =
    await load(`<label for="a" id="first">Given</label> <label for="a">name</label><input id="a"><input id="b">
    <div><template shadowrootmode="open"><label for="a">Inner</label><input id="a"></template></div>`);
  const fields = (report) => bodyOf(report).filter((line) => line.includes('textbox'));
  expect(fields(page.report)).toEqual(['textbox "Given name"', 'textbox', 'textbox "Inner"']);
  await page.evaluate('first.htmlFor = "b"');
  expect(fields(await page.observe())).toEqual(['textbox "name"', 'textbox "Given"', 'textbox "Inner"']);
});

test('a group is reported only where it distinguishes controls with the same name', async () => {
  const card = (name) => `<div class=card><div><p>${name}</p></div><button>Buy</button></div>`;
  const lines =
    await see(`<div><ul><li><a href=/a>A</a><li><a href=/b>B</a></ul></div><section>${card('Tea')}${card('Rye')}</section>
    <table><tr><th>Item<th>Note<th>Sum<tr><td>Tea<td><td>4</table>`);
  expect(lines.join('|')).toBe(
    'link "A"|link "B"|group| "Tea"| button "Buy"|group| "Rye"| button "Buy"|table| row|  columnheader "Item"|  columnheader "Note"|  columnheader "Sum"| row|  "Tea"|  cell|  "4"',
  );
});

test('a progress bar gives its bounds, and no value if it has none', async () => {
  const page = await load(
    '<progress aria-label=Sent value=30 max=200></progress><progress aria-label=Busy></progress>',
  );
  expect(bodyOf(page.report)).toEqual(['progressbar "Sent" value="30" max=200', 'progressbar "Busy"']);
  expect(await page.text('read')).toMatch(/30 of 200.*in progress/s);
});

test('a clickable is named by its text, past a handle in front of it', async () => {
  const lines = await see(
    `<div style="cursor:move"><div style="cursor:pointer;width:60px;height:9px"></div>Add up</div>`,
  );
  expect(lines).toEqual(['clickable "Add up" draggable', ' clickable']);
});

test('lines that an editor positions are in the order in which they are drawn', async () => {
  const line = (top, text) => `<div style="position:absolute;top:${top}px">${text}</div>`;
  const lines = await see(`<div>${line(0, 'one')}${line(40, 'three')}${line(20, 'two')}</div>`);
  expect(lines).toEqual(['"one"', '"two"', '"three"']);
});

test.for([
  ['a text area', (text) => `<textarea aria-label=Notes>${text}</textarea>`],
  ['an editor', (text) => `<pre contenteditable aria-label=Notes>${text}</pre>`],
])('all the long text of %s is in a report, and is not echoed after a step', async ([, field]) => {
  const lines = Array.from({ length: 300 }, (_, n) => `line ${n} ends`);
  const page = await load(field(lines.join('\n')));
  expect(lines.filter((line) => !page.report.includes(line))).toEqual([]);
  expect(bodyOf(await page.act({ do: 'type', target: 'Notes', text: '!' })).join()).not.toContain('line 299');
  await page.act({ do: 'wait', text: 'line 299 ends!' });
});

test("a number in a control is not taken for a part of its name's number", async () => {
  expect(await see('<button aria-label="Top 20">2</button>')).toEqual(['button "Top 20"', ' "2"']);
});

test('texts that only a margin parts do not run together', async () => {
  const lines = await see('<p><b>Room 1</b><i style="margin-left:6px">2</i> and <b>un</b>done</p>');
  expect(lines).toEqual(['"Room 1 2 and undone"']);
});

test('a progress bar inside a control keeps its value', async () => {
  const lines = await see('<button aria-label=Upload><progress value=3 max=9></progress></button>');
  expect(lines).toEqual(['button "Upload"', ' progressbar value="3" max=9']);
});

test('of the parts of a container that takes clicks, one that draws nothing is left out', async () => {
  const part = (css) => `<div class=part style="height:60px;${css}"></div>`;
  const lines = await see(
    `<div id=board>${part('')}${part('border:1px solid')}</div><script>board.onclick = () => {}</script>`,
  );
  expect(lines).toEqual(['clickable class="part"']);
});

test('code keeps its lines and its indentation, however it is marked up', async () => {
  const lines = await see(`<pre><b>if</b> a:\n    <b>go</b>\n\n    <b>stop</b></pre>
    <div style="font-family:monospace"><div>&nbsp;&nbsp;<b>x</b>&nbsp;=&nbsp;1</div></div><p>&nbsp; Plain   prose</p>`);
  expect(lines).toEqual([JSON.stringify('if a:\n    go\n\n    stop'), '"  x = 1"', '"Plain prose"']);
});

test("a long list's later options are counted, and a query or its ref gives them", async () => {
  const options = Array.from({ length: 50 }, (_, index) => `<option>Town ${index + 1}`).join('');
  const page = await load(`<select aria-label=Town>${options}<option>Zagreb</select>`);
  expect(page.report).toMatch(/"Town 30"\] moreOptions=21$/m);
  expect(await page.observe({ query: 'zagreb' })).toMatch(/moreOptions=21 option="Zagreb"$/m);
  const [, ref] = /(e\d+) combobox/.exec(page.report);
  expect((await page.observe({ ref })).match(/ option=/g)).toHaveLength(21);
});

describe('an editor whose EditContext is on a box with no width', () => {
  const editor = (
    held,
  ) => `<div style="position:relative"><div id=host aria-label=Code style="position:absolute;width:0;height:16px"></div>
    <pre>one\n  two</pre></div><script>host.editContext = new EditContext({ text: ${JSON.stringify(held)} })</script>`;

  test('is a textbox with its text', async () => {
    expect(await see(editor('one\n  two'))).toContain('textbox "Code" value="one\\n  two"');
  });

  test('does not pass off one line as all of its text', async () => {
    expect(await see(editor('one'))).toEqual(['textbox "Code"', '"one\\n  two"']);
  });
});

describe('passwords', () => {
  test("a password is in no report, even if its field is revealed or is part of another control's label", async () => {
    const page = await openPage(
      shared,
      `<label id=l>Key <input id=p type=password></label><button aria-labelledby=l></button>
    <input aria-label=Masked style="-webkit-text-security:disc" value=marrow><input id=q type=password value=marrow2><script>p.value = 'marrow'</script>`,
    );
    await page.evaluate(`{ p.type = 'text'; q.outerHTML = '<input value=marrow2>' }`);
    const reports = [page.report, await page.observe({ includeHidden: true }), await page.observe({ query: 'marrow' })];
    expect(reports.join()).not.toContain('marrow');
    expect(bodyOf(reports[1])).toContain('textbox "Key" password filled');
  });

  test('a field is not taken for a password because it holds the same digit as a removed PIN box', async () => {
    const page = await openPage(shared, '<input id=pin type=password maxlength=1 value=1>');
    await page.evaluate(`pin.outerHTML = '<input aria-label=Quantity value=1>'`);
    expect(bodyOf(await page.observe())).toEqual(['textbox "Quantity" value="1"']);
  });

  test('a password that the page filled in is in no reply, while the field beside it is', async () => {
    const page = await openPage(
      shared,
      `<input id="user" aria-label="User"><input id="pass" type="password" aria-label="Password"><button>Enter</button>
    <script>user.value = 'ann'; pass.value = 'quince-jelly'</script>`,
    );
    expect(bodyOf(page.report)).toEqual([
      'textbox "User" value="ann"',
      'textbox "Password" password filled',
      'button "Enter"',
    ]);
    expect(await page.act(click())).not.toContain('quince');
    expect(await page.evaluate('pass.value.length')).toBe('quince-jelly'.length);
  });
});
