import { describe, expect, test } from 'vitest';
import { press, reuseNotingTab } from '../../../../support/input.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({});
const open = reuseNotingTab(shared);

describe('type', () => {
  test('appends with real key events, and follows a focus that moves a frame later', async () => {
    const page = await open(`<input id="a" type="email" value="x" onkeydown="note(event.code, event.shiftKey)">
      <p oninput="requestAnimationFrame(() => event.target.nextSibling?.focus())"><input id="b" maxlength="1"><input maxlength="1"><input maxlength="1"></p>
      <textarea></textarea>`);
    await page.act({ do: 'type', selector: '#a', text: 'a@' }, { do: 'type', selector: '#b', text: '407\té👩‍🔬\n!' });
    expect(await page.notes()).toEqual(['KeyA false', 'ShiftLeft true', 'Digit2 true']);
    expect(await page.evaluate('[...document.querySelectorAll("input, textarea")].map((x) => x.value)')).toEqual([
      'xa@',
      '4',
      '0',
      '7',
      'é👩‍🔬\n!',
    ]);
  });

  test('sends trusted keys, after which Enter submits the form', async () => {
    const page = await open(`<form onsubmit="note('sent', town.value); return false">
      <input id="town" onkeydown="note(event.key, event.isTrusted)"><button>Send</button></form>`);
    await page.act({ do: 'type', ref: page.ref('textbox'), text: 'ry' }, press('Enter'));
    expect(await page.notes()).toEqual(['r true', 'y true', 'Enter true', 'sent ry']);
  });

  test.for([
    ['empty', ''],
    ['full', '1'],
  ])('spreads a code over one-character boxes that are %s', async ([, value]) => {
    const page = await open(
      `<p id="code" oninput="event.target.nextSibling?.focus()">${`<input maxlength="1" value="${value}">`.repeat(4)}</p>`,
    );
    await page.act({ do: 'type', selector: 'input:first-child', text: '1723' });
    expect(await page.evaluate('[...code.children].map((box) => box.value)')).toEqual(['1', '7', '2', '3']);
  });

  test('sets a date field from an ISO date, as fill does', async () => {
    const page = await open('<input id="day" type="date">');
    await page.act({ do: 'type', selector: '#day', text: '2031-03-09' });
    expect(await page.evaluate('day.value')).toBe('2031-03-09');
  });

  test.for([
    ['shows', '', 'o.textContent += event.key'],
    ['is hidden, and draws nothing in the document', 'opacity:0', ''],
  ])('sends a line and its Enter to a terminal whose field %s', async ([, style, echo]) => {
    const page = await open(`<script>var line = ''</script><pre id="o"></pre><textarea style="${style}" onkeydown="
      if (event.key === 'Enter') note(line); else if (event.key.length === 1) { line += event.key; ${echo} }
      return /^[A-Z ]$/.test(event.key)"></textarea>`);
    await page.act({ do: 'type', selector: 'textarea', text: 'echo Hi\n' });
    expect(await page.notes()).toEqual(['echo Hi']);
  });

  thorough.for([
    ['cancels some of the keys', `<input onkeydown="return event.key !== 'x'">`, '1x2', /^\[NO_EFFECT\].*holds "12"/],
    ['makes another number of them', '<input type="number">', '−5', /^\[NO_EFFECT\].*holds "5"/],
    ['is disabled after the first', '<input oninput="disabled = true">', 'abc', /^\[DISABLED\].*got 1 of 3 keys/],
  ])('fails if the field %s', async ([, html, text, pattern]) => {
    expect(await (await open(html)).refusal({ do: 'type', selector: 'input', text })).toMatch(pattern);
  });

  thorough('fails if no field has the focus', async () => {
    const page = await open('<input type="number">');
    expect(await page.refusal({ do: 'type', text: 'hi' })).toMatch(/^\[NO_EFFECT\] no field has the focus/);
  });

  thorough('fails if the field drops some of the keys', async () => {
    const page = await open('<input type="number">');
    expect(await page.refusal({ do: 'type', selector: 'input', text: '1x2' })).toMatch(/^\[NO_EFFECT\].*holds "12"/);
  });
});

describe('press', () => {
  test('edits text, moves the focus and activates a button', async () => {
    const page = await open(`<input id="a" value="word"><input id="b"><button onclick="note('pressed')">Go</button>`);
    await page.act(
      press('ctrl+A', '#a'),
      ...['Control+x', 'Tab', 'Meta+v', 'Backspace', 'Tab', 'Space', 'Return'].map((key) => press(key)),
    );
    expect(await page.evaluate('[a.value, b.value, notes]')).toEqual(['', 'wor', ['pressed', 'pressed']]);
  });

  test('refuses a key that does not exist', async () => {
    expect(await (await open('')).refusal(press('Control+Foo'))).toMatch(/^\[BAD_ARGUMENT\]/);
  });
});
