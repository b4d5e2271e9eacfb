import { describe, expect, test } from 'vitest';
import { click, fill, openNoting, press, reuseNotingTab } from '../../../../../support/input.js';
import { failure } from '../../../../../support/pillion.js';
import { sharePillion } from '../../../../../support/shared.js';
import { thorough } from '../../../../../support/thorough.js';

const shared = sharePillion({});
const open = reuseNotingTab(shared);

describe('input that reached the page', () => {
  test('is done if its target gives way to an editor as it gets the focus', async () => {
    const page = await open(`<input autofocus><p role="button" tabindex="0"
      onfocus="outerHTML = '<p contenteditable id=block>&nbsp;</p>'; block.focus(); note('added')">Add a block</p>`);
    await page.act({ do: 'click', ref: page.ref('button') });
    expect(await page.notes()).toEqual(['added']);
  });

  test('is done if the page hides it from all other listeners', async () => {
    const page = await open(`<button>Go</button><script>for (const type of ['pointerdown', 'keydown'])
      addEventListener(type, (event) => { note(type); event.stopImmediatePropagation() }, true)</script>`);
    await page.act(click(), press('x'));
    expect(await page.notes()).toEqual(['pointerdown', 'keydown']);
  });

  thorough('is done if it went to the open list of a <select>', async () => {
    const page = await open('<select onchange="note(value)"><option>a<option>b</select>');
    await page.act(click('select'), press('ArrowDown'), press('Enter'));
    expect(await page.notes(1)).toEqual(['b']);
  });

  thorough('is done if it went into a frame that fills its target', async () => {
    const page = await open(
      `<div style="display:inline-flex"><iframe style="border:0" srcdoc="<html onclick=top.note('frame') style=height:100%>"></iframe></div>`,
    );
    await page.act(click('div'));
    expect(await page.notes(1)).toEqual(['frame']);
  });

  test('is counted in the error of a step that fails after it', async () => {
    const page = await open('<input maxlength="2">');
    const { line, message } = await failure(page.act({ do: 'type', selector: 'input', text: 'abc\n' }));
    expect(message).toContain('step 1 (type) reached the page, and then failed');
    expect(line).toMatch(/^\[NO_EFFECT\].*holds "ab" \(the page got 3 of 4 keys\)/);
  });
});

describe('input that Chrome drops, as under a dialog of its own,', () => {
  async function expectNotDelivered([, step, more = '']) {
    const page = await openNoting(shared, `<button>Go</button><input><div contenteditable>old</div>${more}`);
    await page.script(`const session = await page.context().newCDPSession(page);
      await session.send('Input.setIgnoreInputEvents', { ignore: true });`);
    expect(await page.refusal(step)).toMatch(/^\[NO_EFFECT\] the \w+ did not reach the page/);
  }

  thorough.for([
    ['a click', click()],
    ['a click in a page with frames', click(), '<iframe></iframe>'],
    ['a key', press('Enter', 'button')],
    ['typing', { do: 'type', selector: 'input', text: 'a' }],
    ['a drag', { do: 'drag', selector: 'button', dx: 50 }],
    ["an editor's Select All", fill('div', 'new')],
  ])('fails: %s', expectNotDelivered);
});
