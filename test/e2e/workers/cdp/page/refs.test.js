import { expect, test } from 'vitest';
import { openNoting } from '../../../../support/input.js';
import { openPage, refOf, refsOf } from '../../../../support/pages.js';
import { failure } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';

const shared = sharePillion({ '/other': '<button>Save</button>' });

test.for([
  ['document', undefined],
  ['tab', 'new'],
])('a ref is stale in another %s, which gets new refs', async ([, tab]) => {
  const page = await openPage(shared, '<button>Save</button>');
  const old = page.ref('button', 'Save');
  const report = await page.text('navigate', { url: shared.site.url('/other'), tab });
  expect(refOf(report, 'button', 'Save')).not.toBe(old);
  expect((await failure(page.act({ do: 'click', ref: old }))).code).toBe('STALE_REF');
});

test('one call can click the same ref several times, although its name changes', async () => {
  const counter = await openPage(
    shared,
    `<button onclick="this.textContent = 'Clicked ' + ++window.n">Click</button><script>n = 0</script>`,
  );
  const click = { do: 'click', ref: refOf(counter.report, 'button') };
  expect(await counter.act(click, click, click)).toContain(`~ ${click.ref} button "Clicked 3"`);
});

test('one call does not click a ref again once it stands for another row', async () => {
  const queue = await openPage(
    shared,
    `<li><span id=s>Ann</span><button onclick="s.textContent = 'Bob'; n++">Delete</button><script>n = 0</script>`,
  );
  const remove = { do: 'click', ref: refOf(queue.report, 'button') };
  expect((await failure(queue.act(remove, remove))).code).toBe('STALE_REF');
  expect(await queue.evaluate('n')).toBe(1);
});

test('a click by ref follows its row when the list is redrawn with a new row on top', async () => {
  const page = await openNoting(
    shared,
    `<ul id="list" onclick="note(event.target.name)"></ul><script>
      const draw = (...names) => { list.innerHTML = names.map((name) => \`<li>\${name} <button name="\${name}">Drop</button>\`).join('') };
      draw('Oak', 'Elm');
    </script>`,
  );
  await page.evaluate(`draw('Ash', 'Oak', 'Elm')`);
  await page.act({ do: 'click', ref: refsOf(page.report, 'button')[1] });
  expect(await page.notes()).toEqual(['Elm']);
});

test.for([
  ['renamed', 'b.textContent = "Erase"', /was renamed, and that element is now e\d+ button "Erase" in "Ann"/],
  [
    'reused',
    's.textContent = "Cy"',
    /was reused for something else, and that element is now e\d+ button "Drop" in "Cy"/,
  ],
  ['removed', 'b.remove()', /has been removed or hidden -- observe/],
  [
    'replaced',
    'history.pushState(0, "", "/b"); l.innerHTML += ""',
    /replaced -- if you mean e\d+ button "Drop" in "Ann"/,
  ],
])('the error for a %s element names the ref, the cause and any successor', async ([, change, explanation]) => {
  const page = await openPage(
    shared,
    '<ul id=l><li><p id=s>Ann</p><button id=b>Drop</button><li><p>Bob</p><button>Drop</button></ul>',
  );
  const ref = page.ref('button');
  await page.evaluate(`{ ${change}; null }`);
  const { line } = await failure(page.act({ do: 'click', ref }));
  expect(line).toContain(`[STALE_REF] ${ref} (button "Drop" in "Ann") `);
  expect(line).toMatch(explanation);
});
