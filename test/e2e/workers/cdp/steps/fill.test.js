import { describe, expect, test } from 'vitest';
import { fill, reuseNotingTab } from '../../../../support/input.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({});
const open = reuseNotingTab(shared);

test('replaces the text of every kind of field', async () => {
  const page = await open(`<label id="l">Name <input id="a" value="old"></label><input id="b" type="number" value="1">
      <input id="c" type="email" value="a@b.c"><textarea id="d">old</textarea><div id="e" contenteditable><p>old</p><p>text</p></div>
      <input id="f" readonly onfocus="readOnly = false"><div id="g" contenteditable>old</div>`);
  await page.act(fill('#l', 'Zoë 日本 👍'), fill('#b', '-2.5'), fill('#c', ''), fill('#d', 'one\ntwo'));
  await page.act(fill('#e', 'new\nlines'), fill('#f', 'x'), fill('#g', ''));
  expect(
    await page.evaluate('[a, b, c, d, e, f, g].map((x) => x.value ?? x.innerText.trim().replace(/\\n+/, "|"))'),
  ).toEqual(['Zoë 日本 👍', '-2.5', '', 'one\ntwo', 'new|lines', 'x', '']);
});

test("reaches the state of a framework that, like React, ignores a script's write to `value`", async () => {
  const page = await open(`<input id="a"><input id="b"><script>
    const { get, set } = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');
    for (const field of [a, b]) {
      let written;
      Object.defineProperty(field, 'value', { get, set(text) { set.call(this, (written = text)) } });
      field.value = 'old';
      field.oninput = () => field.value === written || note(field.id + '=' + field.value);
    }
  </script>`);
  await page.act(fill('#a', 'new'), fill('#b', ''));
  expect(await page.notes()).toEqual(['a=new', 'b=']);
});

test('replaces the text of an editor that cancels beforeinput and draws from its own model', async () => {
  const page = await open(`<div id="editor" contenteditable>first draft</div><script>
    var model = editor.textContent;
    editor.onbeforeinput = (event) => {
      event.preventDefault();
      const selected = String(getSelection());
      model = (selected ? model.replace(selected, '') : model) + (event.data ?? '');
      editor.textContent = model;
      getSelection().collapse(editor, editor.childNodes.length);
    };
  </script>`);
  await page.act(fill('#editor', 'final text'));
  expect(await page.evaluate('[model, editor.textContent]')).toEqual(['final text', 'final text']);
});

test('lets an EditContext editor see the selection before it gets the text', async () => {
  const page = await open(`<div id=editor role=textbox aria-label=Note>old</div><script>
      const model = (editor.editContext = new EditContext({ text: 'old' }));
      model.ontextupdate = () => (editor.textContent = model.text);
      document.onselectionchange = () => model.updateSelection(0, String(getSelection()).length);
    </script>`);
  await page.act(fill('#editor', 'new'));
  expect(await page.evaluate('model.text')).toBe('new');
});

test('gives a number field a typographic minus sign as a plain one', async () => {
  const page = await open('<input id="n" type="number">');
  await page.act(fill('#n', '−5'));
  expect(await page.evaluate('n.value')).toBe('-5');
});

test('ends with a key event, for a page that listens only to keyup', async () => {
  const page = await open('<input onkeyup="note(value)">');
  await page.act(fill('input', 'Li'));
  expect(await page.notes()).toEqual(['Li']);
});

test.for([
  ['empty', ''],
  ['full', '1'],
])('spreads a code over one-character boxes that are %s', async ([, value]) => {
  const page = await open(
    `<p id="code" oninput="event.target.nextSibling?.focus()">${`<input maxlength="1" value="${value}">`.repeat(4)}</p>`,
  );
  await page.act(fill('input:first-child', '9826'));
  expect(await page.evaluate('[...code.children].map((box) => box.value)')).toEqual(['9', '8', '2', '6']);
});

test('satisfies a mask that reformats the text, and one that takes only single keys', async () => {
  const page =
    await open(`<input id="spaced" oninput="value = value.replace(/\\D/g, '').replace(/(....)(?=.)/g, '$1 ')">
    <input id="keyed" onbeforeinput="return !(event.data?.length > 1)">`);
  await page.act(fill('#spaced', '12345678'), fill('#keyed', '0102'));
  expect(await page.evaluate('[spaced.value, keyed.value]')).toEqual(['1234 5678', '0102']);
});

test('succeeds if the field is removed after it has got the text', async () => {
  const page = await open('<input oninput="note(this.value); this.remove()">');
  await page.act(fill('input', 'y'));
  expect(await page.notes()).toEqual(['y']);
});

thorough('does not type the text again if the page has moved it out of the field', async () => {
  const page = await open(
    `<p id="tags"></p><input oninput="if (value.endsWith(',')) { tags.append(value); value = '' }">`,
  );
  expect(await page.refusal(fill('input', 'red,'))).toMatch(/^\[NO_EFFECT\].*shows the text elsewhere/);
  expect(await page.evaluate('tags.textContent')).toBe('red,');
});

