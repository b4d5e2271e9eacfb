import { expect, test } from 'vitest';
import { bodyOf, reuseTab } from '../../../support/pages.js';
import { sharePillion } from '../../../support/shared.js';

const load = reuseTab(sharePillion({}));
const STYLE = '<style>.i { display: inline-block; width: 16px; height: 16px } .g::before { content: "\\f0e0" }</style>';
const see = async (html) => bodyOf((await load(STYLE + html)).report);
const svg = (attributes = '', inner = '<path d="M0 0h16v16z"/>') =>
  `<svg width=16 height=16 ${attributes}>${inner}</svg>`;

test('an icon, a bar and a shape have their words', async () => {
  const lines = await see(`<span class="i g" title=Unread></span><span aria-label=Locked>${svg()}</span>
    <div title="70% full" style="height:8px"><div style="width:70%;height:8px;background:red"></div></div>
    ${svg('', '<rect width=9 height=9><title>March: 12</title></rect>')}<span title=Unseen></span>`);
  expect(lines).toEqual(['img "Unread"', 'img "Locked"', 'img "70% full"', 'img "March: 12"']);
});

test('an icon is seen if only its pseudo-element has a size', async () => {
  const lines = await see(`<style>.g::before { float: left; width: 15px } .off::before { opacity: 0 }</style>
    <p><span class=g title=Unread></span><span class="g off" title=Replied></span>Note</p>`);
  expect(lines).toEqual(['img "Unread"', '"Note"']);
});

test('a name is not doubled by a second label, or by hidden generated text', async () => {
  const lines = await see(`<style>a::before { content: "Issues"; display: block; height: 0; visibility: hidden }</style>
    <a href=/>Issues</a> 10 <label for=all>All</label><label for=all>All</label><input id=all type=checkbox>`);
  expect(lines).toEqual(['link "Issues"', '"10"', 'checkbox "All"']);
});

test("a heading's icons and buttons are not part of its name", async () => {
  const lines = await see('<h2><span class="i g" title=Locked></span> Totals <button>Copy</button></h2>');
  expect(lines).toEqual(['heading "Totals" level=2', ' img "Locked"', ' button "Copy"']);
});

test('an abbreviation, a number and a symbol have their titles', async () => {
  const lines = await see(`<p>The <abbr title="World Health Organization">WHO</abbr> says</p>
    <span title=Comments>${svg('class=bubble')} 3</span><button title=Close>×</button>`);
  expect(lines).toEqual([
    '"The WHO (World Health Organization) says"',
    '"3" tooltip="Comments"',
    'button "×" tooltip="Close"',
  ]);
});

test("an icon font's glyph is never a name", async () => {
  const lines = await see(
    '<a class="i g" href=# title=Next></a><button>&#xf0e0; Send</button><button class=trash>&#xf1f8;</button>',
  );
  expect(lines).toEqual(['link "Next"', 'button "Send"', 'button class="trash"']);
});

test('an icon with no words has the best hints there are', async () => {
  const lines = await see(`<button data-tooltip=Archive>${svg()}</button><button id=undo>${svg('class=arrow')}</button>
    <img class=i src="/icons/tick.png?v=2"><span class=i style="background:green"></span>${svg('class=cross fill=red')}`);
  expect(lines).toEqual([
    'button tooltip="Archive"',
    'button id="undo" icon="arrow"',
    'img icon="tick.png"',
    'img icon="i" color=green',
    'img icon="cross" color=red',
  ]);
});

test("decoration is left out, unless it may be an item's state", async () => {
  const icon = svg('class=tick aria-hidden=true');
  const lines = await see(
    `<button>${svg('class=disk')} Save</button><p>${icon} Hello</p><table><tr><td>Tea<td>${icon}</table>`,
  );
  expect(lines).toEqual(['button "Save"', '"Hello"', 'table', ' row', '  "Tea"', '  img icon="tick"']);
});

test('a picture that only some controls of a series have is shown, and one of its own on each is not', async () => {
  const option = (name, shown) => `<a href=/>${svg(`class=tick style="visibility:${shown}"`)}${name}</a>`;
  const lines = await see(`<p>${option('bug', 'visible')}${option('idea', 'hidden')}</p>
    <p><a href=/>${svg('class=house')}Home</a><a href=/>${svg('class=cog')}Settings</a></p>`);
  expect(lines).toEqual(['link "bug" icon="tick"', 'link "idea"', 'link "Home"', 'link "Settings"']);
});

test('a tooltip on words is shown only to a query', async () => {
  const page = await load(`<button title="Keeps a draft">Save</button>
    <p>Sent <span title="Monday noon">three days ago</span> by Ann</p><a href=/><b title="Second floor">Room</b></a>`);
  expect(bodyOf(page.report)).toEqual(['button "Save"', '"Sent three days ago by Ann"', 'link "Room"']);
  expect(await page.observe({ query: 'draft' })).toContain('button "Save" tooltip="Keeps a draft"');
  expect(await page.observe({ query: 'monday' })).toContain('by Ann" tooltip="Monday noon"');
  expect(await page.observe({ query: 'floor' })).toContain('link "Room" tooltip="Second floor"');
});

test('a name is not doubled by an icon or by text for screen readers', async () => {
  const lines = await see(`<a href=/><img class=i alt=Edit title=Edit> Edit</a><h2><img class=i alt=Tables> Tables</h2>
    <button><span style="position:absolute;left:-9999px">Copy</span>Copy</button><a href=/>Bora <b>Bora</b></a>
    <a href=/><img class=i alt=star><img class=i alt=star></a>`);
  expect(lines).toEqual([
    'link "Edit"',
    'heading "Tables" level=2',
    'button "Copy"',
    'link "Bora Bora"',
    'link "star star"',
  ]);
});
