import { describe, expect, test } from 'vitest';
import { reuseNotingTab, select } from '../../../../support/input.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({});
const open = reuseNotingTab(shared);

describe('a <select>', () => {
  const LISTS = `<body onchange="note([...event.target.selectedOptions].map((o) => o.label), event.isTrusted)">
      <select id="one"><option value="2">1<option value="x">2<option disabled>3<option value="y">4</select>
    <select id="many" multiple><option selected>a<option>b<option>c</select>`;

  test('is set by label, or by value if no label matches', async () => {
    const page = await open(LISTS);
    await page.act(
      select('#one', '2'),
      select('#one', 'y'),
      select('#one', '4'),
      select('#one', '1'),
      select('#many', 'b', 'c'),
    );
    expect(await page.notes()).toEqual(['2 true', '4 true', '1 true', 'b,c false']);
  });

  test('takes a plain apostrophe for a typographic one', async () => {
    const page = await open('<select onchange="note(value)"><option>Chad<option>C&ocirc;te d&rsquo;Ivoire</select>');
    await page.act(select('select', "Côte d'Ivoire"));
    expect(await page.notes()).toEqual(['Côte d’Ivoire']);
  });

  /** A form that is drawn anew from `size`, at the latest just after its list has got the focus. */
  const redrawn = (onchange) => `<form id="form" onchange="${onchange}"></form><script>
    var size = 'S';
    const draw = () => form.innerHTML = '<select name="size">' + ['S', 'M', 'L'].map((each) => '<option' + (each === size ? ' selected>' : '>') + each).join('');
    form.addEventListener('focusin', () => queueMicrotask(draw));
    form.addEventListener('change', () => queueMicrotask(draw));
    draw()</script>`;

  test('is set although the page replaces it during the step', async () => {
    const page = await open(redrawn('window.size = event.target.value'));
    await page.act(select('select', 'L'));
    expect(await page.evaluate('window.size')).toBe('L');
  });

  thorough('fails if what replaces it has the old choice', async () => {
    const page = await open(redrawn(''));
    expect(await page.refusal(select('select', 'L'))).toMatch(/^\[NO_EFFECT\].*\["S"\] after the choice/);
  });

  thorough.for([
    ['an option that it lacks, and lists those that it has', ['9'], /^\[NOT_FOUND\].*\["1","2","4"\]/],
    ['a disabled option, and lists the others', ['3'], /^\[DISABLED\].*\["1","2","4"\]/],
    ['two options if it takes one', ['1', '2'], /^\[BAD_ARGUMENT\]/],
  ])('refuses %s', async ([, values, pattern]) => {
    expect(await (await open(LISTS)).refusal(select('#one', ...values))).toMatch(pattern);
  });

  thorough('is not changed inside an inert element', async () => {
    const page = await open(`<p inert oninput="note('input')"><select><option>a<option>b</select>`);
    expect(await page.refusal(select('select', 'b'))).toMatch(/^\[DISABLED\]/);
    expect(await page.notes()).toEqual([]);
  });
});

describe('a custom list', () => {
  const POPUP = `<div id="list" role="listbox" style="max-height:100px;overflow:auto"></div><script>
    const show = (names) => { list.innerHTML = names.map((name) => '<div role="option">' + name + '</div>').join(''); box.ariaExpanded = names.length > 0 };
    list.onclick = ({ target }) => { note(box.value = box.textContent = target.textContent); show([]) };
    onkeydown = ({ key }) => key === 'Escape' && show([]);
  </script>`;

  test('is opened for the option, and closed again if the option is not there', async () => {
    const page = await open(`<div role="listbox"><div role="option" onclick="note('wrong')">Peru</div></div>
      <button id="box" role="combobox" aria-expanded="false" onclick="show(['Chile', 'Peru'])">Pick</button>${POPUP}`);
    await page.act(select('#box', 'Peru'));
    expect(await page.refusal(select('#box', 'Mars'))).toMatch(/^\[NOT_FOUND\].*\["Chile","Peru"\]/);
    expect(await page.evaluate('[notes, box.ariaExpanded]')).toEqual([['Peru'], 'false']);
  });

  thorough('is typed into if its options come only after typing', async () => {
    const page = await open(
      `<input id="box" role="combobox" aria-controls="list" oninput="setTimeout(show, 100, [value + ' Norte', value])">${POPUP}`,
    );
    await page.act(select('#box', 'Lima'));
    expect(await page.notes()).toEqual(['Lima']);
  });

  thorough('is scrolled if it draws only the visible options', async () => {
    const page =
      await open(`<div id="long" role="listbox" style="height:100px;overflow:auto;position:relative" onscroll="draw()"
        onclick="note(event.target.textContent); event.target.ariaSelected = true"></div>
      <script>
        const row = (n) => '<div role="option" style="position:absolute;height:20px;top:' + n * 20 + 'px">Row ' + n + '</div>';
        const draw = () => long.innerHTML = '<div style="height:900px"></div>' + [0, 1, 2, 3, 4].map((n) => row(n + Math.floor(long.scrollTop / 20))).join('');
        draw();
      </script>`);
    await page.act(select('#long', 'Row 32'));
    expect(await page.notes()).toEqual(['Row 32']);
  });

  test('has its choices replaced if it takes several', async () => {
    const page =
      await open(`<div id="many" role="listbox" aria-multiselectable="true" onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'">
      <p role="option" aria-selected="true">a<p role="option" aria-selected="true">b<p role="option">c</div>`);
    await page.act(select('#many', 'b', 'c'));
    expect(await page.evaluate('[...many.children].map((x) => x.ariaSelected)')).toEqual(['false', 'true', 'true']);
  });

  thorough.for([
    [
      'hides the ticks of the others',
      'a:not(.on) svg { visibility: hidden }',
      '<svg class="icon-check" width="9" height="9"></svg>',
    ],
    ['draws a tick only for a chosen option', String.raw`.on::before { content: '\2713' }`, ''],
  ])('has its choices replaced, and is closed so that they apply, if it %s', async ([, style, tick]) => {
    const row = (name, on) =>
      `<a style="display:block" class="${on ? 'on' : ''}" onclick="classList.toggle('on')">${tick}<span>${name}</span></a>`;
    const page =
      await open(`<style>${style}</style><div id="box" role="combobox" aria-controls="menu" aria-expanded="false"><b onclick="
      menu.hidden = !menu.hidden; box.ariaExpanded = !menu.hidden;
      if (menu.hidden) note([...menu.querySelectorAll('.on')].map((each) => each.textContent))" style="display:block">Labels</b>
      <div id="menu" hidden style="position:absolute">${row('bug', true)}${row('docs', true)}${row('help')}</div></div>`);
    await page.act(select('#box', 'docs', 'help'));
    expect(await page.notes()).toEqual(['docs,help']);
  });

  test('needs no ARIA roles', async () => {
    const page = await open(`<p onclick="note('wrong')">Green</p><div id="face" onclick="list.hidden = false">Pick</div>
    <ul id="list" hidden onclick="note(face.textContent = event.target.textContent); hidden = true"><li>Red<li>Green</ul>`);
    await page.act({ do: 'select', selector: '#face', values: ['Green'] });
    expect(await page.notes()).toEqual(['Green']);
  });
});
