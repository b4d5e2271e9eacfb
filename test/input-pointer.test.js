import { describe, expect, test } from 'vitest';
import { NOTING, openNoting } from './support/input.js';
import { refOf, refsOf } from './support/pages.js';
import { sharePillion } from './support/shared.js';

const shared = sharePillion({
  '/inner': `${NOTING}<div style="height:900px"></div><button onclick="note('inner')">Inner</button><input aria-label="Code" oninput="note(value)">`,
  '/small': `${NOTING}<button style="margin:20px 0 0 150px" onclick="note('small')">Small</button>`,
  '/never': () => {},
});
const open = (html) => openNoting(shared, html);
const click = (selector, more) => ({ do: 'click', selector, ...more });
const other = (path) => shared.site.url(path, 'localhost');

describe('clicking', () => {
  test('each gesture is trusted input, with its modifiers', async () => {
    const page = await open(`<button id="b">Go</button><script>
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

  test('finds a point that hits, whatever the shape of the target', async () => {
    const page = await open(`<body onclick="note(event.target.id)">
      <p style="width:300px;line-height:3"><span style="display:inline-block;width:255px"></span><a id="wrapped" href="#">two words</a></p>
      <div style="position:relative"><button id="half" style="width:200px">Half</button><div style="position:absolute;inset:0;width:160px"></div></div>
      <div id="row" style="width:300px;text-align:center"><button id="delete" style="width:200px">Delete</button></div>
      <a id="bare" href="#" style="display:contents"><b id="bold">Bare</b></a>
      <span id="wrapper"><button id="only">Only</button></span>`);
    await page.act(...['#wrapped', '#half', '#row', '#bare', '#wrapper'].map((selector) => click(selector)));
    expect(await page.notes()).toEqual(['wrapped', 'half', 'row', 'bold', 'only']);
  });

  test('scrolls through nested panes, smooth scrolling and sticky bars', async () => {
    const page = await open(`<style>* { scroll-behavior: smooth }</style>
      <header style="position:fixed;inset:0 0 35% 0;background:#ccc">Bar</header><div style="height:3000px"></div>
      <div style="height:150px;overflow:auto"><div style="height:900px"></div>
      <div style="width:200px;overflow:auto"><button style="margin-left:900px" onclick="note('deep')">Deep</button></div></div>
      <div style="height:3000px"></div>`);
    await page.act(click('button'));
    expect(await page.notes()).toEqual(['deep']);
  });

  test('reaches into scrolled and transformed frames of another site', async () => {
    const page =
      await open(`<iframe src="${other('/small')}" style="margin:90px;transform:rotate(140deg) scale(.7)"></iframe>
      <div style="height:2000px"></div><iframe src="${other('/inner')}"></iframe>`);
    await expect.poll(page.observe).toMatch(/Small.*Inner/s);
    const report = await page.observe();
    const [small, inner] = ['Small', 'Inner'].map((name) => ({ do: 'click', ref: refOf(report, 'button', name) }));
    await page.act(
      inner,
      small,
      inner,
      { do: 'fill', ref: refOf(report, 'textbox'), text: 'x' },
      { do: 'type', text: 'y' },
    );
    await expect.poll(page.notes).toEqual(['inner', 'small', 'inner', 'x', 'xy']);
  });

  test('takes a point of the screen, in a frame too', async () => {
    const page =
      await open(`<body style="margin:0"><canvas style="display:block" onclick="note(event.x, event.y)"></canvas>
      <iframe src="${other('/small')}" style="border:0"></iframe>`);
    await expect.poll(page.observe).toContain('Small');
    await page.act({ do: 'click', x: 40, y: 30 }, { do: 'click', x: 175, y: 188 });
    await expect.poll(page.notes).toEqual(['40 30', 'small']);
    expect(await page.refusal({ do: 'click', x: 5000, y: 1 })).toMatch(/^\[BAD_ARGUMENT\].*outside the viewport/);
  });

  test('waits for a target that slides in, and for a cover that fades', async () => {
    const page = await open(`<button id="show" onclick="
        late.animate({ translate: ['300px', '0px'] }, 300);
        veil.hidden = false;
        veil.animate({ opacity: [1, 0] }, 200).onfinish = () => veil.remove()">Show</button>
      <button id="late" onclick="note(getAnimations().length)">Late</button><div id="veil" hidden style="position:fixed;inset:0"></div>`);
    await page.act(click('#show'), click('#late'));
    expect(await page.notes()).toEqual(['0']);
  });

  test('clicks again when leaving a field moves the button from under the pointer', async () => {
    const page = await open(`<input onblur="hint.hidden = false"><p id="hint" hidden style="height:90px">Looks good</p>
      <div><button onclick="note('sent')">Send</button></div>`);
    await page.act({ do: 'fill', selector: 'input', text: 'a' }, click('button'));
    expect(await page.notes()).toEqual(['sent']);
  });

  test('a menu that opens on the press is pressed once', async () => {
    const page = await open(`<input autofocus><button onmousedown="note('down'); menu.hidden = false">Open</button>
      <div id="menu" hidden style="position:fixed;inset:0" onclick="note('menu')"></div>`);
    await page.act(click('button'));
    expect(await page.notes()).toEqual(['down']);
  });

  test('a frame that its own button removes is a success', async () => {
    const page = await open(`<iframe srcdoc="<button onclick='frameElement.remove()'>Close</button>"></iframe>`);
    await page.act({ do: 'click', ref: refOf(await page.observe(), 'button', 'Close') });
    expect(await page.evaluate('frames.length')).toBe(0);
  });

  test('works on what a frame gains later, or is given by the page around it', async () => {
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

  test('works in a frame that runs no scripts', async () => {
    const page = await open(`<iframe sandbox srcdoc="<input type=checkbox aria-label=Agree>"></iframe>`);
    await expect.poll(page.observe).toContain('Agree');
    expect(await page.act({ do: 'check', ref: refOf(await page.observe(), 'checkbox') })).toContain('"Agree" checked');
  });
});

describe('a click that must not land', () => {
  test('a cover is named, also over a frame', async () => {
    const page = await open(`<iframe src="${other('/small')}"></iframe>
      <div role="dialog" aria-label="Cookies" style="position:fixed;inset:0" onpointerdown="note('cover')">We use them</div>`);
    await expect.poll(page.observe).toContain('Small');
    const ref = refOf(await page.observe(), 'button', 'Small');
    expect(await page.refusal({ do: 'click', ref })).toMatch(/^\[COVERED\] .* covered by dialog "Cookies"/);
    expect(await page.notes()).toEqual([]);
  });

  test('a cover that the pointer itself calls up gets nothing', async () => {
    const page = await open(`<button onmouseenter="ad.hidden = false" onclick="note('button')">Go</button>
      <a id="ad" href="#" hidden style="position:fixed;inset:0" onmousedown="note('ad')" onclick="note('ad')">Offer</a>`);
    expect(await page.refusal(click('button'))).toMatch(/^\[COVERED\] button "Go" is covered by link "Offer"/);
    expect(await page.notes()).toEqual([]);
  });

  test('rows that are recycled as the pointer arrives do not get it for a neighbour', async () => {
    const page =
      await open(`<ul onclick="note(event.target.previousSibling.textContent)" onmouseover="onmouseover = null;
        this.querySelectorAll('span').forEach((name, n) => name.textContent = ['pears', 'apples'][n])">
      <li><span>apples</span><button>Remove</button></li><li><span>plums</span><button>Remove</button></li></ul>`);
    await page.act({ do: 'click', ref: refsOf(page.report, 'button')[0] });
    expect(await page.notes()).toEqual(['apples']);
  });

  test('what is disabled or not drawn is refused, and a chooser is not left open', async () => {
    const page = await open(
      `<fieldset disabled><button><b>Pay</b></button></fieldset><p hidden>Gone</p><input type="file">`,
    );
    expect(await page.refusal(click('b'))).toMatch(/^\[DISABLED\] button "Pay"/);
    expect(await page.refusal(click('p'))).toMatch(/^\[NOT_VISIBLE\]/);
    expect(await page.refusal(click('input'))).toMatch(/^\[NO_EFFECT\].*upload/);
  });
});

describe('check', () => {
  test('sets native, styled and ARIA boxes once', async () => {
    const page = await open(`<body onchange="note(event.target.id)">
      <label><input id="styled" type="checkbox" hidden>I accept <a href="/never">the very long terms of this service</a></label>
      <span style="position:relative"><input id="drawn" type="checkbox" aria-label="Drawn"><i style="position:absolute;inset:0"></i></span>
      <input id="mixed" type="checkbox" aria-label="Mixed"><script>mixed.indeterminate = true</script>
      <button role="switch" aria-checked="false" onclick="note('switch'); setTimeout(() => ariaChecked = 'true', 50)">Dark</button>`);
    const refs = [...refsOf(page.report, 'checkbox').slice(0, 2), page.ref('switch')];
    await page.act(...[...refs, ...refs].map((ref) => ({ do: 'check', ref })), { do: 'uncheck', selector: '#mixed' });
    expect(await page.notes()).toEqual(['styled', 'drawn', 'switch', 'mixed', 'mixed']);
  });

  test('says when it cannot', async () => {
    const page = await open(
      `<input id="stuck" type="checkbox" onclick="return false"><input id="one" type="radio" checked><button>Go</button>`,
    );
    expect(await page.refusal({ do: 'check', selector: '#stuck' })).toMatch(/^\[NO_EFFECT\].*still not checked/);
    expect(await page.refusal({ do: 'uncheck', selector: '#one' })).toMatch(/^\[NO_EFFECT\].*another button/);
    expect(await page.refusal({ do: 'check', selector: 'button' })).toMatch(/^\[NOT_EDITABLE\]/);
  });
});

describe('drag', () => {
  test('carries data to a place far below, and says when nothing takes it', async () => {
    const page =
      await open(`<button draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</button>
      <button>Wall</button><div style="height:2000px"></div>
      <button ondragover="return false" ondrop="note(event.dataTransfer.getData('text/plain')); return false">Bin</button>`);
    const drag = (name) => ({ do: 'drag', ref: page.ref('button', 'Card'), to: page.ref('button', name) });
    expect(await page.refusal(drag('Wall'))).toMatch(/^\[NO_EFFECT\].*takes a drop/);
    await page.act(drag('Bin'));
    expect(await page.notes()).toEqual(['card']);
  });

  test('moves a slider by a distance, and not a thing that ignores the pointer', async () => {
    const page = await open(`<input type="range" style="width:216px" onchange="note(value)"><button>Rock</button>`);
    await page.act({ do: 'drag', selector: 'input', dx: 50 });
    expect(await page.notes()).toEqual(['75']);
    expect(await page.refusal({ do: 'drag', selector: 'button', dy: 50 })).toMatch(/^\[NO_EFFECT\].*cannot be dragged/);
  });
});

describe('scroll', () => {
  test('moves the page, a pane, or a target into view, and says when it is at the end', async () => {
    const page = await open(`<div id="pane" style="height:100px;overflow:auto"><p style="height:500px">Long</p></div>
      <div style="height:3000px"></div><h2>End</h2>`);
    await page.act({ do: 'scroll', selector: 'p', dy: 70 }, { do: 'scroll', dy: 300 });
    expect(await page.evaluate('[pane.scrollTop, scrollY]')).toEqual([70, 300]);
    await page.act({ do: 'scroll', selector: 'h2' });
    expect(await page.refusal({ do: 'scroll', dy: 300 })).toMatch(/^\[NO_EFFECT\] the page is already at its bottom/);
  });

  test('finds the main pane of an app, and turns the wheel where the page scrolls by itself', async () => {
    const page =
      await open(`<body style="margin:0;overflow:hidden"><canvas style="position:fixed" onwheel="note(event.deltaY); return false"></canvas>
      <main style="height:100vh;overflow:auto"><p style="height:3000px">Long</p></main>`);
    await page.act({ do: 'scroll', selector: 'canvas', dy: 120 }, { do: 'scroll', dy: 200 });
    expect(await page.evaluate('[notes, document.querySelector("main").scrollTop]')).toEqual([['120'], 200]);
  });
});
