import fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact, redactHeader, withoutPasswords } from '../../../../../../src/workers/cdp/services/redaction/redact.ts';

const R = '[redacted]';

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
])('redacts %j', ([given, wanted]) => expect(redact(given)).toBe(wanted));

test.for([
  'https://a.test/search?author=ann&passenger=2&keyword=pin&spinner=1',
  '{"code":"NOT_FOUND","key":"row-1","max_tokens":5,"token_type":"x","id":12345678901234567890}',
  'Basic information is missing',
  '<h2>Basic Information</h2> comes under Basic Settings.',
  '/echo?a=[secret:shop]',
])('leaves %j alone', (text) => expect(redact(text)).toBe(text));

test.for([
  ['Cookie', 'a=1; b=x=y', `a=${R}; b=${R}`],
  ['set-cookie', 'a=1; Path=/\nbare', `a=${R}; Path=/\n${R}`],
  ['proxy-authorization', 'Basic abc', `Basic ${R}`],
  ['x-api-key', 'abc', R],
  ['access-control-allow-credentials', 'true', 'true'],
])('the header %s: %j is given as %j', ([name, value, wanted]) => expect(redactHeader(name, value)).toBe(wanted));

test('a long string in JSON is cut', () => {
  expect(JSON.parse(redact(JSON.stringify({ a: 'x '.repeat(5000) }))).a).toMatch(/^[x ]{900,1000}… \(\d+ more\)$/);
});

test('any JSON stays valid, and keeps no string or number under a secret key', () => {
  const check = (value, secret) => {
    const clean = JSON.parse(redact(JSON.stringify({ value, deep: [{ token: secret }] })));
    expect(JSON.stringify(clean.deep[0].token).replace(/"(?:[^"\\]|\\.)*":|"\[redacted\]"/g, '')).not.toMatch(/["\d]/);
  };
  fc.assert(fc.property(fc.jsonValue(), fc.jsonValue(), check), { seed: 6, numRuns: 150 });
});

test('an address in a report loses its passwords, and nothing else', () => {
  expect(withoutPasswords('http://a/in?user=ann&password=x%20y&user%5Bpass%5D=z&compass=n&token=t#top')).toBe(
    'http://a/in?user=ann&password=[redacted]&user%5Bpass%5D=[redacted]&compass=n&token=t#top',
  );
});
