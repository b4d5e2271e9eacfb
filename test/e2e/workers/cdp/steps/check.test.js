import { describe, expect, test } from 'vitest';
import { reuseNotingTab } from '../../../../support/input.js';
import { bodyOf, refOf, refsOf } from '../../../../support/pages.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({ '/never': () => {} });
const open = reuseNotingTab(shared);

test('sets native, styled and ARIA checkboxes, and leaves alone those that are already set', async () => {
  const page = await open(`<body onchange="note(event.target.id)">
      <label><input id="styled" type="checkbox" hidden>I accept <a href="/never">the very long terms of this service</a></label>
      <span style="position:relative"><input id="drawn" type="checkbox" aria-label="Drawn"><i style="position:absolute;inset:0"></i></span>
      <input id="mixed" type="checkbox" aria-label="Mixed"><script>mixed.indeterminate = true</script>
      <button role="switch" aria-checked="false" onclick="note('switch'); setTimeout(() => ariaChecked = 'true', 50)">Dark</button>`);
  const refs = [...refsOf(page.report, 'checkbox').slice(0, 2), page.ref('switch')];
  await page.act(...[...refs, ...refs].map((ref) => ({ do: 'check', ref })), { do: 'uncheck', selector: '#mixed' });
  expect(await page.notes()).toEqual(['styled', 'drawn', 'switch', 'mixed', 'mixed']);
});

test('believes aria-checked on a native checkbox only if the page keeps it up to date', async () => {
  const page = await open(`<input type="checkbox" aria-label="Stale" aria-checked="false">
    <input type="checkbox" aria-label="Kept" aria-checked="false" onclick="ariaChecked = 'true'; return false">`);
  const report = await page.act(
    ...['Stale', 'Kept'].map((name) => ({ do: 'check', ref: refOf(page.report, null, name) })),
  );
  expect(bodyOf(report)).toEqual(['~ checkbox "Stale" checked', '~ checkbox "Kept" checked']);
});

describe('fails for', () => {
  async function expectFailure([, name, html, pattern]) {
    expect(await (await open(html)).refusal({ do: name, selector: '#target' })).toMatch(pattern);
  }

  test.for([
    [
      'a checked radio button, which cannot be unchecked',
      'uncheck',
      '<input id="target" type="radio" checked>',
      /^\[NO_EFFECT\].*another button/,
    ],
  ])('%s', expectFailure);

  thorough.for([
    ['a plain button', 'check', '<button id="target">Go</button>', /^\[NOT_EDITABLE\]/],
    [
      'a checkbox that cancels the click',
      'check',
      '<input id="target" type="checkbox" onclick="return false">',
      /^\[NO_EFFECT\].*still not checked/,
    ],
    [
      'a checkbox that is reset after a fetch',
      'check',
      `<input id="target" type="checkbox" onchange="fetch('/').then(() => checked = false)">`,
      /^\[NO_EFFECT\]/,
    ],
    [
      'a styled checkbox that never changes',
      'check',
      `<div id="target" style="position:relative;width:20px"><input type=checkbox onclick="return false">
      <i style="position:absolute;inset:0"></i></div>`,
      /^\[NO_EFFECT\]/,
    ],
  ])('%s', expectFailure);
});
