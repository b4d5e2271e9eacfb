import { expect, test } from 'vitest';
import { bodyOf, openPage } from '../../support/pages.js';
import { sharePillion } from '../../support/shared.js';

const shared = sharePillion({});

const line = (place, text) => `<div style="position:absolute;top:${place * 20}px">${text}</div>`;
const editor = `<div style="position:relative;height:80px;font-family:monospace;white-space:nowrap">
  ${line(0, 'if&nbsp;ready:')}${line(2, 'done()')}${line(1, '&nbsp;&nbsp;send()')}</div>`;

test('a report gives rows that a script placed in the order in which they show', async () => {
  const { report } = await openPage(shared, editor);
  expect(bodyOf(report).join()).toMatch(/ready.*send.*done/);
});

test('read gives them in that order, with indentation that is made of no-break spaces', async () => {
  expect(await (await openPage(shared, editor)).read()).toContain('if ready:\n  send()\ndone()');
});
