import { expect, test } from 'vitest';
import { describeSent } from '../../../../../../src/workers/cdp/services/policy/request-details.ts';

const FORM = 'application/x-www-form-urlencoded';

function sent(body, type, { notes, url = 'https://shop.test/save', headers } = {}) {
  const postDataEntries = [body]
    .flat()
    .map((part) => (part === null ? {} : { bytes: Buffer.from(part).toString('base64') }));
  const request = { url, method: 'POST', headers: { 'Content-Type': type, ...headers }, postDataEntries };
  const described = describeSent(request, notes);
  return { ...described, values: described.details.map(({ name, value }) => `${name}=${value}`) };
}

test('lists a method override, the query and the body, with every repeated name', () => {
  const more = { url: 'https://shop.test/save?id=1&id=2', headers: { 'X-HTTP-Method-Override': 'DELETE' } };
  expect(sent('a=x+y&a=%C3%A9=&empty', FORM, more)).toMatchObject({
    url: 'https://shop.test/save',
    command: 'X-HTTP-Method-Override=DELETE',
    values: ['X-HTTP-Method-Override=DELETE', 'id=1', 'id=2', 'a=x y', 'a=é=', 'empty='],
  });
});

test("reads a form in its page's encoding", () => {
  expect(sent('name=%93%FA%96%7B', FORM, { notes: { fields: [], charset: 'Shift_JIS' } }).values).toEqual([
    'name=日本',
  ]);
});

test.for(['{"id":12345678901234567890}', '{"to":"ann","to":"eve"}', '{"a": 1.0}', '{broken'])(
  'shows %s as it is, since taking it apart would change it',
  (json) => expect(sent(json, 'application/json').values).toEqual([`body=${json}`]),
);

test('hides a password by its name, by its field and by its value', () => {
  const notes = { fields: [{ name: 'word', label: '', options: [], password: 'tr0ub4dor' }] };
  const bodies = [
    'passwd=other',
    'word=hashed',
    '{"user":{"k":"tr0ub4dor"}}',
    '{"k": "tr0ub4dor"}',
    '{"password": "other"}',
  ];
  for (const body of bodies)
    expect(JSON.stringify(sent(body, 'text/plain', { notes })), body).not.toMatch(/other|hashed|tr0ub4dor/);
});

test('says what it cannot show: bytes that are no text, a part that Chrome withholds, and what is too long', () => {
  expect(sent([[0, 255, 1]], '').values).toEqual(['body=3 bytes that are not text']);
  expect(sent([null], '').remarks).toEqual([expect.stringContaining('does not show')]);
  expect(sent(`a=${'x'.repeat(200_009)}&b=1&c=2`, FORM).remarks).toEqual([
    'This is too long to show whole. It also sends 10 more characters of the last value and 2 more values.',
  ]);
});