describe('pickers and sliders', () => {
  test('a picker gets its value in one change event, which is trusted if a key can cause it', async () => {
    const values = {
      date: '2031-01-31',
      time: '23:59',
      month: '2031-12',
      week: '2031-W10',
      'datetime-local': '2031-03-09T16:45',
      range: '100',
      color: '#ff8800',
    };
    const page = await open(
      `<body onchange="note(event.target.value, event.isTrusted)">${Object.keys(values)
        .map((type) => `<input type="${type}">`)
        .join('')}`,
    );
    await page.act(...Object.entries(values).map(([type, text]) => fill(`[type=${type}]`, text)));
    expect(await page.notes()).toEqual(Object.values(values).map((value) => `${value} ${value !== values.color}`));
  });

  test('a value that a picker cannot take is refused, with what it can', async () => {
    const page = await open('<input type="date"><input type="range">');
    expect(await page.refusal(fill('[type=date]', '9 March'))).toMatch(/^\[BAD_ARGUMENT\].*like 2031-03-09/);
    expect(await page.refusal(fill('[type=range]', '101'))).toMatch(/^\[BAD_ARGUMENT\].*from 0 to 100/);
  });

  test('an ARIA slider is moved with the up and down arrows', async () => {
    const page = await open(
      `<div role="slider" tabindex="0" aria-valuenow="5" onkeydown="ariaValueNow -= event.key === 'ArrowUp' ? -1 : 1">o</div>`,
    );
    expect(await page.act(fill('div', '2'))).toContain('slider value="2"');
  });

  thorough('an ARIA slider that ignores those is moved with the left and right arrows', async () => {
    const page = await open(
      `<p role="slider" tabindex="0" aria-valuenow="5" onkeydown="if (event.key === 'ArrowLeft') ariaValueNow--">o</p>`,
    );
    expect(await page.act(fill('p', '3'))).toContain('slider value="3"');
  });
});

describe('fails if the field', () => {
  async function expectNoEffect([, html, text, pattern]) {
    expect(await (await open(html)).refusal(fill('input', text))).toMatch(pattern);
  }

  test.for([
    [
      'cuts the text, and says what it holds',
      '<input maxlength="3">',
      'abcdef',
      /^\[NO_EFFECT\].*holds "abc".*3 characters/,
    ],
    [
      'cuts a password, and does not say what it holds',
      '<input type="password" maxlength="4">',
      'marrow',
      /^\[NO_EFFECT\](?!.*marr)/,
    ],
  ])('%s', expectNoEffect);

  thorough.for([
    [
      'is reset by a timer',
      `<input value="mine" oninput="setTimeout(() => value = 'mine')">`,
      'my',
      /^\[NO_EFFECT\].*holds "mine"/,
    ],
    [
      'is reset after a fetch',
      `<input value="Ann" oninput="fetch('/').then(() => value = 'Ann')">`,
      'Bea',
      /^\[NO_EFFECT\].*holds "Ann"/,
    ],
    ['drops a decimal comma, which makes another number', '<input type="number">', '1,5', /^\[NO_EFFECT\].*holds "15"/],
    ['takes a thousands point for a decimal one', '<input type="number">', '1.000,50', /^\[NO_EFFECT\].*like -1234.5/],
    [
      'is disabled by a popup, and names the popup',
      `<input onbeforeinput="disabled = true; offer.show(); return false"><dialog id="offer" aria-label="Offer"></dialog>`,
      'Ann',
      /^\[DISABLED\].* is disabled while dialog "Offer" is open/,
    ],
  ])('%s', expectNoEffect);
});

describe('types nothing if the target', () => {
  async function expectNoInput([, html, pattern]) {
    const page = await open(`<body oninput="note('input')"><input id="thief" aria-label="Thief" autofocus>${html}`);
    expect(await page.refusal(fill('#target', 'x'))).toMatch(pattern);
    expect(await page.notes()).toEqual([]);
  }

  test.for([
    ['passes the focus on', '<input id="target" onfocus="thief.focus()">', /^\[NO_EFFECT\].*focus to textbox "Thief"/],
    ['is read-only', '<input id="target" value="kept" readonly>', /^\[NOT_EDITABLE\].*read-only/],
  ])('%s', expectNoInput);

  thorough.for([
    [
      'passes the focus on in a microtask',
      '<input id="target" onfocus="queueMicrotask(() => thief.focus())">',
      /^\[NO_EFFECT\].*focus to textbox "Thief"/,
    ],
    [
      'is removed as it gets the focus',
      '<input id="target" onfocus="queueMicrotask(() => this.remove())">',
      /^\[STALE_REF\].*nothing was typed/,
    ],
    ['is disabled', '<input id="target" disabled>', /^\[DISABLED\]/],
    ['is no field', '<h1 id="target">Title</h1>', /^\[NOT_EDITABLE\] heading "Title"/],
    ['is covered', '<input id="target"><div style="position:fixed;inset:0">Sign up</div>', /^\[COVERED\].*"Sign up"/],
  ])('%s', expectNoInput);
});
