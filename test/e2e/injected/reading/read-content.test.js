import { describe, expect, test } from 'vitest';
import { openPage, reuseTab } from '../../../support/pages.js';
import { sharePillion } from '../../../support/shared.js';

const shared = sharePillion({
  '/inner': '<section aria-label="Inner"><p class="x">Framed <a href="there">link</a></p></section>',
  '/unseen': '<p class="x">Unseen frame</p>',
});
const load = reuseTab(shared);

test('recognises each kind of structure in a document', async () => {
  const page = await load(`<nav><a href="/a (1)">Home</a></nav><h1>Title <small>two</small></h1>
    <p>Some <b>bold </b>and <i>slanted</i>, <code>a\`b</code>, 10<sup>3</sup>,<br>snake_case, 2 * 3, *stars* and [x](y).</p>
    <p># no heading</p><p>1. no list</p>
    <ol start="9"><li>Nine<ul><li>Inner</li></ul></li><li><p>Ten</p><p>More</p></li></ol>
    <blockquote><p>One</p><p>Two</p></blockquote><hr>
    <pre class="language-js"><span>if (a)</span>\n  <b>b</b>("\`\`\`");</pre>
    <a href="card"><img src="p.png" alt="Pic" width="9" height="9"><h2>Card</h2><p>About</p></a>
    <div style="display:flex"><span>Price</span><span style="text-decoration:line-through">$9</span><span>$5</span></div>
    <p><button>Yes</button><button>No</button><a href="javascript:go()">Go</a></p>`);
  const url = shared.site.url;
  expect(await page.read()).toBe(
    [
      `[Home](${url('/a%20%281%29')})`,
      '# Title two',
      'Some **bold** and *slanted*, `` a`b ``, 10<sup>3</sup>,\nsnake_case, 2 * 3, \\*stars\\* and [x\\](y).',
      '\\# no heading',
      '1\\. no list',
      '9. Nine\n   - Inner\n10. Ten\n\n    More',
      '> One\n>\n> Two',
      '---',
      '````js\nif (a)\n  b("```");\n````',
      `![Pic](${url('/p.png')})`,
      `## [Card](${url('/card')})`,
      'About',
      'Price ~~$9~~ $5',
      'Yes No Go',
    ].join('\n\n'),
  );
  expect(await page.read({ format: 'text' })).toMatch(/^Home\n\nTitle two\n\nSome bold and slanted, a`b, 10\^3,\n/);
});

test.for([
  [
    'spans and two header rows',
    `<table><caption>Sales</caption><thead><tr><th rowspan=2>Area<th colspan=2>Year<tr><th>A<th>B</thead>
    <tr><td rowspan=2>North<td>1<td>2<tr><td><td>a|b<br>c<tr><td colspan=99>Total</table>`,
    'Sales\n\n| Area | Year / A | Year / B |\n| --- | --- | --- |\n| North | 1 | 2 |\n| North |  | a\\|b<br>c |\n| Total |  |  |',
  ],
  ['no header', '<table><tr><td>a<td hidden>x<td>b</table>', '|  |  |\n| --- | --- |\n| a | b |'],
  [
    'roles, drawn out of order',
    `<div role=grid><div><div role=row aria-rowindex=3><p role=gridcell>late</div>
    <div role=row aria-rowindex=1><p role=columnheader>When</div><div role=row aria-rowindex=2><p role=gridcell>early</div></div></div>`,
    '| When |\n| --- |\n| early |\n| late |',
  ],
])('recognises a table with %s', async ([, html, markdown]) => {
  expect(await (await load(html)).read()).toBe(markdown);
});

test.for([
  [
    'generated text and counters',
    `<style>h2 { counter-increment: n } h2::before { content: counter(n, upper-roman) ". " } p::after { content: " kg" }</style>
    <h2>One</h2><h2>Two</h2><p>5</p><ol type="a"><li>First<li>Second</ol>`,
    '## I. One\n\n## II. Two\n\n5 kg\n\na. First\nb. Second',
  ],
  [
    "a diff's numbers, signs and indentation",
    `<style>[data-n]::before { content: attr(data-n) } code, .line { white-space: pre-wrap; font-family: monospace }</style>
    <table><tr><td data-n="4"><td><span data-n="-"></span><td><code>    a = <b>b</b> * c_</code>
    <tr><td data-n="5"><td><span data-n="+"></span><td class="line">\t<span> </span>d  = 1</td></table>`,
    '|  |  |  |\n| --- | --- | --- |\n| 4 | - | `    a = b * c_` |\n| 5 | + | `\t d  = 1` |',
  ],
  [
    'the indentation of plain text that has links',
    '<div style="white-space:pre;font-family:monospace">See\n    <a href="http://a.test/">this</a></div>',
    'See\n    [this](http://a.test/)',
  ],
  [
    'the words of icons, once',
    `<style>i { display: inline-block; width: 16px; height: 16px; background: green }</style>
    <p><i title="Unread"></i>Note <svg width="9" height="9"><title>Flagged</title></svg> <span title="Late">●</span></p>
    <p><a href="http://a.test/"><img src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>" alt="Edit" width="16" height="16"> Edit</a>
    <a href="http://b.test/"><i title="Delete"></i></a> <button><i title="Save"></i> Save</button></p>
    <p><abbr title="value added tax">VAT</abbr> <b title="A tooltip">words</b> <i title="Unseen" style="opacity:0"></i></p>`,
    '[icon: Unread] Note [icon: Flagged] ● (Late)\n\n[Edit](http://a.test/) [Delete](http://b.test/) Save\n\nVAT (value added tax) **words**',
  ],
  [
    'a hint for an icon that is alone in a cell',
    `<style>.ok { display: inline-block; width: 16px; height: 16px; background: green }</style>
    <table><tr><td><span class="ok"></span><td><span class="ok"></span> Paid</table>`,
    '|  |  |\n| --- | --- |\n| [icon: ok color=green] | Paid |',
  ],
  [
    'marks, also on links, items and rows',
    `<style>.gone { text-decoration: line-through }</style>
    <p>$19<sup>99</sup> H<sub>2</sub>O <ins>new</ins> <a class="gone" href="http://a.test/">old</a></p>
    <ul><li class="gone">Done</ul><table><tr class="gone"><td>a<td>b</table><pre>x <del>1</del></pre>`,
    '$19<sup>99</sup> H<sub>2</sub>O <ins>new</ins> [~~old~~](http://a.test/)\n\n- ~~Done~~\n\n|  |  |\n| --- | --- |\n| ~~a~~ | ~~b~~ |\n\n```\nx ~~1~~\n```',
  ],
])('keeps %s', async ([, html, markdown]) => {
  expect(await (await load(`<meta charset="utf-8">${html}`)).read()).toBe(markdown);
});

test('plain text keeps the marks that change what it means', async () => {
  const page = await load('<p><s>$64</s> <b>$19</b><sup>99</sup> 101<sub>2</sub></p>');
  expect(await page.read({ format: 'text' })).toBe('~~$64~~ $19^99 101_2');
});

test('recognises the terms and descriptions of a description list', async () => {
  const page = await load(
    '<dl><dt>Cache<dd><p>Holds pages.<dl><dt>Warm<dd>Filled at start.</dl><dd>Can be shared.</dl>',
  );
  expect(await page.read({ query: 'filled' })).toBe('Cache\n\nWarm\n\nFilled at start.');
  expect(await page.read({ query: 'shared' })).toBe('Cache\n\nCan be shared.');
});

test('gives the values of fields, and leaves a password out of every format', async () => {
  const page = await openPage(
    shared,
    `<p>Name <input id="n"> <input type="checkbox" checked> <select><option>A<option selected>B</select></p>
    <input type="password" value="s3cret" data-copy="s3cret"><input id="shown" type="password" value="s3cret">
    <template><input type="password" value="s3cret"></template><iframe srcdoc="<input type=password value=s3cret>"></iframe>`,
  );
  await page.evaluate('n.value = "Ann"; shown.type = "text"');
  expect(await page.read()).toContain('Name [Ann] [x] [B]\n\n[password: filled] [password: filled]');
  for (const format of ['markdown', 'text', 'html']) expect(await page.read({ format })).not.toContain('s3cret');
  expect(await page.read({ format: 'html', selector: '#shown' })).toBe('<input id="shown" type="text">');
});

describe('frames and shadow roots', () => {
  const open = () =>
    load(
      `<p class="x">First <span class="x">nested</span></p><iframe src="${shared.site.url('/inner', 'localhost')}"></iframe>
    <iframe src="/unseen" style="opacity:0"></iframe><div id="host"><b>slotted</b></div><p class="x">Last</p><p id="h" hidden>x</p>
    <script>host.attachShadow({ mode: 'closed' }).innerHTML = '<p class="x">Closed <slot></slot></p>'</script>`,
    );
  const framed = () => `Framed [link](${shared.site.url('/there', 'localhost')})`;
  const all = () => `First nested\n\n${framed()}\n\nClosed **slotted**\n\nLast`;

  test('are read in their places', async () => {
    expect(await (await open()).read()).toBe(all());
  });

  test('are searched by a selector', async () => {
    expect(await (await open()).read({ selector: '.x' })).toBe(all());
  });

  test('are reached by a ref', async () => {
    const page = await open();
    expect(await page.read({ ref: page.ref('region', 'Inner') })).toBe(framed());
  });

  test('are part of the HTML', async () => {
    const html = await (await open()).read({ format: 'html' });
    expect(html).toMatch(/<iframe[^>]*>\s*<html>.*Framed.*shadowrootmode="closed"/s);
  });
});
