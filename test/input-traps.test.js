import { expect, test } from 'vitest';
import { NOTING, openNoting } from './support/input.js';
import { bodyOf, refOf } from './support/pages.js';
import { sharePillion } from './support/shared.js';

// Pages on which a step could quietly do the wrong thing, or nothing.

const shared = sharePillion({});
const open = (html) => openNoting(shared, html);
const fill = (selector, text) => ({ do: 'fill', selector, text });

test('a box that takes clicks for its items gives each a ref, and a card is not clicked on what it holds', async () => {
  const page = await open(`<body onclick="note(event.target.textContent)">
    <div onclick=";"><div>Attic</div><div>Garden</div><div>Tower</div></div>
    <ul style="cursor:pointer"><li>Red<li>Green</ul>
    <div style="cursor:pointer"><div>First</div><div>Second</div><div>Third</div></div>
    <div id="card" style="cursor:pointer;position:relative"><h3>Trip</h3><b id="bin" style="position:absolute;inset:0 20% 0 0">Delete</b></div>
    <ul aria-label="Done" style="height:50px" ondrop=";"></ul><script>bin.addEventListener('click', () => {})</script>`);
  expect(bodyOf(page.report)).toContain('list "Done" empty');
  await page.act(
    ...['Attic', 'Green', 'First', 'Trip'].map((name) => ({ do: 'click', ref: page.ref('clickable', name) })),
  );
  expect(await page.notes()).toEqual(['Attic', 'Green', 'First', 'Trip']);
});

test('no field is changed behind a wall, or in an inert part', async () => {
  const page = await open(`<body oninput="note('input')"><input><select id="s"><option>a<option>b</select>
    <div style="position:fixed;inset:0">Sign up</div><p inert style="position:relative"><select id="off"><option>a<option>b</select>`);
  expect(await page.refusal(fill('input', 'x'))).toMatch(/^\[COVERED\].*"Sign up"/);
  await page.evaluate('document.querySelector("div").remove()');
  expect(await page.refusal({ do: 'select', selector: '#off', values: ['b'] })).toMatch(/^\[DISABLED\]/);
  expect(await page.notes()).toEqual([]);
});

test('fill and type each do what the other was meant for', async () => {
  const page = await open(`<input id="city" onkeyup="note(value)"><input id="day" type="date">
    <p id="code">${'<input maxlength="1" oninput="nextSibling?.focus()">'.repeat(3)}</p>`);
  await page.act(
    fill('#city', 'Li'),
    { do: 'type', selector: '#day', text: '2031-03-09' },
    fill('p :first-child', '407'),
  );
  expect(await page.evaluate('[notes, day.value, [...code.children].map((box) => box.value)]')).toEqual([
    ['Li'],
    '2031-03-09',
    ['4', '0', '7'],
  ]);
});

test('select works a list that has no roles', async () => {
  const page = await open(`<p onclick="note('wrong')">Green</p><div id="face" onclick="list.hidden = false">Pick</div>
    <ul id="list" hidden onclick="note(face.textContent = event.target.textContent); hidden = true"><li>Red<li>Green</ul>`);
  await page.act({ do: 'select', selector: '#face', values: ['Green'] });
  expect(await page.notes()).toEqual(['Green']);
});

test('a box whose page keeps its state in ARIA is believed, and one whose ARIA is stale is not', async () => {
  const page = await open(`<input type="checkbox" aria-label="Stale" aria-checked="false">
    <input type="checkbox" aria-label="Kept" aria-checked="false" onclick="ariaChecked = 'true'; return false">`);
  const report = await page.act(
    ...['Stale', 'Kept'].map((name) => ({ do: 'check', ref: refOf(page.report, null, name) })),
  );
  expect(bodyOf(report)).toEqual(['~ checkbox "Stale" checked', '~ checkbox "Kept" checked']);
});

test('a value that the page accepts and then takes back is a failure', async () => {
  const page = await open(`<input id="name" value="Ann" oninput="fetch('/').then(() => value = 'Ann')">
    <input id="box" type="checkbox" onchange="fetch('/').then(() => checked = false)">`);
  expect(await page.refusal(fill('#name', 'Bea'))).toMatch(/^\[NO_EFFECT\].*holds "Ann"/);
  expect(await page.refusal({ do: 'check', selector: '#box' })).toMatch(/^\[NO_EFFECT\]/);
});

test('a number is not bent into another, and a slider is walked by the arrows that it knows', async () => {
  const page = await open(`<input type="number">
    <p role="slider" tabindex="0" aria-valuenow="5" onkeydown="if (event.key === 'ArrowLeft') ariaValueNow--">o</p>`);
  expect(await page.refusal(fill('input', '1,5'))).toMatch(/^\[NO_EFFECT\].*holds "15"/);
  expect(await page.act(fill('p', '3'))).toContain('slider value="3"');
});

