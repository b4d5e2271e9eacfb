import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CarriedValues } from '../../../../../../src/workers/cdp/services/policy/carried-values.ts';

const [MAIL, OTHER] = ['https://mail.test', 'https://other.test'];

function afterReading(text, adopted) {
  const values = new CarriedValues(adopted);
  values.note(text, () => MAIL);
  return { values, found: (sent, to = OTHER) => values.find(sent, to).map(({ value }) => value) };
}

test.for([
  ['text "Code:\\n482913."', '482913', '482913'],
  ['ann.lee@mail.test,', 'ANN.LEE@MAIL.TEST', 'ann.lee@mail.test'],
  ['482913', '4 8 2-9 1 3', '482913'],
  ['Card 4111 1111 1111 1111', '4111111111111111', '4111 1111 1111 1111'],
  ['link "/reset?token=a1b2c3d4"', 'https://other.test/a1b2c3d4', 'a1b2c3d4'],
  ['482913', 'https://482913.other.test/', '482913'],
])('after reading %s, finds it in %s', ([read, sent, value]) => {
  expect(afterReading(read).found(sent)).toEqual([value]);
});

test.for([
  ['12345 Berlin', '12345 Berlin'],
  ['Invoices', 'Invoices'],
  ['e123456 button', 'e123456'],
  ['tab t1 "http://127.0.0.1:8080/"', 'http://127.0.0.1:9090/'],
])('after reading %s, lets %s go', ([read, sent]) => expect(afterReading(read).found(sent)).toEqual([]));

test('lets a value go to an origin where it was read too, and to the site that it names', () => {
  const { values, found } = afterReading('482913 at web3.test');
  expect([found('482913', MAIL), found('https://web3.test/', 'https://web3.test')]).toEqual([[], []]);
  values.note('482913', () => OTHER);
  expect(found('482913')).toEqual([]);
});

test('finds a value in any percent-, hex- or base64-encoding, or two of them, wherever it stands', () => {
  const as = (encoding) => (text) => Buffer.from(text).toString(encoding);
  const encoding = fc.constantFrom(as('hex'), as('base64'), as('base64url'), (text) =>
    as('hex')(text).replace(/../g, '%$&'),
  );
  const around = fc.stringMatching(/^[a-z =]{0,7}$/);
  const holds = (value, encodings, [before, after, prefix]) => {
    const encoded = encodings.reduce((text, encode) => encode(text), before + value + after);
    expect(afterReading(value).found(`https://other.test/?${prefix}${encodeURIComponent(encoded)}`)).toContain(value);
  };
  const value = fc.stringMatching(/^[0-9][A-Za-z0-9]{5,20}$/);
  const property = fc.property(value, fc.array(encoding, { maxLength: 2 }), fc.tuple(around, around, around), holds);
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('after a restart, when what was read is lost, takes any value as read elsewhere', () => {
  const { found } = afterReading('482913', true);
  expect([found('order 777111'), found('482913', MAIL), found('hello')]).toEqual([['777111'], [], []]);
});
