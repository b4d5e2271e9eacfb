import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { maskJson, maskOf } from '../src/core/secrets/mask.ts';
import { originOf, secretsIn } from '../src/core/secrets/secret.ts';
import { clip, quoteVisibly } from '../src/core/text.ts';
import { escapeWords } from '../src/workers/cdp/page/reading/escape.ts';
import { BoundedLog } from '../src/workers/cdp/services/logs/bounded-log.ts';
import { redact, redactHeader, withoutPasswords } from '../src/workers/cdp/services/redaction/redact.ts';

const seeded = { seed: 6, numRuns: 150 };
const R = '[redacted]';

describe('redaction', () => {
  test.for([
    ['https://a.test/?q=lamp&access_token=abc&page=2', `https://a.test/?q=lamp&access_token=${R}&page=2`],
    ['https://a.test/cb#id_token=abc&code=xyz', `https://a.test/cb#id_token=${R}&code=${R}`],
    ['https://ann:abc@a.test/', `https://${R}@a.test/`],
    ['https://a.test/x;jsessionid=abc', `https://a.test/x;jsessionid=${R}`],
    ['/go?to=%2Fx%3FapiKey%3Dabc&a=1', '/go?to=%2Fx%3FapiKey%3D%5Bredacted%5D&a=1'],
    ['/go?to=https://b.test/?sig=abc', `/go?to=https://b.test/?sig=${R}`],
    ['user%5Bpassword%5D=a+b&user%5Bname%5D=Ann', `user%5Bpassword%5D=${R}&user%5Bname%5D=Ann`],
    ['{"a": {"clientSecret": "a\\"b", "n": 1}, "pin": 1234}', `{"a": {"clientSecret": "${R}", "n": 1}, "pin": "${R}"}`],
    ['{"credentials":{"u":"a","l":["b"]},"ok":"yes"}', `{"credentials":{"u":"${R}","l":["${R}"]},"ok":"yes"}`],
    ['[{"name":"csrf","value":"abc"},{"value":"x"}]', `[{"name":"csrf","value":"${R}"},{"value":"x"}]`],
    ['{"inner":"{\\"token\\":\\"abc\\"}"}', `{"inner":"{\\"token\\":\\"${R}\\"}"}`],
    ['{"a":1,"password":"cut sho', `{"a":1,"password":"${R}"`],
    ['42["login",{"password":"a b"}]', `42["login",{"password":"${R}"}]`],
    ["{user: 'ann', apiKey: 'a b'}", `{user: 'ann', apiKey: '${R}'}`],
    ['failed with Authorization: Basic YW5uOnB3', `failed with Authorization: ${R}`],
    ['{"accessTokenString":"a","token_str":"b"}', `{"accessTokenString":"${R}","token_str":"${R}"}`],
    ['sent Bearer abc.def.123', `sent Bearer ${R}`],
    ['got eyJhbGciOiJIUzI1NiJ9.eyJhIjoxfQ.c2ln back', `got ${R} back`],
    ['<input value="abc" type=hidden name="_csrf">', `<input value="${R}" type=hidden name="_csrf">`],
    ['<a:Password>abc</a:Password>', `<a:Password>${R}</a:Password>`],
    [
      '--b\r\nContent-Disposition: form-data; name="u"\r\n\r\nann\r\n--b\r\nContent-Disposition: form-data; name="pwd"\r\n\r\na b\r\n--b--',
      `--b\r\nContent-Disposition: form-data; name="u"\r\n\r\nann\r\n--b\r\nContent-Disposition: form-data; name="pwd"\r\n\r\n${R}\r\n--b--`,
    ],
    ['data:text/html,<p>two words', 'data:text/html,… (12 more)'],
    ['url(data:image/png;base64,AAAABBBB) x', 'url(data:image/png;base64,… (8 more)) x'],
  ])('of %j', ([given, wanted]) => expect(redact(given)).toBe(wanted));

  test.for([
    'https://a.test/search?author=ann&passenger=2&keyword=pin&spinner=1',
    '{"code":"NOT_FOUND","key":"row-1","max_tokens":5,"token_type":"x","id":12345678901234567890}',
    'Basic information is missing',
    '<h2>Basic Information</h2> comes under Basic Settings.',
    '/echo?a=[secret:shop]',
  ])('leaves %j alone', (text) => expect(redact(text)).toBe(text));

  test('keeps the names of cookies and the scheme of an authorisation', () => {
    expect(redactHeader('Cookie', 'a=1; b=x=y')).toBe(`a=${R}; b=${R}`);
    expect(redactHeader('set-cookie', 'a=1; Path=/\nbare')).toBe(`a=${R}; Path=/\n${R}`);
    expect(redactHeader('proxy-authorization', 'Basic abc')).toBe(`Basic ${R}`);
    expect(redactHeader('x-api-key', 'abc')).toBe(R);
    expect(redactHeader('access-control-allow-credentials', 'true')).toBe('true');
  });

  test('cuts the long strings of JSON, which stays JSON', () => {
    expect(JSON.parse(redact(JSON.stringify({ a: 'x '.repeat(5000) }))).a).toMatch(/^[x ]{900,1000}… \(\d+ more\)$/);
    const check = (value, secret) => {
      const clean = JSON.parse(redact(JSON.stringify({ value, deep: [{ token: secret }] })));
      expect(JSON.stringify(clean.deep[0].token).replace(/"(?:[^"\\]|\\.)*":|"\[redacted\]"/g, '')).not.toMatch(
        /["\d]/,
      );
    };
    fc.assert(fc.property(fc.jsonValue(), fc.jsonValue(), check), seeded);
  });
});

