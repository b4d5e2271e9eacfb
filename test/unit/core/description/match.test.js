import { describe, expect, test } from 'vitest';
import { describeLines } from '../../../../src/core/description/describe.ts';
import { matchDescription, nearestTo } from '../../../../src/core/description/match.ts';
import { refIn } from '../../../../src/core/description/parse.ts';
import { linesOf } from '../../../support/lines.js';

/** The ids of the lines that match, joined by spaces. */
const idsOf = (lines, text, purpose) =>
  matchDescription(lines, text, purpose)
    .indexes.map((index) => lines[index].id)
    .join(' ');

const casesOf = (lines, cases) =>
  test.each(cases)('%s names "%s"', (text, ids, purpose) => expect(idsOf(lines, text, purpose)).toBe(ids));

describe('a name', () => {
  const lines = linesOf(
    'heading "Sign in" level=1 @20',
    'e1 button "Save"',
    'e2 button "Save draft"',
    'e3 button "Sign in"',
    'e4 link "Don’t  show “tips”"',
    'e5 textbox "Name *"',
    'e6 textbox "Last name"',
    'e7 searchbox "Search mail"',
    'e8 button "Search"',
    '"Remember to publish your work" @21',
    'e9 tab "Files"',
    ' e10 link "Files"',
    'e11 link "Help"',
    'e12 button "Help"',
    'e13 button "保存する"',
    'e14 clickable color=red',
    'e15 menuitem "Open…"',
    'e16 combobox value="Milestone"',
    'e17 button tooltip="Zoom in"',
    'e18 button "Heading Ctrl+2"',
    'e19 button "Sub-heading (Ctrl+3)"',
  );
  casesOf(lines, [
    ['button "Save"', '1'],
    ['"Save"', '1'],
    ['save', '1'],
    ['button Save', '1'],
    ['Button  “SAVE”', '1'],
    ["button 'Save'", '1'],
    ['"Save" button', '1'],
    ['draft', '2'],
    ['dra', ''],
    ['link "Save"', ''],
    ['Sign in', '3'],
    ['heading "Sign in" level=1', '20'],
    ['heading "Sign in" level=2', ''],
    [`Don't show "tips"`, '4'],
    [`link "Don't show "tips""`, '4'],
    [`link "Don't show \\"tips\\""`, '4'],
    ['Name', '5'],
    ['Search', '8'],
    ['Search', '7', { roles: ['searchbox'] }],
    ['textbox "Search"', '7'],
    ['searchbox', '7'],
    ['publish', ''],
    ['publish', '21', { onlyLooks: true }],
    ['Files', '10'],
    ['Help', '11 12'],
    ['保存', '13'],
    ['clickable color=red', '14'],
    ['Open...', '15'],
    ['Milestone', '16'],
    ['Heading', '18'],
    ['button "Zoom in"', '17'],
  ]);

  test('that is only a part is marked so', () => expect(matchDescription(lines, 'draft').partial).toBe(true));
  test('that is misspelt has the right line as its nearest', () =>
    expect(lines[nearestTo(lines, 'button "Save drafts"')[0]].id).toBe(2));
});

describe('in a table', () => {
  const row = (id, ...cells) => [` e${id} row #item`, ...cells.map((cell) => `  ${cell}`)];
  const lines = linesOf(
    'heading "Orders" level=1',
    'e1 table',
    ...row(10, '"Order 17"', '"Ann"', '"Paid"', 'e11 link "Edit"', 'e12 checkbox'),
    ...row(20, '"Order 170"', '"Ann Lee"', '"Open"', 'e21 link "Edit"', 'e22 checkbox'),
    ...row(30, '"Order 18"', '"Bob"', '"Paid"'),
    'e2 button "Export"',
  );
  casesOf(lines, [
    ['link "Edit"', '11 21'],
    ['link "Edit" in "Order 17"', '11'],
    ['Edit in "order 170"', '21'],
    ['"Edit" in Order 17', '11'],
    ['link "Edit" in row "Lee"', '21'],
    ['link "Edit" in "Ann"', '11'],
    ['link "Edit" in "Order 17 Paid"', '11'],
    ['link "Edit" in "Order 1"', ''],
    ['link "Edit" in "Order 18"', ''],
    ['link "Edit" in "Orders"', '11 21'],
    ['checkbox in "Order 170"', '22'],
    ['row "Order 18"', '30'],
    ['Export in "Order 18"', ''],
  ]);

  test('each of several matches is described so that it alone matches', () => {
    const described = describeLines(lines, matchDescription(lines, 'Edit').indexes);
    expect(described.map((text) => idsOf(lines, text))).toEqual(['11', '21']);
  });
});

