import { describe, expect, test } from 'vitest';
import { block, heading, link, markdownOf, part, plainTextOf } from '../../../../../support/content.js';

const [strong, em, del, sup, code] = ['strong', 'em', 'del', 'sup', 'code'].map((kind) => part(kind));
const item = (value, ...kids) => part('item', { value })(...kids);
const strip = part('strip');

describe.for([
  ['a heading', [heading(2, 'Two', part('break')(), 'lines')], '## Two lines', 'Two lines'],
  ['paragraphs', [block('One'), block(' '), block('Two')], 'One\n\nTwo', 'One\n\nTwo'],
  ['emphasis with a space inside it', [strong('bold '), em('slanted')], '**bold** *slanted*', 'bold slanted'],
  ['emphasis inside the same emphasis', [strong('a ', strong('b'))], '**a b**', 'a b'],
  ['emphasis around paragraphs', [del(block('a'), block('b'))], '~~a~~\n\n~~b~~', '~~a~~\n\n~~b~~'],
  ['a power', ['10', sup('3')], '10<sup>3</sup>', '10^3'],
  ['a footnote', ['Fact', sup(link('/n', '1'))], 'Fact[1](/n)', 'Fact^1'],
  ['code with a backtick', [code('a`b')], '`` a`b ``', 'a`b'],
  ['a block of code with a fence in it', [part('pre', { value: 'js' })('\n```\n')], '````js\n```\n````', '```'],
  ['a quotation', [part('quote')(block('One'), block('Two'))], '> One\n>\n> Two', 'One\n\nTwo'],
  ['a rule', ['a', part('rule')(), 'b'], 'a\n\n---\n\nb', 'a\n\nb'],
  ['a link', [link('/a (1)', ' [Home] ')], '[\\[Home\\]](/a%20%281%29)', '[Home]'],
  ['a link around a card', [link('/c', block('New'), heading(2, 'Card'))], 'New\n\n## [Card](/c)', 'New\n\nCard'],
  ['an image', [part('image', { value: '/p.png' })('Pic')], '![Pic](/p.png)', ''],
  ['a field', ['Name', part('field')('Ann')], 'Name [Ann]', 'Name [Ann]'],
  ['short boxes side by side', [strip(block('Price'), block('$5'))], 'Price $5', 'Price $5'],
  ['a heading and a box side by side', [strip(heading(1, 'A'), block('B'))], '# A\n\nB', 'A\n\nB'],
])('%s', ([, contents, markdown, text]) => {
  test('as Markdown', () => expect(markdownOf(...contents)).toBe(markdown));
  test('as text', () => expect(plainTextOf(...contents)).toBe(text));
});

test("an item's lines are indented by the width of its marker", () => {
  const list = [item('9.', 'Nine', item('-', 'Inner')), item('10.', block('Ten'), block('More'))];
  expect(markdownOf(...list)).toBe('9. Nine\n   - Inner\n10. Ten\n\n    More');
});

test('an empty line separates one list from the next', () => {
  expect(markdownOf(item('-', 'a'), part('item', { value: '-', first: true })('b'))).toBe('- a\n\n- b');
});

test.for([
  ['*stars*', '\\*stars\\*'],
  ['_under_', '\\_under\\_'],
  ['[x](y)', '[x\\](y)'],
  ['<b> &amp;', '\\<b> \\&amp;'],
  ['# no heading', '\\# no heading'],
  ['1. no list', '1\\. no list'],
  ['- no list', '\\- no list'],
  ['> no quotation', '\\> no quotation'],
])('%j is escaped, because Markdown would take it for markup', ([words, markdown]) => {
  expect(markdownOf(words)).toBe(markdown);
});

test.for(['snake_case', '2 * 3', 'a < b & c', '#1', '[x]', '1.5'])('%j is not escaped', (words) => {
  expect(markdownOf(words)).toBe(words);
});
