import { describe, expect, test } from 'vitest';
import { reuseNotingTab } from '../../../../support/input.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({});
const open = reuseNotingTab(shared);

describe('HTML drag and drop', () => {
  const BOARD = `<button draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</button>
      <button>Wall</button><div style="height:2000px"></div>
    <button ondragover="return false" ondrop="note(event.dataTransfer.getData('text/plain')); return false">Bin</button>`;
  const dragTo = (page, name) => ({ do: 'drag', ref: page.ref('button', 'Card'), to: page.ref('button', name) });

  test('carries its data to a target far below', async () => {
    const page = await open(BOARD);
    await page.act(dragTo(page, 'Bin'));
    expect(await page.notes()).toEqual(['card']);
  });

  thorough('fails if the target takes no drop, and the next drag still works', async () => {
    const page = await open(BOARD);
    expect(await page.refusal(dragTo(page, 'Wall'))).toMatch(/^\[NO_EFFECT\].*takes a drop/);
    await page.act(dragTo(page, 'Bin'));
    expect(await page.notes()).toEqual(['card']);
  });
});

describe('dragging with the pointer', () => {
  test('moves in several steps, for a page that starts a drag only past a threshold', async () => {
    const page =
      await open(`<button id="tile">Tile</button><p style="height:150px"></p><button id="tray">Tray</button><script>
      let from, dragging, hovered;
      tile.onpointerdown = ({ y }) => { from = y };
      onpointermove = ({ x, y, buttons }) => {
        if (dragging) hovered = document.elementFromPoint(x, y);
        dragging ||= buttons === 1 && y - from > 8;
      };
      onpointerup = () => note(hovered?.id);
    </script>`);
    await page.act({ do: 'drag', ref: page.ref('button', 'Tile'), to: page.ref('button', 'Tray') });
    expect(await page.notes()).toEqual(['tray']);
  });

  thorough('moves a slider by a distance', async () => {
    const page = await open('<input type="range" style="width:216px" onchange="note(value)">');
    await page.act({ do: 'drag', selector: 'input', dx: 50 });
    expect(await page.notes()).toEqual(['75']);
  });

  thorough('holds still first, for an item that needs a long press', async () => {
    const page = await open(`<button onpointerdown="window.lift = setTimeout(() => className = 'lifted', 200)"
    onpointermove="clearTimeout(window.lift)" onpointerup="note(className)" style="width:200px">Card</button>`);
    await page.act({ do: 'drag', selector: 'button', dx: 50 });
    expect(await page.notes()).toEqual(['lifted']);
  });

  thorough('fails for an element that ignores the pointer', async () => {
    const page = await open('<button>Rock</button>');
    expect(await page.refusal({ do: 'drag', selector: 'button', dy: 50 })).toMatch(/^\[NO_EFFECT\].*cannot be dragged/);
  });
});

describe('a drag onto the next item of a sortable list', () => {
  /** Puts the held item before or after the one under the pointer, by which half the pointer is in. */
  const list = (display, listeners) => `<ul id="list" style="display:${display};user-select:none">
    ${[...'ABCD'].map((name) => `<li style="display:block;width:60px;height:20px"><button>${name}</button></li>`).join('')}</ul><script>
    var held;
    const place = ({ x, y }) => {
      const over = document.elementFromPoint(x, y).closest('li');
      if (!held || !over || over === held) return false;
      const { left, top } = over.getBoundingClientRect();
      over[(${display === 'flex'} ? x > left + 30 : y > top + 10) ? 'after' : 'before'](held);
      return false;
    };
    list.onpointerdown = ({ target }) => { held = target.closest('li') };
    ${listeners}</script>`;
  const ON_DROP =
    'for (const item of list.children) item.draggable = true; list.ondragover = () => false; list.ondrop = place';
  const AS_IT_MOVES = 'onpointermove = place; onpointerup = () => { held = null }';

  async function expectSwaps([, display, listeners]) {
    const page = await open(list(display, listeners));
    const drag = (name, onto) => ({ do: 'drag', ref: page.ref('button', name), to: page.ref('button', onto) });
    await page.act(drag('A', 'B'), drag('D', 'C'));
    expect(await page.evaluate('list.textContent.trim()')).toBe('BADC');
  }

  test.for([['a column that reorders as the pointer moves', 'block', AS_IT_MOVES]])(
    'takes its place in %s',
    expectSwaps,
  );

  thorough.for([
    ['a column with HTML drag and drop', 'block', ON_DROP],
    ['a row that reorders as the pointer moves', 'flex', AS_IT_MOVES],
    ['a row with HTML drag and drop', 'flex', ON_DROP],
  ])('takes its place in %s', expectSwaps);
});
