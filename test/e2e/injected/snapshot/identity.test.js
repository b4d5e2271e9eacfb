import { describe, expect, test } from 'vitest';
import { refOf, refsOf, reuseTab } from '../../../support/pages.js';
import { sharePillion } from '../../../support/shared.js';

const shared = sharePillion({});
const load = reuseTab(shared);

/** Gives the `data-of` attribute of the element that a ref now resolves to, or the error code if it resolves to none. */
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

describe.each(Object.entries(ROWS))('in a list of %s', (_, row) => {
  const html = (...names) => JSON.stringify(names.map(row).join(''));
  async function open() {
    const page = await load(`<div id=list>${JSON.parse(html('Al', 'Bea', 'Cleo'))}</div>`);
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
  ["has its page's heading change", '<main><h1 id=p>1</h1><button data-of=it>Save</button>', 'p.textContent = 2', 'it'],
  [
    'gains a twin',
    '<p>Tea</p><button data-of=it>Save</button><p id=p>Milk</p>',
    'p.innerHTML += "<button>Save</button>"',
    'it',
  ],
  [
    'is the last of its twins, and reused for another',
    '<p id=p>Ann</p><button>Save</button><span id=q><p>Bob</p><button>Save</button></span>',
    'p.textContent = "Bob"; q.remove()',
    'STALE_REF',
  ],
  ['leads elsewhere', '<a id=p href=/1>Save</a>', 'p.href = "/2"', 'STALE_REF'],
  ['is removed', '<button id=p>Save</button>', 'p.remove()', 'STALE_REF'],
])('the ref of a control that %s', async (_, html, change, meaning) => {
  const page = await load(html);
  await page.evaluate(`{ ${change}; null }`);
  expect(await meaningOf(page, refOf(page.report, null, 'Save'))).toBe(meaning);
});

const table = (...rows) => `<table>${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('')}</table>`;
const CALENDAR = '<h2 id=h>March</h2><button>Back</button><button id=go>On</button>';

test.each([
  ["a calendar's month", `<div>${CALENDAR}</div>`, 'h.textContent = "April"'],
  [
    'the month of a calendar that is drawn anew',
    `<div id=d>${CALENDAR}</div>`,
    'd.innerHTML = d.innerHTML.replace("March", "April")',
  ],
  [
    "a notebook's name",
    '<p role=tab id=t>Untitled</p><div role=tabpanel aria-labelledby=t><button id=go>Rename</button></div>',
    't.textContent = "Sales"',
  ],
  [
    'a note between two unnamed fields',
    '<p>Labels</p><input id=go><p id=n hidden>Pick one</p><input>',
    'n.hidden = false',
  ],
  [
    "a folder's count",
    '<ul role=tree><li role=treeitem><a href=/in id=a>Inbox 8</a></ul><button id=go>Move</button>',
    'a.textContent = "Inbox 7"',
  ],
  [
    'the content of a pane',
    `<div style="display:flex;height:95vh">${['Files', 'Editor']
      .map((title) => `<div class=pane><p>${title}</p><p id=${title}>One</p><button id=go${title}>Close</button></div>`)
      .join('')}</div><a id=go href=#>Open</a>`,
    'Editor.textContent = "Two"',
  ],
  ['a count in a name', '<button id=c>Cart (1)</button><button id=go>Add</button>', 'c.textContent = "Cart (2)"'],
  [
    "a slider's number",
    table(['Volume', '<input type=range id=go>', '<span id=n>50</span>'], ['Bass', '<input type=range>', '10']),
    'n.textContent = 100',
  ],
  [
    "a row's status",
    table(['Backup', '<span id=s>Idle</span>', '<button id=go>Run</button>'], ['Sync', 'Idle', '<button>Run</button>']),
    's.textContent = "Running"',
  ],
  [
    'what a hovered row shows',
    `<style>i, tr:hover b { display: none } tr:hover i { display: inline }</style>${table(
      ['Ann <b>2026-11-07</b><i>221 B</i>', '<button id=go>Flag</button>'],
      ['Ann <b>2026-11-08</b><i>300 B</i>', '<button>Flag</button>'],
    )}`,
    '',
  ],
])('no ref changes with %s', async (_, html, change) => {
  const page = await load(`${html}<script>go.onclick = () => { ${change} }</script>`);
  await page.act({ do: 'click', selector: '#go' });
  expect(refsOf(await page.observe())).toEqual(refsOf(page.report));
});

test('buttons that differ by their icons keep their refs when the text beside them changes', async () => {
  const icon = (name) => `<button><svg class=${name} width=16 height=16><path d="M0 0h16v16z"/></svg></button>`;
  const page = await load(`<div><p id=n>Empty</p>${icon('zoom-in')}${icon('zoom-out')}</div>
    <a href=# onclick="n.textContent = 'A new node'">Add</a>`);
  expect(await page.act({ do: 'click', target: 'Add' })).not.toContain('zoom');
});

test.each([
  ['numbered by position', ['1', 'Ann'], ['2', 'Bob'], ['1', 'Bob'], ['2', 'Ann']],
  ['labelled by position', ['Slot A', 'Ann'], ['Slot B', 'Bob'], ['Slot A', 'Cy'], ['Slot B', 'Di']],
  ['that keeps its sender', ['Ann', 'Order 1041'], ['Bob', 'Order 1042'], ['Ann', 'Order 1077'], ['Bob', 'Order 1042']],
])('a reused row %s loses its ref even in a report', async (_, first, second, ...next) => {
  const page = await load(table(...[first, second].map((row) => [...row, '<button data-of=it>Delete</button>'])));
  await page.evaluate(`${JSON.stringify(next)}.forEach((row, y) =>
    row.forEach((text, x) => { document.querySelector('table').rows[y].cells[x].firstChild.data = text }))`);
  await page.observe();
  expect(await meaningOf(page, refOf(page.report, 'button'))).toBe('STALE_REF');
});
