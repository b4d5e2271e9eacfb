import { expect, test } from 'vitest';
import { fill, press, reuseNotingTab } from '../../../../../support/input.js';
import { sharePillion } from '../../../../../support/shared.js';
import { thorough } from '../../../../../support/thorough.js';

const shared = sharePillion({});
const open = reuseNotingTab(shared);

const CODE = 'if (ready) {\n  send("a");\n}\n';
const HIDDEN_FIELD = `<textarea id="keys" style="width:1px;opacity:0" oninput="typed(value); value = ''"></textarea>`;
const EDIT_CONTEXT = `<div id="keys" role="textbox" style="width:0;height:9px"></div><script>
  keys.editContext = new EditContext();
  keys.editContext.ontextupdate = ({ text }) => typed(text)</script>`;

/** As Monaco: it indents typed lines and closes typed braces, and draws only its last eight lines. */
const editor = (
  field,
  events = ['paste', 'copy'],
) => `<div style="height:200px">${field}<pre id="view">old</pre></div><script>
  var model = 'old', all = false;
  const insert = (text) => { model = (all ? '' : model) + text; all = false; view.textContent = model.split('\\n').slice(-8).join('\\n') };
  var typed = (text) => insert(text.replaceAll('\\n', '\\n  ') + (text.includes('{') ? '}' : ''));
  keys.onkeydown = ({ key }) => { if (key === 'a' || key === 'ArrowRight') all = key === 'a'; else if (key === 'Backspace') insert('') };
  const handlers = { paste: (data) => insert(data.getData('text/plain')), copy: (data) => data.setData('text/plain', all ? model : '') };
  for (const type of ${JSON.stringify(events)}) keys.addEventListener(type, (event) => { handlers[type](event.clipboardData); event.preventDefault() });
</script>`;

test.for([
  ['a hidden field', HIDDEN_FIELD],
  ['an EditContext', EDIT_CONTEXT],
])('an editor with %s gets exactly the text, of which it draws a part, and keeps none selected', async ([, field]) => {
  const page = await open(editor(field));
  await page.act(fill('#keys', CODE.repeat(20)));
  expect(await page.evaluate('[model, all]')).toEqual([CODE.repeat(20), false]);
});

thorough('an EditContext editor that has no width is clicked on what it draws', async () => {
  const page = await open(`<body onclick="note('clicked')">${editor(EDIT_CONTEXT)}`);
  await page.act({ do: 'click', ref: page.ref('textbox') });
  expect(await page.notes()).toEqual(['clicked']);
});

thorough('an editor is emptied', async () => {
  const page = await open(editor(HIDDEN_FIELD));
  await page.act(fill('#keys', ''));
  expect(await page.evaluate('model')).toBe('');
});

thorough('an editor that gives no copy is checked by what it draws', async () => {
  const page = await open(editor(HIDDEN_FIELD, ['paste']));
  await page.act(fill('#keys', CODE));
  expect(await page.evaluate('model')).toBe(CODE);
});

test.for([
  ['copies', ['copy'], /^\[NO_EFFECT\].*was given the text, but its line 2 is " {4}send/],
  ['draws', [], /^\[NO_EFFECT\].*was given the text, but shows "if/],
])('fill fails if an editor takes no paste, and %s a changed text', async ([, events, pattern]) => {
  expect(await (await open(editor(HIDDEN_FIELD, events))).refusal(fill('#keys', CODE))).toMatch(pattern);
});

thorough('fill fails if a text area closes a brace', async () => {
  const page = await open(`<textarea oninput="value += '}'"></textarea>`);
  expect(await page.refusal(fill('textarea', CODE))).toMatch(/^\[NO_EFFECT\]/);
});

thorough('the clipboard keeps what it held', async () => {
  const page = await open(`<input id="from" value="mine"><input id="to">${editor(HIDDEN_FIELD)}`);
  await page.act(press('Mod+a', '#from'), press('Mod+c'), fill('#keys', CODE), press('Mod+v', '#to'));
  expect(await page.evaluate('to.value')).toBe('mine');
});
