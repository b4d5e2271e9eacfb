import { expect, test } from 'vitest';
import { click, openNoting } from '../../../../support/input.js';
import { openPage, respond } from '../../../../support/pages.js';
import { failure } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';
import { thorough } from '../../../../support/thorough.js';

const shared = sharePillion({ '/slow': respond('', { delayMs: 200 }) });
const PROMPT = `<button onclick="this.after('Got ' + prompt('Name?', 'offer'))">Go</button>`;

test('an open dialog stops the steps, and fails every step but the one that answers it', async () => {
  const page = await openPage(shared, PROMPT);
  expect(await page.act(click(), click())).toMatch(/\ndialog prompt "Name\?"\nran 1 of 2 steps -- a dialog opened$/);
  expect((await failure(page.act(click()))).code).toBe('DIALOG_OPEN');
  expect(await page.act({ do: 'dialog', accept: true })).toContain('"Got offer"');
});

test('a prompt is answered with the given text', async () => {
  const page = await openPage(shared, PROMPT);
  expect(await page.act(click(), { do: 'dialog', accept: true, text: 'Zoë' })).toContain('Got Zoë');
});

test('an answer that is sent together with the click waits for that click', async () => {
  const page = await openPage(shared, PROMPT);
  const [clicked, answered] = await Promise.all([page.act(click()), page.act({ do: 'dialog', accept: true })]);
  expect(clicked).toContain('dialog prompt "Name?"');
  expect(answered).toContain('"Got offer"');
});

thorough('answers that are sent together with a script each reach one of the dialogs that stop it', async () => {
  const page = await openPage(shared, '');
  const [returned] = await Promise.all([
    page.run('return page.evaluate(() => [confirm(1), confirm(2)])'),
    ...[true, false].map((accept) => page.act({ do: 'dialog', accept })),
  ]);
  expect(returned).toEqual([true, false]);
});

test('the step fails if no dialog is open', async () => {
  const page = await openPage(shared, '');
  expect((await failure(page.act({ do: 'dialog', accept: true }))).code).toBe('NOT_FOUND');
});

test('dialogs that open after a fetch, one after another, can be answered in the same call', async () => {
  const page = await openPage(
    shared,
    `<button onclick="fetch('/slow').then(() => this.after([confirm(1), confirm(2)]))">Go</button>`,
  );
  const answers = [true, false].map((accept) => ({ do: 'dialog', accept }));
  expect(await page.act(click(), ...answers)).toContain('"true,false"');
});

thorough("a popup's dialog that also stops its opener is named in the opener's error", async () => {
  shared.site.pages['/asks'] = `<script>alert('Sure?')</script>`;
  const page = await openNoting(
    shared,
    `<button onclick="window.open('/asks')">Open</button><i onclick="note('hit')">Other</i>`,
  );
  const { tab } = page;
  const clickInOpener = (selector) => page.text('act', { tab, steps: [click(selector)] });
  // The dialog may open before or after this click has been reported.
  await clickInOpener('button').catch(({ message }) => expect(message).toMatch(/^\[DIALOG_OPEN/));
  const popup = (await page.call('listTabs')).find((each) => each.tab !== tab).tab;
  await expect.poll(() => page.observe({ tab: popup })).toContain('dialog alert "Sure?"');
  await expect(clickInOpener('i')).rejects.toThrow(
    `[DIALOG_OPEN] the dialog "Sure?" in ${popup} is stopping ${tab} too`,
  );
  await page.text('act', { tab: popup, steps: [{ do: 'dialog', accept: true }] });
  await clickInOpener('i');
  expect(await page.notes()).toEqual(['hit']);
});
