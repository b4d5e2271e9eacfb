import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openPage } from './support/pages.js';
import { sharePillion } from './support/shared.js';

const it = sharePillion({});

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

test("whatever a page puts anywhere stays inside a report's quotes", async () => {
  const page = await openPage(it, '');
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
