import { expect, test } from 'vitest';
import { rank } from '../../../../../../src/workers/cdp/page/snapshot/rank.ts';

const ranked = (query, texts) => rank(query, texts).map((index) => texts[index]);

test.for([
  ['case and accents are ignored', 'CAFE', ['Tea', 'Café'], ['Café']],
  ['a plural finds its singular', 'refunds', ['A refund', 'A fund'], ['A refund']],
  [
    'a whole word ranks above its start, and that above its middle',
    'port it',
    ['export', 'portal', 'a port'],
    ['a port', 'portal', 'export'],
  ],
  ['a short word does not match inside another', 'art', ['start', 'the art'], ['the art']],
  ['a script without spaces matches anywhere', '東京', ['大阪府', '私は東京に住む'], ['私は東京に住む']],
  [
    'the exact text ranks above the phrase, and that above its words',
    'sign in',
    ['in sign', 'to sign in', 'Sign in'],
    ['Sign in', 'to sign in', 'in sign'],
  ],
  [
    'a rare word counts for more than a common one',
    'red oak',
    ['red a', 'red b', 'oak c'],
    ['oak c', 'red a', 'red b'],
  ],
  ['a query of signs is searched for as it is', '+', ['-', '+'], ['+']],
  ['an accent alone matches nothing', '´', ['Example Domain'], []],
])('%s', ([, query, texts, wanted]) => expect(ranked(query, texts)).toEqual(wanted));

test('beside a good match, texts that share only a common word are left out', () => {
  expect(ranked('edit invoice', [...Array(50).fill('edit'), 'edit invoice'])).toEqual(['edit invoice']);
});

test('a text ranks higher if the other words of the query are in its group', () => {
  const texts = ['Order 1023', 'Edit', 'Order 1024', 'Edit'];
  expect(rank('edit 1024', texts, [0, 0, 1, 1]).filter((index) => texts[index] === 'Edit')).toEqual([3, 1]);
});
