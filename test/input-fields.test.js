import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { openNoting } from './support/input.js';
import { sharePillion } from './support/shared.js';

const shared = sharePillion({});
const open = (html) => openNoting(shared, html);
const fill = (selector, text) => ({ do: 'fill', selector, text });
const select = (selector, ...values) => ({ do: 'select', selector, values });
const upload = (selector, ...values) => ({ do: 'upload', selector, values });
const press = (text, selector) => ({ do: 'press', text, selector });

describe('fill', () => {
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

  test('gives a picker its value in one change, trusted where a key can make it', async () => {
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
    expect(await page.refusal(fill('[type=date]', '9 March'))).toMatch(/^\[BAD_ARGUMENT\].*like 2031-03-09/);
    expect(await page.refusal(fill('[type=range]', '101'))).toMatch(/^\[BAD_ARGUMENT\].*from 0 to 100/);
  });

  test('satisfies masks, and walks a drawn slider', async () => {
    const page =
      await open(`<input id="spaced" oninput="value = value.replace(/\\D/g, '').replace(/(....)(?=.)/g, '$1 ')">
      <input id="keyed" onbeforeinput="return !(event.data?.length > 1)">
      <div id="knob" role="slider" tabindex="0" aria-valuenow="5" onkeydown="ariaValueNow -= event.key === 'ArrowUp' ? -1 : 1">o</div>`);
    await page.act(fill('#spaced', '12345678'), fill('#keyed', '0102'), fill('#knob', '2'));
    expect(await page.evaluate('[spaced.value, keyed.value, knob.ariaValueNow]')).toEqual(['1234 5678', '0102', '2']);
  });

  test('says what a field holds when it did not keep the text, unless it is a password', async () => {
    const page =
      await open(`<input id="short" maxlength="3"><input id="fixed" value="mine" oninput="setTimeout(() => value = 'mine')">
      <input id="secret" type="password" maxlength="4">`);
    expect(await page.refusal(fill('#short', 'abcdef'))).toMatch(/^\[NO_EFFECT\].*holds "abc".*3 characters/);
    expect(await page.refusal(fill('#fixed', 'my'))).toMatch(/^\[NO_EFFECT\].*holds "mine"/);
    expect(await page.refusal(fill('#secret', 'marrow'))).toMatch(/^\[NO_EFFECT\](?!.*marr)/);
  });

  test('never types into anything else', async () => {
    const page = await open(`<body oninput="note(event.target.id)"><input id="thief" aria-label="Thief" autofocus>
      <input id="a" onfocus="thief.focus()"><input id="b" onfocus="queueMicrotask(() => thief.focus())"><input id="c" readonly><input id="d" disabled><h1>Title</h1>`);
    for (const id of ['#a', '#b'])
      expect(await page.refusal(fill(id, 'x'))).toMatch(/^\[NO_EFFECT\].*focus to textbox "Thief"/);
    expect(await page.refusal(fill('#c', 'x'))).toMatch(/^\[NOT_EDITABLE\].*read-only/);
    expect(await page.refusal(fill('#d', 'x'))).toMatch(/^\[DISABLED\]/);
    expect(await page.refusal(fill('h1', 'x'))).toMatch(/^\[NOT_EDITABLE\] heading "Title"/);
    expect(await page.notes()).toEqual([]);
  });

  test('a field that goes as it gets the focus is a failure, and one that goes with its text is none', async () => {
    const page = await open(`<input id="a" onfocus="queueMicrotask(() => this.remove())">
      <input id="b" oninput="note(this.value); this.remove()">`);
    expect(await page.refusal(fill('#a', 'x'))).toMatch(/^\[STALE_REF\].*nothing was typed/);
    await page.act(fill('#b', 'y'));
    expect(await page.notes()).toEqual(['y']);
  });
});

describe('keys', () => {
  test('type adds at the end with real keys, and follows a focus that moves late', async () => {
    const page = await open(`<input id="a" type="email" value="x" onkeydown="note(event.code, event.shiftKey)">
      <p oninput="requestAnimationFrame(() => event.target.nextSibling?.focus())"><input id="b" maxlength="1"><input maxlength="1"><input maxlength="1"></p>
      <textarea></textarea>`);
    await page.act({ do: 'type', selector: '#a', text: 'a@' }, { do: 'type', selector: '#b', text: '407\té👩‍🔬\n!' });
    expect(await page.notes()).toEqual(['KeyA false', 'ShiftLeft true', 'Digit2 true']);
    expect(await page.evaluate('[...document.querySelectorAll("input, textarea")].map((x) => x.value)')).toEqual([
      'xa@',
      '4',
      '0',
      '7',
      'é👩‍🔬\n!',
    ]);
  });

  test('type fails when keys are lost', async () => {
    const page = await open('<input type="number">');
    expect(await page.refusal({ do: 'type', text: 'hi' })).toMatch(/^\[NO_EFFECT\] no field has the focus/);
    expect(await page.refusal({ do: 'type', selector: 'input', text: '1x2' })).toMatch(/^\[NO_EFFECT\].*holds "12"/);
  });

  test('press edits, moves the focus and activates', async () => {
    const page = await open(`<input id="a" value="word"><input id="b"><button onclick="note('pressed')">Go</button>`);
    await page.act(
      press('ctrl+A', '#a'),
      ...['Control+x', 'Tab', 'Meta+v', 'Backspace', 'Tab', 'Space', 'Return'].map((key) => press(key)),
    );
    expect(await page.evaluate('[a.value, b.value, notes]')).toEqual(['', 'wor', ['pressed', 'pressed']]);
    expect(await page.refusal(press('Control+Foo'))).toMatch(/^\[BAD_ARGUMENT\]/);
  });
});