test('twins with the same words around them are described by their landmarks', () => {
  const lines = linesOf(
    ...['e1 navigation', ' e2 listitem', '  "Users"', '  e3 link "Add"'],
    ...[
      'e4 group',
      ' e5 navigation "Toolbar"',
      '  e8 link "Home"',
      ' e6 main',
      '  heading "Users" level=1',
      '  e7 link "Add"',
    ],
  );
  const described = describeLines(lines, matchDescription(lines, 'Add').indexes);
  expect(described).toEqual(['link "Add" in navigation', 'link "Add" in main']);
  expect(described.map((text) => idsOf(lines, text))).toEqual(['3', '7']);
});

describe('under headings', () =>
  casesOf(
    linesOf(
      'heading "Settings" level=1',
      ...['heading "Billing" level=2', '"Card"', 'e1 button "Change"'],
      ...['heading "Email" level=2', '"None"'],
      ...['heading "Shipping" level=2', '"Home"', 'e2 button "Change"'],
    ),
    [
      ['Change in "Shipping"', '2'],
      ['Change in "Card"', '1'],
      ['Change in "Email"', ''],
    ],
  ));

describe('in forms', () =>
  casesOf(
    linesOf(
      'e9 main',
      ...[' e1 form "Billing"', '  e2 textbox "City"'],
      ...[' e3 form', '  "Where to deliver"', '  e4 textbox "City"', '  e5 button "Save"'],
    ),
    [
      ['City in "Billing"', '2'],
      ['City in form "deliver"', '4'],
      ['Save in "Billing"', ''],
    ],
  ));

describe.each([
  ['before', ['"Al"', 'e1 button "Delete"', '"Bea"', 'e2 button "Delete"'], '2'],
  ['after', ['e1 button "Delete"', '"Al"', 'e2 button "Delete"', '"Bea"'], '2'],
  ['on both sides of', ['"Al"', 'e1 button "Delete"', '"Bea"', 'e2 button "Delete"', '"Cy"'], '1 2'],
])('with no rows, and words %s each button', (_, texts, ids) => casesOf(linesOf(...texts), [['Delete in "Bea"', ids]]));

describe('in a thread', () =>
  casesOf(
    linesOf(
      ...['e1 article #item', ' "Ann"', ' e2 button "Reply"'],
      ...[' e3 article #item', '  "Bob"', '  e4 button "Reply"'],
      ...[' e5 article #item', '  "Cy"'],
    ),
    [
      ['Reply in "Ann"', '2'],
      ['Reply in "Bob"', '4'],
      ['Reply in "Cy"', ''],
    ],
  ));

describe('with a modal open', () =>
  casesOf(
    linesOf(
      ...['e1 dialog "Move" #modal', ' e2 button "Delete it"', ' e3 button "Cancel"', ' e4 combobox "Peru or Chile"'],
      ...['e5 button "Delete"', 'e6 button "Cancel"', 'e7 link "Home"', 'e8 listbox', ' e9 option "Peru"'],
    ),
    [
      ['Cancel', '3'],
      ['Delete', '2'],
      ['Peru', '9'],
      ['Home', '7'],
      ['"Home" in dialog', ''],
    ],
  ));

test.each([
  ['e12', 'e12'],
  ['[ref=e12]', 'e12'],
  ['+ e12 button "Save"', 'e12'],
  ['E12', undefined],
  ['"e12"', undefined],
])('the ref in %s is %s', (text, ref) => expect(refIn(text)).toBe(ref));