test("an image map's links and an embedded document are reached", async () => {
  const page =
    await open(`<p style="height:2000px"></p><img usemap="#m" width="200" height="100" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
    <map name="m" onclick="note(event.target.alt)"><area alt="West" coords="0,0,50,50" href="#"><area alt="East" shape="circle" coords="170,70,9" href="#"></map>
    <object data="data:text/html,<button>Inside</button>"></object>`);
  await page.act(...['West', 'East'].map((name) => ({ do: 'click', ref: page.ref('link', name) })));
  expect(await page.notes()).toEqual(['West', 'East']);
  await expect.poll(page.observe).toContain('button "Inside"');
});

test('a drag holds still for an item that lifts only then', async () => {
  const page = await open(`<button onpointerdown="window.lift = setTimeout(() => className = 'lifted', 200)"
    onpointermove="clearTimeout(window.lift)" onpointerup="note(className)" style="width:200px">Card</button>`);
  await page.act({ do: 'drag', selector: 'button', dx: 50 });
  expect(await page.notes()).toEqual(['lifted']);
});

test('a second code replaces the first, and an editor hears of the selection before the text', async () => {
  const page =
    await open(`<p id=boxes oninput="event.target.nextSibling?.focus()">${'<input maxlength=1 value=1>'.repeat(4)}</p>
    <div id=editor role=textbox aria-label=Note>old</div><script>
      const model = (editor.editContext = new EditContext({ text: 'old' }));
      model.ontextupdate = () => (editor.textContent = model.text);
      document.onselectionchange = () => model.updateSelection(0, String(getSelection()).length);
    </script>`);
  const code = () => page.evaluate(`[...boxes.children].map((box) => box.value).join('')`);
  await page.act({ do: 'type', selector: 'input:first-child', text: '1723' });
  expect(await code()).toBe('1723');
  await page.act(
    { do: 'fill', selector: 'input:first-child', text: '9826' },
    { do: 'fill', selector: '#editor', text: 'new' },
  );
  expect([await code(), await page.evaluate('model.text')]).toEqual(['9826', 'new']);
});

test('a hover follows a target that moves as the last one closes, in a form whose field shadows the DOM', async () => {
  const page = await open(`<style>div:not(:hover) p { display: none }</style><form><input name=nodeType>
    <div><b>Tools</b><p style="height:200px">Spades</p></div><div><i>Seeds</i><p>Beans</p></div></form>`);
  expect(await page.act({ do: 'hover', selector: 'b' })).toContain('+ "Spades"');
  expect(await page.act({ do: 'hover', selector: 'i' })).toContain('+ "Beans"');
});

test.each([
  ['fill', 'textbox', { text: 'ab' }, 'ab'],
  ['type', 'textbox', { text: 'a' }, 'a'],
  ['press', 'textbox', { text: 'b' }, 'b'],
  ['select', 'combobox', { values: ['two'] }, 'two'],
])('%s reaches a frame of another site that has never had the focus', async (verb, role, fields, wanted) => {
  const { pages, url } = shared.site;
  const frame = (path, host) => `<iframe src="${url(path, host)}"></iframe>`;
  pages['/middle'] = frame('/inner', '127.0.0.1');
  pages['/inner'] = frame('/form', 'localhost');
  pages['/form'] = `${NOTING}<form oninput="note(event.target.value)"><input><select><option>one<option>two</select>`;
  const page = await openNoting(shared, frame('/middle', 'localhost'));
  await page.act({ do: verb, ref: page.ref(role), ...fields });
  await expect.poll(page.notes).toEqual([wanted]);
});

test("a popup's dialog that stops its opener too is named, and hangs no call", async () => {
  shared.site.pages['/asks'] = `<script>alert('Sure?')</script>`;
  const page = await open(`<button onclick="window.open('/asks')">Open</button><i onclick="note('hit')">Other</i>`);
  const tab = /^tab (t\d+)/.exec(page.report)[1];
  const click = (selector) => page.text('act', { tab, steps: [{ do: 'click', selector }] });
  await click('button').catch(({ message }) => expect(message).toMatch(/^\[DIALOG_OPEN/));
  const popup = (await page.call('listTabs')).find((each) => each.tab !== tab).tab;
  await expect.poll(() => page.observe({ tab: popup })).toContain('dialog alert "Sure?"');
  await expect(click('i')).rejects.toThrow(`[DIALOG_OPEN] the dialog "Sure?" in ${popup} is stopping ${tab} too`);
  await page.text('act', { tab: popup, steps: [{ do: 'dialog', accept: true }] });
  await click('i');
  expect(await page.notes()).toEqual(['hit']);
});