describe('a mask', () => {
  const maskFor = (value) => maskOf([{ value, label: '[secret:X]' }]);
  const base64 = (text) => Buffer.from(text).toString('base64');
  const encodings = {
    plain: (text) => text,
    percent: encodeURIComponent,
    'percent twice': (text) => encodeURIComponent(encodeURIComponent(text)),
    form: (text) => new URLSearchParams({ a: text }).toString().slice(2),
    json: (text) => JSON.stringify(text).slice(1, -1),
    'json twice': (text) => JSON.stringify(JSON.stringify(text).slice(1, -1)).slice(1, -1),
    'json in an address': (text) => encodeURIComponent(JSON.stringify(text).slice(1, -1)),
    markdown: (text) => escapeWords(text, true),
    html: (text) => text.replace(/[&<>"]/g, (sign) => `&${{ '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot' }[sign]};`),
    base64: (text) => base64(text).replace(/=+$/, ''),
    base64url: (text) => Buffer.from(text).toString('base64url'),
    hex: (text) => Buffer.from(text).toString('hex'),
  };
  const unit = fc.constantFrom(...'abzAQ019 "\\&<%+/_*[é€😀');
  const values = fc.string({ unit, minLength: 8, maxLength: 40 }).map((middle) => `k${middle}7`);

  test.for(Object.keys(encodings))('finds a value in %s', (name) => {
    const check = (value) => void expect(maskFor(value)(`-${encodings[name](value)}-`)).toMatch(/^-\[secret:X\].?-$/);
    fc.assert(fc.property(values, check), { ...seeded, numRuns: 40 });
  });

  test('finds one inside longer base64, and on either side of a cut', () => {
    const mask = maskFor('correct horse battery');
    for (const user of ['a', 'ab', 'abc'])
      expect(mask(base64(`${user}:correct horse battery!`))).toMatch(/^.{2,6}\[secret:X\].{0,5}$/);
    expect(mask(clip(`${'x'.repeat(30)}correct horse battery and on`, 52))).toBe(
      `${'x'.repeat(30)}[secret:X]… (17 more)`,
    );
    expect(mask('correct…battery')).toBe('[secret:X]…[secret:X]');
  });

  test('of a short value spares refs and longer numbers, and keeps JSON valid', () => {
    const mask = maskFor('1234');
    expect(mask('e1234 51234 pin%3D1234 "1234"')).toBe('e1234 51234 pin%3D[secret:X] "[secret:X]"');
    expect(JSON.parse(maskJson('{"a":1234,"b":[5,"x\\n1234"]}', mask))).toEqual({
      a: '[secret:X]',
      b: [5, 'x\n[secret:X]'],
    });
  });

  test('can be applied twice, and takes the longest value that is allowed', () => {
    const mask = maskFor('secret');
    expect(mask(mask('a secret'))).toBe('a [secret:X]');
    const long = '€"'.repeat(500);
    expect(maskFor(long)(encodeURIComponent(long))).toBe('[secret:X]');
  });
});

test("a secret's origin may be typed loosely, but is one exact origin", () => {
  for (const typed of ['https://shop.test', ' HTTPS://Shop.Test:443/ ', 'shop.test', 'https://shop.test/login?x=1'])
    expect(originOf(typed)).toBe('https://shop.test');
  expect(originOf('localhost:3000')).toBe('http://localhost:3000');
  for (const typed of ['*.shop.test', 'file:///tmp', 'a.test, b.test', 'https://a.test/,https://b.test', ''])
    expect(originOf(typed)).toBeUndefined();
  expect(() => secretsIn({ PILLION_SECRET_A: 'hunter22' })).toThrow(
    /^\[BAD_SETTING\] PILLION_SECRET_A_ORIGIN is not set/,
  );
});

test('characters that are not drawn are spelled out', () => {
  const text = 'a\u200b\u{e0041}\u00ad\ufe0f\u3164é';
  expect(quoteVisibly(text)).toBe('"a\\u200b\\udb40\\udc41\\u00ad\\ufe0f\\u3164é"');
});

test('a log keeps the latest entries that fit both its bounds', () => {
  const log = new BoundedLog({ entries: 3, characters: 10 });
  for (const text of 'abcd') log.add((id) => ({ id, text }));
  expect(log.all().map(({ id }) => id)).toEqual([2, 3, 4]);
  log.change(4, (entry) => Object.assign(entry, { more: ['12345678'] }));
  expect([log.all().map(({ id }) => id), log.dropped]).toEqual([[3, 4], 2]);
});

test('an address in a report loses its passwords, and nothing else', () => {
  expect(withoutPasswords('http://a/in?user=ann&password=x%20y&user%5Bpass%5D=z&compass=n&token=t#top')).toBe(
    'http://a/in?user=ann&password=[redacted]&user%5Bpass%5D=[redacted]&compass=n&token=t#top',
  );
});
