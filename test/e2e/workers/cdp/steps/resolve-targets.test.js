import { describe, expect, test } from 'vitest';
import { openNoting, reuseNotingTab } from '../../../../support/input.js';
import { codeOf, failure } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({
  '/second': '<label>Name <input></label><a href="/third">Next</a>',
  '/third': '<h1>Third</h1>',
});
const load = reuseNotingTab(shared);
const click = (target, times) => ({ do: 'click', target, times });
const ORDERS = `<table>${[17, 170].map((n) => `<tr><td>Order ${n}<td><button onclick="note(${n})">Edit</button>`).join('')}</table>`;

describe('target', () => {
  test('names a control by the words of its row', async () => {
    const page = await load(ORDERS);
    await page.act(click('button "Edit" in "Order 17"'));
    expect(await page.notes()).toEqual(['17']);
  });

  test('with several matches lists them, with refs that work', async () => {
    const page = await load(ORDERS);
    const line = await page.refusal(click('Edit'));
    expect(line).toMatch(/^\[AMBIGUOUS\] 2 elements match "Edit": e\d+ button "Edit" in "Order 17", e/);
    await page.act({ do: 'click', ref: /(e\d+) button "Edit" in "Order 170"/.exec(line)[1] });
    expect(await page.notes()).toEqual(['170']);
  });

  thorough('with no match gives the nearest', async () => {
    const page = await load('<button>Save draft</button>');
    expect(await page.refusal(click('Save drafts'))).toMatch(/^\[NOT_FOUND\].*nearest: e\d+ button "Save draft"/);
  });

  test('that is a part of a name says what it matched', async () => {
    const page = await load('<button>Save draft</button>');
    expect(await page.act(click('Save'))).toMatch(/^matched e\d+ button "Save draft"/m);
  });

  test('waits for an element in a closed shadow root of a frame', async () => {
    const inner = `<div id=h></div><script>setTimeout(() => { h.attachShadow({ mode: 'closed' }).innerHTML = '<input aria-label=Code>' }, 700)</script>`;
    const page = await load(`<iframe srcdoc="${inner}"></iframe>`);
    expect(await page.act({ do: 'fill', target: 'Code', text: '42' })).toContain('textbox "Code" value="42"');
  });

  test.for([
    ['modal', '<dialog id=d>', '</dialog>', 'd.showModal()'],
    [
      'undeclared',
      '<div id=d hidden style="position:fixed;inset:0"><div role=dialog>',
      '</div></div>',
      'd.hidden = false',
    ],
  ])('means the control in an open %s dialog, not the one that it covers', async ([, start, end, open]) => {
    const page = await load(
      `<button onclick="${open}">Delete</button>${start}Sure? <button onclick="note('yes')">Delete</button>${end}`,
    );
    await page.act(click('Delete'), click('Delete'));
    expect(await page.notes()).toEqual(['yes']);
  });

  test('carries one call across pages', async () => {
    const page = await load('<a href="/second">Start</a>');
    const report = await page.act(click('Start'), { do: 'fill', target: 'Name', text: 'Ann' }, click('Next'));
    expect(report).toContain('heading "Third"');
  });

  test("does not carry an old page's ref into the next", async () => {
    const page = await load('<a href="/second">Start</a>');
    const steps = [click('Start'), { do: 'hover', target: 'Next' }, { do: 'click', ref: page.ref('link') }];
    expect(await page.act(...steps)).toContain('ran 2 of 3 steps -- a new page loaded');
  });

  test("can be a drag's destination", async () => {
    const page = await load(
      `<p draggable=true>Card</p><p ondragover="event.preventDefault()" ondrop="note('dropped')">Done</p>`,
    );
    await page.act({ do: 'drag', target: 'Card', to: '"Done"' });
    expect(await page.notes()).toEqual(['dropped']);
  });

  thorough('is held to the guards', async () => {
    const lane = await shared.lane({}, await shared.pillion.connect({ args: ['--deny', 'credentials'] }));
    shared.site.pages['/password'] = '<h1>Account</h1><label>Key <input type=password></label>';
    await lane.open(shared.site.url('/password'));
    expect(await codeOf(lane.text('act', { steps: [{ do: 'fill', target: 'Key', text: 'x' }] }))).toBe('REFUSED');
  });
});

describe('times', () => {
  test('repeats a click on a button that counts', async () => {
    const page = await load(`<button onclick="this.textContent = 'Count ' + ++this.value" value=0>Count 0</button>`);
    expect(await page.act(click('button "Count 0"', 3))).toContain('button "Count 3"');
  });

  test('that is cut short says how far it got', async () => {
    const page = await load(
      `<button onclick="note(this.textContent); if (notes.length > 1) this.disabled = true">Next</button>`,
    );
    const { message } = await failure(page.act(click('Next', 5)));
    expect(message).toContain('ran 0 of 1 step -- step 1 (click) failed after 2 of 5 times');
  });

  test('sends a repeated key to wherever the focus has moved', async () => {
    const page = await load('<input aria-label=A><input id=b><input id=c>');
    await page.act({ do: 'press', target: 'A', text: 'Tab', times: 2 });
    expect(await page.evaluate('document.activeElement.id')).toBe('c');
  });
});

describe('screenshot', () => {
  const call = (page, steps) =>
    shared.agent.client.callTool({ name: 'act', arguments: { lane: page.id, steps, screenshot: true } });

  test('adds a picture to the report', async () => {
    const { content } = await call(await load('<button>Go</button>'), [click('Go')]);
    expect(content).toMatchObject([{ text: expect.stringMatching(/^image \d+x\d+$/m) }, { mimeType: 'image/jpeg' }]);
  });

  test('says that there is none while a dialog is open', async () => {
    const { content, isError } = await call(await openNoting(shared, '<button onclick="alert(1)">Go</button>'), [
      click('Go'),
    ]);
    expect({ content, isError }).toMatchObject({
      content: [{ text: expect.stringContaining('image none') }],
      isError: undefined,
    });
  });
});
