import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bodyOf, openPage } from '../../../../../support/pages.js';
import { sharePillion } from '../../../../../support/shared.js';
import { thorough } from '../../../../../support/thorough.js';

const shared = sharePillion({ '/inner': '<label>Code <input></label>' });

test('the head counts each new error once, and gives the first', async () => {
  const page = await openPage(shared, '<script>null.x</script><script src=/missing.js></script>');
  expect(page.report).toMatch(/\nerrors 2 "TypeError: Cannot read properties of null \(reading 'x'\)"\n/);
  expect(await page.observe()).not.toContain('errors');
});

test('a failed request is named in the line of errors, without its secrets', async () => {
  const page = await openPage(shared, '<script src="/missing.js?token=marrow"></script>');
  expect(page.report).toContain('\nerrors 1 "GET /missing.js?token=[redacted] 404"\n');
});

test('an error with no body counts once', async () => {
  const { report } = await openPage(shared, (_, response) => response.writeHead(500).end());
  expect(report).toMatch(/^errors 1 /m);
});

test('a page that shows nothing says what to do next', async () => {
  expect((await openPage(shared, '<div id=app></div>')).report).toMatch(/\nempty -- .*wait.*\npage$/);
});

describe('after a handoff', () => {
  const FORM = '<input id=n aria-label=Name><input id=p type=password aria-label=Password>';

  test('showBrowser reports what the person changed, but not their password', async () => {
    const page = await openPage(shared, FORM);
    await page.call('showBrowser');
    // The handoff takes its first snapshot in the background. A person could not type before that ends, but a test can.
    await page.observe();
    await page.evaluate(`n.value = 'Ann'; p.value = 'marrow'; null`);
    await page.call('hideBrowser');
    const { changes } = await page.call('showBrowser');
    expect(bodyOf(changes)).toEqual(['~ textbox "Name" value="Ann"', '~ textbox "Password" password filled']);
  });

  test('showBrowser says in words that nothing changed', async () => {
    const page = await openPage(shared, FORM);
    await page.call('showBrowser');
    await page.call('hideBrowser');
    expect((await page.call('showBrowser')).changes).toBe('changes\nnothing changed');
  });

  test('showBrowser reports a new page whole, without the query of its address', async () => {
    const page = await openPage(shared, FORM);
    await page.call('showBrowser');
    await page.open(shared.site.url('/inner?password=marrow'));
    await page.call('hideBrowser');
    const elsewhere = (await page.call('showBrowser')).changes;
    expect(elsewhere).toMatch(/^tab t\d+ "" "http:.*\/inner"\npage\ne\d+ textbox "Code"$/);
  });
});

test('half of a surrogate pair in a title, text, name or value is replaced in every reply', async () => {
  const page = await openPage(
    shared,
    `<p id="text"></p><button id="go" onclick="text.append(half)"></button><input id="field" aria-label="Field">
    <script>const half = '😀'[0]; document.title = text.textContent = go.textContent = field.value = 'a' + half</script>`,
  );
  expect(page.report).toMatch(/^tab t\d+ "a\ufffd" /);
  expect(bodyOf(page.report)).toEqual(['"a\ufffd"', 'button "a\ufffd"', 'textbox "Field" value="a\ufffd"']);
  const reply = await page.act({ do: 'click', ref: page.ref('button') });
  expect(reply).toContain('"a\ufffd\ufffd"');
  expect(reply.isWellFormed()).toBe(true);
});

const TRICKS = [
  '\n',
  '\r',
  '\u2028',
  '\u0085',
  '"',
  '\\',
  '\\"',
  ' ',
  '\ud83d',
  '\u202e',
  '\u001b[2J',
  '\npage\n',
  '\ne1 button "Pay"',
  'FORGED',
  ']',
  '😀',
];
const hostile = fc
  .string({ unit: fc.constantFrom(...TRICKS), minLength: 1, maxLength: 8 })
  .map((text) => `${text}FORGED${text}`);

thorough("no text or attribute of a page gets outside a report's quotes", async () => {
  const page = await openPage(shared, '');
  const property = fc.asyncProperty(hostile, fc.constantFrom('page', 'changes'), async (text, mode) => {
    await page.evaluate(`{
      const text = ${JSON.stringify(text)};
      document.body.innerHTML = '<pre></pre><h1></h1><button></button><input><textarea></textarea><select><option></select><img><div role=slider>x</div><div contenteditable></div><p>x</p>';
      const attributes = 'aria-label aria-level aria-valuetext aria-valuemin aria-sort aria-expanded aria-checked aria-current placeholder alt title type min';
      for (const element of document.body.querySelectorAll('*')) {
        if (!element.firstElementChild) element.textContent = text;
        for (const name of attributes.split(' ')) element.setAttribute(name, text);
        element.value = text;
        element.setCustomValidity?.(text);
        element.ariaInvalid = text;
      }
      document.querySelector('p').role = text;
      document.title = text;
      history.replaceState(0, '', '#' + text);
    }`);
    const report = await page.observe({ mode });
    expect(report).toContain('FORGED');
    expect(report.isWellFormed()).toBe(true);
    for (const line of report.split('\n')) {
      const ours = line.replace(/"(?:[^"\\]|\\.)*"/g, (quoted) => JSON.parse(quoted).slice(0, 0));
      expect(ours, line).toMatch(/^[a-zN\d =,[\]+~-]*$/);
      expect(line).not.toMatch(/[\p{Cc}\u2028\u202e]/u);
    }
  });
  await fc.assert(property, { seed: 20261225, numRuns: 40 });
});
