import { expect, test } from 'vitest';
import { bodyOf, reuseTab } from '../../support/pages.js';
import { sharePillion } from '../../support/shared.js';

const load = reuseTab(sharePillion({}));
const see = async (html) => bodyOf((await load(html)).report);

test.each([
  ['$19<sup>99</sup> H<sub>2</sub>O', '$19<sup>99</sup> H<sub>2</sub>O'],
  ['$19<span style="font-size:60%;position:relative;top:-6px">99</span>', '$19<sup>99</sup>'],
  ['<span style="text-decoration:line-through"> $64 <b>net</b> </span>$48', '~~$64 net~~ $48'],
  ['<del>old</del><ins>new <mark>word</mark></ins>', '~~old~~<ins>new <mark>word</mark></ins>'],
  ['Take <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math> tablet', 'Take 1/2 tablet'],
  ['a <span style="background:yellow">match</span>', 'a <mark>match</mark>'],
  ['a <span style="background:yellow;padding:4px">badge</span>', 'a badge'],
])('%s reads %s', async (html, text) => {
  expect(await see(`<p>${html}</p>`)).toEqual([JSON.stringify(text)]);
});

test('a line through a block strikes out each line in it', async () => {
  const lines = await see('<div style="text-decoration:line-through"><p>Milk</p><p><a href=/>Eggs</a></p></div>');
  expect(lines).toEqual(['"~~Milk~~"', 'link "~~Eggs~~"']);
});

test("a control's name has the marks that change its meaning, and no others", async () => {
  const lines = await see(`<a href=/>Kettle <s>$64</s> $19<sup>99</sup></a><button><mark>Ch</mark>ile</button>
    <sup><a href=#n>[1]</a></sup>`);
  expect(lines).toEqual(['link "Kettle ~~$64~~ $19<sup>99</sup>"', 'button "Chile"', 'link "[1]"']);
});

test('a query and a wait find text without its marks', async () => {
  const page = await load('<p>Pure H<sub>2</sub>O</p>');
  expect(await page.observe({ query: 'H2O' })).toContain('H<sub>2</sub>O');
  await page.act({ do: 'wait', text: 'Pure H2O', timeoutSeconds: 0 });
});
