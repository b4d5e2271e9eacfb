import { expect, test } from 'vitest';
import { omitAddresses } from '../../../../../../src/workers/cdp/page/reading/addresses.ts';
import { block, link, markdownOf, part, row, table, td } from '../../../../../support/content.js';

const LONG = 'https://shop.test/administration/customers/records/change';
const times = (length, make) => Array.from({ length }, (_, id) => make(id));
const rowsWith = (length, make) => table(...times(length, (id) => row(td(make(id)), `Row ${id}`)));

test('the long addresses of links that repeat in a table are left out, and counted', () => {
  const contents = rowsWith(25, (id) => link(`${LONG}/${id}`, 'Edit'));
  expect(omitAddresses([contents])).toEqual([
    expect.stringMatching(/^omitted .* 25 links in tables \("Edit"\) -- .*query/),
  ]);
  expect(markdownOf(contents)).toContain('| Edit | Row 24 |');
});

test('so are addresses with long parameters', () => {
  expect(omitAddresses([rowsWith(25, (id) => link(`${LONG}?state=${'a'.repeat(60)}`, `Name ${id}`))])).toHaveLength(1);
});

test('an address that repeats is given once', () => {
  const contents = rowsWith(25, () => link('https://shop.test/ann', 'Ann'));
  omitAddresses([contents]);
  expect(markdownOf(contents).match(/shop\.test/g)).toHaveLength(1);
});

test('many icons keep only their words', () => {
  const icon = () => part('icon', { value: 'https://shop.test/dot.gif' })('Home');
  const contents = block(link('/', icon()), ...times(9, icon));
  expect(omitAddresses([contents])).toEqual([expect.stringMatching(/^omitted the addresses of 10 icons -- /)]);
  expect(markdownOf(contents)).toBe(`[Home](/)${' [icon: Home]'.repeat(9)}`);
});

test.for([
  ['short addresses', rowsWith(25, (id) => link(`https://shop.test/orders/${id}`, 'View'))],
  ['links that each have their own name', rowsWith(25, (id) => link(`${LONG}/${id}`, `Name ${id}`))],
  ['a few rows', rowsWith(9, (id) => link(`${LONG}/${id}`, 'Edit'))],
  ['links outside tables', block(...times(25, (id) => link(`${LONG}/${id}`, 'Edit')))],
])('nothing is left out of %s', ([, contents]) => {
  const before = markdownOf(contents);
  expect([omitAddresses([contents]), markdownOf(contents)]).toEqual([[], before]);
});
