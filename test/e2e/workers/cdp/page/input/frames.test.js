import { describe, expect, test } from 'vitest';
import { NOTING, openNoting, reuseNotingTab } from '../../../../../support/input.js';
import { refOf } from '../../../../../support/pages.js';
import { sharePillion } from '../../../../../support/shared.js';
import { thorough } from '../../../../../support/thorough.js';

const shared = sharePillion({
  '/inner': `${NOTING}<div style="height:900px"></div><button onclick="note('inner')">Inner</button><input aria-label="Code" oninput="note(value)">`,
  '/small': `${NOTING}<button style="margin:20px 0 0 150px" onclick="note('small')">Small</button>`,
});
const open = reuseNotingTab(shared);
const other = (path) => shared.site.url(path, 'localhost');

test('input reaches cross-site frames that are scrolled or transformed', async () => {
  const page =
    await open(`<iframe src="${other('/small')}" style="margin:90px;transform:rotate(140deg) scale(.7)"></iframe>
      <div style="height:2000px"></div><iframe src="${other('/inner')}"></iframe>`);
  const { report } = page;
  const [small, inner] = ['Small', 'Inner'].map((name) => ({ do: 'click', ref: refOf(report, 'button', name) }));
  await page.act(
    inner,
    small,
    inner,
    { do: 'fill', ref: refOf(report, 'textbox'), text: 'x' },
    { do: 'type', text: 'y' },
  );
  expect(await page.notes(5)).toEqual(['inner', 'small', 'inner', 'x', 'xy']);
});

test('a click by x and y lands on the page, or in the frame at that point', async () => {
  const page =
    await open(`<body style="margin:0"><canvas style="display:block" onclick="note(event.x, event.y)"></canvas>
      <iframe src="${other('/small')}" style="border:0"></iframe>`);
  await page.act({ do: 'click', x: 40, y: 30 }, { do: 'click', x: 175, y: 188 });
  expect(await page.notes(2)).toEqual(['40 30', 'small']);
});

test('a click succeeds if it removes its own frame', async () => {
  const page = await open(`<iframe srcdoc="<button onclick='frameElement.remove()'>Close</button>"></iframe>`);
  await page.act({ do: 'click', ref: refOf(await page.observe(), 'button', 'Close') });
  expect(await page.evaluate('frames.length')).toBe(0);
});

test('input reaches elements that the parent page has added to a frame or moved into it', async () => {
  const page = await open('<input id="moved" aria-label="Moved" value="old"><iframe srcdoc="<p>Frame</p>"></iframe>');
  await page.evaluate(`const { body } = frames[0].document;
      body.insertAdjacentHTML('beforeend', '<button onclick="this.textContent = 1 + 1">New</button>');
      body.append(moved)`);
  const report = await page.observe();
  expect(report).toContain('textbox "Moved" value="old"');
  const steps = [
    { do: 'fill', ref: refOf(report, 'textbox'), text: 'new' },
    { do: 'click', ref: refOf(report, 'button', 'New') },
  ];
  expect(await page.act(...steps)).toMatch(/button "2".*value="new"/s);
});

thorough('input works in a sandboxed frame that runs no scripts', async () => {
  const page = await open(`<iframe sandbox srcdoc="<input type=checkbox aria-label=Agree>"></iframe>`);
  expect(await page.act({ do: 'check', ref: page.ref('checkbox') })).toContain('"Agree" checked');
});

thorough("an <object>'s document is reported like a frame's", async () => {
  const page = await open('<object data="data:text/html,<button>Inside</button>"></object>');
  expect(page.report).toContain('button "Inside"');
});

thorough('a click in a frame is refused if the parent page covers the frame', async () => {
  const page = await open(`<iframe src="${other('/small')}"></iframe>
      <div role="dialog" aria-label="Cookies" style="position:fixed;inset:0" onpointerdown="note('cover')">We use them</div>`);
  const ref = page.ref('button', 'Small');
  expect(await page.refusal({ do: 'click', ref })).toMatch(/^\[COVERED\] .* covered by dialog "Cookies"/);
  expect(await page.notes()).toEqual([]);
});

describe('three cross-site frames deep, where the focus has never been', () => {
  function openNested() {
    const { pages, url } = shared.site;
    const frame = (path, host) => `<iframe src="${url(path, host)}"></iframe>`;
    pages['/second'] = frame('/third', '127.0.0.1');
    pages['/third'] = frame('/form', 'localhost');
    pages['/form'] = `${NOTING}<p oninput="note(event.target.value)"><input><select><option>one<option>two</select>
      <button onclick="note('clicked')">Send</button>`;
    return openNoting(shared, frame('/second', 'localhost'));
  }

  thorough('a field is filled and a button is clicked', async () => {
    const page = await openNested();
    await page.act({ do: 'fill', ref: page.ref('textbox'), text: 'ab' }, { do: 'click', ref: page.ref('button') });
    expect(await page.notes(2)).toEqual(['ab', 'clicked']);
  });

  thorough.for([
    ['fill', 'textbox', { text: 'ab' }, 'ab'],
    ['type', 'textbox', { text: 'a' }, 'a'],
    ['press', 'textbox', { text: 'b' }, 'b'],
    ['select', 'combobox', { values: ['two'] }, 'two'],
  ])('%s works', async ([name, role, fields, wanted]) => {
    const page = await openNested();
    await page.act({ do: name, ref: page.ref(role), ...fields });
    expect(await page.notes(1)).toEqual([wanted]);
  });
});
