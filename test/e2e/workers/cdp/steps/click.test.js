import { describe, expect, test } from 'vitest';
import { click, openNoting, reuseNotingTab } from '../../../../support/input.js';
import { bodyOf, refOf, refsOf } from '../../../../support/pages.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({});
const open = reuseNotingTab(shared);
/** For a page that reacts to hovering, which needs a tab that the pointer has not been in. */
const openFresh = (html) => openNoting(shared, html);

test('each pointer step sends trusted input, with its modifiers', async () => {
  const page = await openFresh(`<button id="b">Go</button><script>
      for (const type of ['mouseenter', 'click', 'dblclick', 'contextmenu', 'touchend'])
        b.addEventListener(type, (e) => { if (e.isTrusted) note(type + (e.shiftKey ? '!' : '')); if (e.button) e.preventDefault() });
    </script>`);
  const ref = page.ref('button', 'Go');
  await page.act(
    { do: 'hover', ref },
    { do: 'click', ref, modifiers: ['shift'] },
    ...['dblclick', 'rightclick', 'tap'].map((verb) => ({ do: verb, ref })),
  );
  expect((await page.notes()).join(' ')).toBe('mouseenter click! click click dblclick contextmenu touchend click');
});

describe('finding the point to click', () => {
  test('hits the target, whatever its shape', async () => {
    const page = await open(`<body onclick="note(event.target.id)">
      <p style="width:300px;line-height:3"><span style="display:inline-block;width:255px"></span><a id="wrapped" href="#">two words</a></p>
      <div style="position:relative"><button id="half" style="width:200px">Half</button><div style="position:absolute;inset:0;width:160px"></div></div>
      <div id="row" style="width:300px;text-align:center"><button id="delete" style="width:200px">Delete</button></div>
      <a id="bare" href="#" style="display:contents"><b id="bold">Bare</b></a>
      <span id="wrapper"><button id="only">Only</button></span>`);
    await page.act(...['#wrapped', '#half', '#row', '#bare', '#wrapper'].map((selector) => click(selector)));
    expect(await page.notes()).toEqual(['wrapped', 'half', 'row', 'bold', 'only']);
  });

  test('scrolls nested panes, despite smooth scrolling and a fixed header', async () => {
    const page = await open(`<style>* { scroll-behavior: smooth }</style>
      <header style="position:fixed;inset:0 0 35% 0;background:#ccc">Bar</header><div style="height:3000px"></div>
      <div style="height:150px;overflow:auto"><div style="height:900px"></div>
      <div style="width:200px;overflow:auto"><button style="margin-left:900px" onclick="note('deep')">Deep</button></div></div>
      <div style="height:3000px"></div>`);
    await page.act(click('button'));
    expect(await page.notes()).toEqual(['deep']);
  });

  test('gives a ref to each item of a container that delegates clicks, and avoids a control inside a card', async () => {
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

  test('reaches the controls of a closed shadow root', async () => {
    const page = await open(`<div id="host"></div><script>
      const root = host.attachShadow({ mode: 'closed' });
      root.innerHTML = '<input aria-label="Word"><button>Send</button>';
      root.lastChild.onclick = () => note(root.firstChild.value);
    </script>`);
    await page.act(
      { do: 'fill', ref: page.ref('textbox', 'Word'), text: 'inside' },
      { do: 'click', ref: page.ref('button') },
    );
    expect(await page.notes()).toEqual(['inside']);
  });

  test("reaches an image map's links", async () => {
    const page =
      await open(`<p style="height:2000px"></p><img usemap="#m" width="200" height="100" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
    <map name="m" onclick="note(event.target.alt)"><area alt="West" coords="0,0,50,50" href="#"><area alt="East" shape="circle" coords="170,70,9" href="#"></map>`);
    await page.act(...['West', 'East'].map((name) => ({ do: 'click', ref: page.ref('link', name) })));
    expect(await page.notes()).toEqual(['West', 'East']);
  });

  test("reaches a diagram's shape through its label, which takes no pointer input", async () => {
    const page = await open(`<svg><g><rect width="99" height="30" fill="pink" onclick="note('shape')"/>
      <g style="pointer-events:none"><text x="9" y="20">Add up</text></g></g></svg>`);
    await page.act(click('text'));
    expect(await page.notes()).toEqual(['shape']);
  });

  test('refuses a point outside the viewport', async () => {
    const page = await open('');
    expect(await page.refusal({ do: 'click', x: 5000, y: 1 })).toMatch(/^\[BAD_ARGUMENT\].*outside the viewport/);
  });
});

describe('a page that moves', () => {
  thorough('a target that slides in and a cover that fades out are waited for', async () => {
    const page = await open(`<button id="show" onclick="
        late.animate({ translate: ['300px', '0px'] }, 300);
        veil.hidden = false;
        veil.animate({ opacity: [1, 0] }, 200).onfinish = () => veil.remove()">Show</button>
      <button id="late" onclick="note(getAnimations().length)">Late</button><div id="veil" hidden style="position:fixed;inset:0"></div>`);
    await page.act(click('#show'), click('#late'));
    expect(await page.notes()).toEqual(['0']);
  });

  test('the click is repeated if leaving a field moves the button from under the pointer', async () => {
    const page = await open(`<input onblur="hint.hidden = false"><p id="hint" hidden style="height:90px">Looks good</p>
      <div><button onclick="note('sent')">Send</button></div>`);
    await page.act({ do: 'fill', selector: 'input', text: 'a' }, click('button'));
    expect(await page.notes()).toEqual(['sent']);
  });

  thorough('a button whose menu opens on mousedown is pressed only once', async () => {
    const page = await open(`<input autofocus><button onmousedown="note('down'); menu.hidden = false">Open</button>
      <div id="menu" hidden style="position:fixed;inset:0" onclick="note('menu')"></div>`);
    await page.act(click('button'));
    expect(await page.notes()).toEqual(['down']);
  });

  test('the click follows its row if rows are recycled as the pointer arrives', async () => {
    const page =
      await openFresh(`<ul onclick="note(event.target.previousSibling.textContent)" onmouseover="onmouseover = null;
        this.querySelectorAll('span').forEach((name, n) => name.textContent = ['pears', 'apples'][n])">
      <li><span>apples</span><button>Remove</button></li><li><span>plums</span><button>Remove</button></li></ul>`);
    await page.act({ do: 'click', ref: refsOf(page.report, 'button')[0] });
    expect(await page.notes()).toEqual(['apples']);
  });

  test('a hover follows a target that moves as the previous menu closes, in a form with a field named nodeType', async () => {
    const page = await openFresh(`<style>div:not(:hover) p { display: none }</style><form><input name=nodeType>
    <div><b>Tools</b><p style="height:200px">Spades</p></div><div><i>Seeds</i><p>Beans</p></div></form>`);
    expect(await page.act({ do: 'hover', selector: 'b' })).toContain('+ "Spades"');
    expect(await page.act({ do: 'hover', selector: 'i' })).toContain('+ "Beans"');
  });

  test('an item of a menu that shows only on hover can be clicked', async () => {
    const page = await openFresh(`<style>li:not(:hover) a { display: none }</style>
      <li><button>More</button><a href="#" onclick="note('item')">Archive</a></li>`);
    const shown = await page.act({ do: 'hover', ref: page.ref('button') });
    await page.act({ do: 'click', ref: refOf(shown, 'link', 'Archive') });
    expect(await page.notes()).toEqual(['item']);
  });
});

describe('a click is refused', () => {
  test('while its target is covered, does not land on the cover, and works once the cover has gone', async () => {
    const page = await open(`<button onclick="note('target')">Go</button>
      <a href="#" style="position:fixed;inset:0" onclick="note('cover'); this.remove()">Offer</a>`);
    const go = { do: 'click', ref: page.ref('button') };
    expect(await page.refusal(go)).toMatch(/^\[COVERED\] button "Go" is covered by link "Offer"/);
    expect(await page.notes()).toEqual([]);
    await page.act(click('a'), go);
    expect(await page.notes()).toEqual(['cover', 'target']);
  });

  thorough('if a cover appears as the pointer arrives, and the cover gets no input', async () => {
    const page = await openFresh(`<button onmouseenter="ad.hidden = false" onclick="note('button')">Go</button>
      <a id="ad" href="#" hidden style="position:fixed;inset:0" onmousedown="note('ad')" onclick="note('ad')">Offer</a>`);
    expect(await page.refusal(click('button'))).toMatch(/^\[COVERED\] button "Go" is covered by link "Offer"/);
    expect(await page.notes()).toEqual([]);
  });

  thorough.for([
    [
      'is disabled',
      '<fieldset disabled><button><b id="target">Pay</b></button></fieldset>',
      /^\[DISABLED\] button "Pay"/,
    ],
    ['is not drawn', '<p id="target" hidden>Gone</p>', /^\[NOT_VISIBLE\]/],
    ['would open a file chooser', '<input id="target" type="file">', /^\[NO_EFFECT\].*upload/],
  ])('if its target %s', async ([, html, pattern]) => {
    expect(await (await open(html)).refusal(click('#target'))).toMatch(pattern);
  });
});
