import { describe, expect, test } from 'vitest';
import { toBlocks } from '../../../../../../src/workers/cdp/page/reading/markdown.ts';
import { fence, matchesFrom, wholeFrom } from '../../../../../../src/workers/cdp/page/reading/window.ts';
import { block, heading, link, part, row, table, th } from '../../../../../support/content.js';

const whole = (text, offset, limit) => wholeFrom([{ text }], false, offset)(limit);
const search = (contents, query, offset = 0) => matchesFrom(toBlocks(contents, false), false, offset, query)(16_000);

describe('without a query', () => {
  test('long content is cut at the end of a line, and says how to get the rest', () => {
    const text = `${'a'.repeat(90)}\n${'b'.repeat(30)}`;
    expect(whole(text, 0, 100)).toEqual({
      text: `${'a'.repeat(90)}\n`,
      more: 'more 30 characters -- read with offset=91, or with a query or saveTo',
    });
    expect(whole(text, 91, 100)).toEqual({ text: 'b'.repeat(30) });
  });

  test('a cut never falls inside a character', () => {
    expect(whole('😀'.repeat(9), 0, 5).text).toBe('😀😀');
  });

  test('an offset past the end is refused', () => {
    expect(() => whole('abc', 3, 100)).toThrow('[BAD_ARGUMENT] offset: there are only 3 characters');
  });

  test('control characters are removed, and every kind of line end becomes a line feed', () => {
    expect(whole('a\r\nb\u2028c\u001b[2J\u202e\t\ud83d', 0, 100).text).toBe('a\nb\nc[2J\t\ufffd');
  });
});

describe('with a query', () => {
  const MANUAL = [
    heading(1, 'Manual'),
    ...Array.from({ length: 20 }, (_, n) => block(`Paragraph ${n} says nothing of note.`)),
    heading(2, 'Returns'),
    block('A refund takes five days.'),
    heading(2, 'Parts'),
    table(row(th('Part'), th('Price')), row('Bolt', '1'), row('Gasket', '2')),
    block(link('https://shop.test/zebra', 'Shop')),
  ];

  test.for([
    ['a passage comes under its headings', 'refunds'],
    ['a heading comes with what follows it', 'returns'],
  ])('%s', ([, query]) => {
    expect(search(MANUAL, query)).toEqual({ text: '# Manual\n\n## Returns\n\nA refund takes five days.' });
  });

  test("a row comes with its table's header", () => {
    expect(search(MANUAL, 'gasket').text).toMatch(/## Parts\n\n\| Part \| Price \|\n.*\n\| Gasket \| 2 \|$/);
  });

  test('matches come eight at a time', () => {
    expect(search(MANUAL, 'paragraph').more).toBe('more 12 matches -- read with this query and offset=8');
    expect(search(MANUAL, 'paragraph', 16).text.match(/\d+/g)).toEqual(['16', '17', '18', '19']);
  });

  test.for([
    ['a word that is nowhere', 'giraffe'],
    ["a word that is only in a link's address", 'zebra'],
    ['an accent alone', '\u0301'],
  ])('%s matches nothing', ([, query]) => {
    expect(search(MANUAL, query)).toEqual({ text: '', more: expect.stringContaining('more 0 matches') });
  });
});

describe('in a description list', () => {
  const [dt, dd] = ['term', 'definition'].map((role) => part('block', { role }));
  const SETTINGS = [
    heading(1, 'Settings'),
    dt('Cache'),
    dd(block('Holds pages.'), block('The default is 4 MB.'), dt('Warm'), dd('Filled at start.')),
    dd('Can be shared.'),
    dt('Queue'),
    dd(block('Holds jobs.'), block('The default is 9 MB.')),
    block('Restart to apply a default.'),
  ];
  const found = (query) => search(SETTINGS, query).text.split('\n\n').join(' / ');

  test('each passage comes under its own term', () => {
    expect(found('default')).toBe(
      '# Settings / Cache / The default is 4 MB. / Queue / The default is 9 MB. / # Settings / Restart to apply a default.',
    );
  });

  test('a term in the query ranks its description first', () => {
    expect(found('queue default')).toMatch(/^# Settings \/ Queue \/ Holds jobs. \/ The default is 9 MB./);
  });

  test('a passage of a nested list comes under both terms', () => {
    expect(found('filled')).toBe('# Settings / Cache / Warm / Filled at start.');
  });

  test('a passage after a nested list comes under the outer term only', () => {
    expect(found('shared')).toBe('# Settings / Cache / Can be shared.');
  });
});

test('a fence takes a name that is not in its content', () => {
  const words = ['aa', 'bb'];
  expect(fence('</page-aa>', () => words.shift())).toBe('<page-bb>\n</page-aa>\n</page-bb>');
});