describe('select', () => {
  test('sets native lists by label, else by value, and lists the choices', async () => {
    const page =
      await open(`<body onchange="note([...event.target.selectedOptions].map((o) => o.label), event.isTrusted)">
      <select id="one"><option value="2">1<option value="x">2<option disabled>3<option value="y">4</select>
      <select id="many" multiple><option selected>a<option>b<option>c</select>`);
    await page.act(
      select('#one', '2'),
      select('#one', 'y'),
      select('#one', '4'),
      select('#one', '1'),
      select('#many', 'b', 'c'),
    );
    expect(await page.notes()).toEqual(['2 true', '4 true', '1 true', 'b,c false']);
    expect(await page.refusal(select('#one', '9'))).toMatch(/^\[NOT_FOUND\].*\["1","2","4"\]/);
    expect(await page.refusal(select('#one', '3'))).toMatch(/^\[DISABLED\].*\["1","2","4"\]/);
    expect(await page.refusal(select('#one', '1', '2'))).toMatch(/^\[BAD_ARGUMENT\]/);
  });

  const POPUP = `<div id="list" role="listbox" style="max-height:100px;overflow:auto"></div><script>
    const show = (names) => { list.innerHTML = names.map((name) => '<div role="option">' + name + '</div>').join(''); box.ariaExpanded = names.length > 0 };
    list.onclick = ({ target }) => { note(box.value = box.textContent = target.textContent); show([]) };
    onkeydown = ({ key }) => key === 'Escape' && show([]);
  </script>`;

  test('opens a drawn list, and closes it again if the option is not there', async () => {
    const page = await open(`<div role="listbox"><div role="option" onclick="note('wrong')">Peru</div></div>
      <button id="box" role="combobox" aria-expanded="false" onclick="show(['Chile', 'Peru'])">Pick</button>${POPUP}`);
    await page.act(select('#box', 'Peru'));
    expect(await page.refusal(select('#box', 'Mars'))).toMatch(/^\[NOT_FOUND\].*\["Chile","Peru"\]/);
    expect(await page.evaluate('[notes, box.ariaExpanded]')).toEqual([['Peru'], 'false']);
  });

  test('types for options that come late', async () => {
    const page = await open(
      `<input id="box" role="combobox" aria-controls="list" oninput="setTimeout(show, 100, [value + ' Norte', value])">${POPUP}`,
    );
    await page.act(select('#box', 'Lima'));
    expect(await page.notes()).toEqual(['Lima']);
  });

  test('scrolls a list that draws only what shows, and replaces a choice of several', async () => {
    const page =
      await open(`<div id="long" role="listbox" style="height:100px;overflow:auto;position:relative" onscroll="draw()"
        onclick="note(event.target.textContent); event.target.ariaSelected = true"></div>
      <div id="many" role="listbox" aria-multiselectable="true" onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'">
        <p role="option" aria-selected="true">a<p role="option" aria-selected="true">b<p role="option">c</div>
      <script>
        const row = (n) => '<div role="option" style="position:absolute;height:20px;top:' + n * 20 + 'px">Row ' + n + '</div>';
        const draw = () => long.innerHTML = '<div style="height:900px"></div>' + [0, 1, 2, 3, 4].map((n) => row(n + Math.floor(long.scrollTop / 20))).join('');
        draw();
      </script>`);
    await page.act(select('#long', 'Row 32'), select('#many', 'b', 'c'));
    expect(await page.evaluate('[notes, [...many.children].map((x) => x.ariaSelected)]')).toEqual([
      ['Row 32'],
      ['false', 'true', 'true'],
    ]);
  });
});

describe('upload', () => {
  beforeAll(() => {
    for (const name of ['a.txt', 'reçu final..txt']) fs.writeFileSync(path.join(shared.pillion.folder, name), name);
  });
  const NAMES = `<script>const names = ({ files }) => note([...files].map((file) => file.name))</script>`;

  test('reaches a hidden input, a chooser made on the spot, and a drop zone', async () => {
    const page = await open(`${NAMES}<label>Attach<input type="file" multiple hidden onchange="names(this)"></label>
      <button onclick="Object.assign(document.createElement('input'), { type: 'file', onchange: (e) => names(e.target) }).click()">Pick</button>
      <p ondragover="return false" ondrop="names(event.dataTransfer); return false">Drop here</p>`);
    await page.act(upload('label', 'a.txt', 'reçu final..txt'), upload('button', 'a.txt'), upload('p', 'x/../a.txt'));
    await expect.poll(page.notes).toEqual(['a.txt,reçu final..txt', 'a.txt', 'a.txt']);
  });

  test('refuses by name what cannot be given', async () => {
    const page = await open(`${NAMES}<input type="file" onchange="names(this)">`);
    expect(await page.refusal(upload('input', 'none.txt'))).toContain('"none.txt" does not exist');
    expect(await page.refusal(upload('input', '.'))).toContain('"." is a folder');
    expect(await page.refusal(upload('input', '../outside.txt'))).toMatch(/^\[PATH_NOT_ALLOWED\]/);
    expect(await page.refusal(upload('input', 'a.txt', 'reçu final..txt'))).toContain('"reçu final..txt" is too many');
    expect(await page.notes()).toEqual([]);
  });
});
