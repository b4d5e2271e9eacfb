import { describe, expect, test } from 'vitest';
import { openPage, refOf, refsOf } from './support/pages.js';
import { failure } from './support/pillion.js';
import { sharePillion } from './support/shared.js';

const it = sharePillion({ '/other': '<button>Save</button>' });

/** What a ref leads to now: its element's `data-of`, or the code of the refusal. */
const meaningOf = (page, ref) =>
  page.evaluate('(element) => element.dataset.of', { ref }).catch(({ message }) => message.match(/\w+/)[0]);

const ROWS = {
  'list items': (name) => `<li><span>${name}</span><button data-of="${name}">Delete</button></li>`,
  'plain boxes': (name) => `<div class=row><span>${name}</span> <button data-of="${name}">Delete</button></div>`,
  'no boxes at all': (name) => `<h3>${name}</h3><button data-of="${name}">Delete</button>`,
  'words after the button': (name) => `<button data-of="${name}">Delete</button><span>${name}</span><br>`,
  'pictures alone': (name) => `<p><img alt="" src="data:,${name}"><button data-of="${name}">Delete</button></p>`,
  'fields alone': (name) => `<li><input aria-label=Name value="${name}"><button data-of="${name}">Delete</button></li>`,
  'numbered rows': (name) => `<li><p>Invoice</p><p>#${name.length}</p><button data-of="${name}">Delete</button></li>`,
};

describe.each(Object.entries(ROWS))('among %s', (_, row) => {
  const html = (...names) => JSON.stringify(names.map(row).join(''));
  async function open() {
    const page = await openPage(it, `<div id=list>${JSON.parse(html('Al', 'Bea', 'Cleo'))}</div>`);
    const refs = refsOf(page.report, 'button', 'Delete');
    return { ...page, meanings: () => Promise.all(refs.map((ref) => meaningOf(page, ref))) };
  }

  test('refs follow their rows through a redraw', async () => {
    const page = await open();
    await page.evaluate(`void (list.innerHTML = ${html('Danny', 'Cleo', 'Al')})`);
    expect(await page.meanings()).toEqual(['Al', 'STALE_REF', 'Cleo']);
  });

  test('refs do not stay with elements that are reused for other rows', async () => {
    const page = await open();
    await page.evaluate(`{
      const next = Object.assign(document.createElement('div'), { innerHTML: ${html('Bea', 'Danny', 'Edward')} }).querySelectorAll('*');
      list.querySelectorAll('*').forEach((element, index) => {
        for (const { name, value } of next[index].attributes) element.setAttribute(name, value);
        if (!element.firstElementChild && element.firstChild) element.firstChild.data = next[index].textContent;
      });
    }`);
    expect(await page.meanings()).toEqual(['STALE_REF', 'Bea', 'STALE_REF']);
  });
});

test.each([
  ['is redrawn alone', '<p id=p><button data-of=it>Save</button></p>', 'p.innerHTML += ""', 'it'],
  ['has an unrelated heading change', '<h1 id=p>1</h1><button data-of=it>Save</button>', 'p.textContent = 2', 'it'],
  [
    'has a count change in its row',
    '<li>Tea <p id=p>2 min ago</p><button data-of=it>Save</button>',
    'p.textContent = "3 min ago"',
    'it',
  ],
  [
    'has a message added to its row',
    '<li id=p><p>Tea</p><button data-of=it>Save</button>',
    'p.append("Sold out")',
    'it',
  ],
  ['is redrawn as one of two', '<p id=p><button>Save</button></p>', 'p.innerHTML += p.innerHTML', 'STALE_REF'],
  ['is renamed', '<button id=p>Save</button>', 'p.textContent = "Erase"', 'STALE_REF'],
  [
    'is in a panel about something else',
    '<div><h2 id=p>Ann</h2><button>Save</button></div>',
    'p.textContent = "Bob"',
    'STALE_REF',
  ],
  [
    'answers another question',
    '<dialog open><p id=p>Keep Ann?</p><button>Save</button></dialog>',
    'p.textContent = "Keep Bob?"',
    'STALE_REF',
  ],
  [
    'follows another question',
    '<p id=p>Keep Ann?</p><button>Save</button>',
    'p.textContent = "Keep Bob?"',
    'STALE_REF',
  ],
  [
    'is in a row that only a small number tells from the next',
    '<li><p>Seat</p><p id=p>12</p><button>Save</button><li><p>Seat</p><p>13</p><button>Save</button>',
    'p.textContent = 40',
    'STALE_REF',
  ],
  [
    'is redrawn on another route',
    '<p id=p><button>Save</button></p>',
    'history.pushState(0, "", "/b"); p.innerHTML += ""',
    'STALE_REF',
  ],
  ['leads elsewhere', '<a id=p href=/1>Save</a>', 'p.href = "/2"', 'STALE_REF'],
  ['is removed', '<button id=p>Save</button>', 'p.remove()', 'STALE_REF'],
])('a control that %s', async (_, html, change, meaning) => {
  const page = await openPage(it, html);
  await page.evaluate(`{ ${change}; null }`);
  expect(await meaningOf(page, refOf(page.report, null, 'Save'))).toBe(meaning);
});

test('a ref means nothing in another document or tab, and is never given out again', async () => {
  const page = await openPage(it, '<button>Save</button>');
  const old = refOf(page.report, 'button', 'Save');
  for (const tab of [undefined, 'new']) {
    const report = await page.text('navigate', { url: it.site.url('/other'), tab });
    expect(refOf(report, 'button', 'Save')).not.toBe(old);
    expect((await failure(page.act({ do: 'click', ref: old }))).code).toBe('STALE_REF');
  }
});

test('one call can press the same button again and again, but not what has taken its place', async () => {
  const counter = await openPage(
    it,
    `<button onclick="this.textContent = 'Clicked ' + ++window.n">Click</button><script>n = 0</script>`,
  );
  const click = { do: 'click', ref: refOf(counter.report, 'button') };
  expect(await counter.act(click, click, click)).toContain(`~ ${click.ref} button "Clicked 3"`);

  const queue = await openPage(
    it,
    `<li><span id=s>Ann</span><button onclick="s.textContent = 'Bob'; n++">Delete</button><script>n = 0</script>`,
  );
  const remove = { do: 'click', ref: refOf(queue.report, 'button') };
  expect((await failure(queue.act(remove, remove))).code).toBe('STALE_REF');
  expect(await queue.evaluate('n')).toBe(1);
});
