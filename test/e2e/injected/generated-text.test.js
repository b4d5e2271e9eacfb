import { expect, test } from 'vitest';
import { bodyOf, reuseTab } from '../../support/pages.js';
import { sharePillion } from '../../support/shared.js';

const shared = sharePillion({
  '/far.css': (_, response) =>
    response.writeHead(200, { 'content-type': 'text/css' }).end('p::after { content: " (sold out)" }'),
});
const load = reuseTab(shared);
const see = async (html) => bodyOf((await load(html)).report);

test("a diff's line numbers and signs are in their cells, and its code keeps its indentation", async () => {
  const lines = await see(`<style>[data-n]::before { content: attr(data-n) } code { white-space: pre-wrap }</style>
    <table><tr><td data-n=""><td data-n=4><td><span data-n=+></span><td><code>    <b>sum</b> +=  1</code></table>`);
  expect(lines).toEqual(['table', ' row', '  cell', '  "4"', '  "+"', '  "    sum +=  1"']);
});

test('generated text joins the text of its element, with quotes for each depth', async () => {
  const lines = await see(`<style>#a::before { content: "$" } #a::after { content: "net"; margin-left: 4px }</style>
    <p id=a>12</p><p><q>Say <q>no</q></q></p>`);
  expect(lines).toEqual(['"$12 net"', '"“Say ‘no’”"']);
});

test('counters have the values that Chrome draws', async () => {
  const lines = await see(`<style>
    section { counter-reset: part } p { counter-increment: part } p::before { content: counters(part, ".") " " }
    h2 { counter-reset: note 3 } b::after { counter-increment: note; content: " " counter(note, upper-roman) }</style>
    <section><p>A</p><p hidden>B</p><p>C</p><section><p>D</p></section><p>E</p></section>
    <h2>F</h2><div><b>G</b></div><div><b>H</b></div>`);
  expect(lines).toEqual(['"1 A"', '"2 C"', '"2.1 D"', '"3 E"', 'heading "F" level=2', '"G IV"', '"H V"']);
});

test('a list item has its number, but not its bullet', async () => {
  const lines = await see(`<ol start=3><li>Boil<li value=7>Stir</ol><ol type=a reversed><li>Two<li>One</ol>
    <ul><li>Salt</ul><ol><li><a href=/>Top</a></ol>`);
  expect(lines.join('|')).toBe('"3. Boil"|"7. Stir"|"b. Two"|"a. One"|"Salt"|list| listitem marker="1."|  link "Top"');
});

test.each([
  ['nested', '<style>@media screen { p { &::after { content: " (sold out)" } } }</style><p>Tea</p>'],
  ['of a variable', '<style>p { --x: " (sold out)" } ::after { content: var(--x) }</style><p>Tea</p>'],
  [
    "of a shadow root's host",
    '<p><template shadowrootmode=open><style>:host::after { content: " (sold out)" }</style>Tea</template></p>',
  ],
  [
    'inside a shadow root',
    '<div><template shadowrootmode=open><style>p::after { content: " (sold out)" }</style><p>Tea</p></template></div>',
  ],
])('a rule that is %s is found', async (_, html) => {
  expect(await see(html)).toEqual(['"Tea (sold out)"']);
});

test("a rule in another origin's style sheet is found", async () => {
  const html = `<link rel=stylesheet href="${shared.site.url('/far.css', 'other.test')}"><p>Tea</p>`;
  expect(await see(html)).toEqual(['"Tea (sold out)"']);
});

test('a rule that a script adds is in the next report', async () => {
  const page = await load('<style>p { color: navy }</style><p>Tea</p>');
  await page.evaluate(`document.styleSheets[0].insertRule('p::after { content: "!" }')`);
  expect(bodyOf(await page.observe())).toEqual(['"Tea!"']);
});

test('generated text that no person can see is left out', async () => {
  const tricks = [
    'position:absolute;left:-9999px',
    'position:absolute;right:9999px',
    'display:block;height:0;overflow:hidden',
    'display:block;transform:scale(0)',
    'display:block;text-indent:-9999px',
    'visibility:hidden',
    'color:#fff',
    'font-size:0',
  ];
  const rules = tricks.map((css, index) => `#p${index}::after { content: "secret"; ${css} }`).join('');
  const lines = await see(`<style>${rules} i::after { content: "secret" }</style>
    ${tricks.map((_, index) => `<p id=p${index}>Seen</p>`).join('')}
    <p><i style="position:absolute;width:1px;height:1px;overflow:hidden"></i></p>`);
  expect(lines).toEqual(tricks.map(() => '"Seen"'));
});
