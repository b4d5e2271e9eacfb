import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { rulesOf } from '../../../../src/cli/serve-flags.ts';
import { addressRange, mayConnect } from '../../../../src/core/guards/addresses.ts';
import { judgeCall, lockRefusal } from '../../../../src/core/guards/call-policy.ts';
import { credentialRefusal, namesPassword } from '../../../../src/core/guards/credentials.ts';
import { whyUnenforceable } from '../../../../src/core/guards/enforceable.ts';
import { mapHost } from '../../../../src/core/guards/host-rules.ts';
import { admitsCookie, liesWithin, placeRefusal, urlRefusal } from '../../../../src/core/guards/network-policy.ts';
import { covers, matches, originPattern, placeOf } from '../../../../src/core/guards/origins.ts';
import { STEP_NAMES } from '../../../../src/core/steps/definitions.ts';
import { tools } from '../../../../src/mcp/tools.ts';
import { PolicyConnector } from '../../../../src/workers/cdp/services/policy/policy-connector.ts';
import { PolicyProxy } from '../../../../src/workers/cdp/services/policy/policy-proxy.ts';
import { startRecordingSite } from '../../../support/recording-site.js';

const words = (text) => text.trim().split(/\s+/);

describe('origins', () => {
  test.for([
    ['https://example.com', 'HTTPS://Example.COM/ https://example.com:443 https://example.com./ wss://example.com'],
    ['https://example.com', 'example.com:443 https://example.com/* https://example.com:0443'],
    ['*.example.com', '*.EXAMPLE.com/'],
    ['http://xn--bcher-kva.example:81', 'http://Bücher.example:81'],
    ['http://127.0.0.1:*', 'http://0x7f.1:*'],
    ['[::1]:3000', '[0:0::1]:3000'],
  ])('%s as people type it', ([clean, typed]) => {
    expect(words(typed).map(originPattern)).toEqual(words(typed).map(() => clean));
  });

  test('what would grant more than it says, or nothing, is a mistake', () => {
    const wrong =
      'https://a.com/app a.com?x ann@a.com ftp://a.com a*.com a.*.com *. a.com:0 a.com:70000 https:// :80 a..b';
    expect(words(wrong).filter(originPattern)).toEqual([]);
    for (const flag of ['read-origins', 'write-origins', 'allow-address', 'confirm'])
      expect(() => rulesOf({ [flag]: [' , '] })).toThrow(`--${flag} takes`);
  });

  test.for([
    [
      'https://a.com',
      'https://a.com/x https://A.com.:443 wss://a.com',
      'http://a.com https://a.com:8 https://b.a.com https://a.com@b.com',
    ],
    [
      '*.a.com',
      'https://b.a.com http://c.b.a.com ws://b.a.com',
      'https://a.com https://ba.com https://b.a.com.c.com http://b.a.com:443',
    ],
    ['http://localhost:*', 'http://localhost http://localhost:1', 'https://localhost http://127.0.0.1'],
  ])('%s matches only its own', ([pattern, inside, outside]) => {
    expect(words(`${inside} ${outside}`).filter((url) => matches(pattern, placeOf(url)))).toEqual(words(inside));
  });

  test('one pattern covers another exactly when it matches all that the other does', () => {
    const all = (...lists) => lists.reduce((sum, list) => sum.flatMap((start) => list.map((end) => start + end)));
    const patterns = all(['', 'http://', 'https://'], ['*', 'a.com', '*.a.com', 'b.a.com'], ['', ':*', ':8']);
    const places = all(
      ['http://', 'https://'],
      ['a.com', 'b.a.com', 'c.a.com', 'd.com'],
      [':80', ':443', ':8', ':9'],
    ).map(placeOf);
    for (const outer of patterns) {
      const truly = (inner) => places.every((place) => !matches(inner, place) || matches(outer, place));
      expect(patterns.filter((inner) => covers(outer, inner))).toEqual(patterns.filter(truly));
    }
  });

  test('a jar is seeded with the cookies that Chrome would send to its origins', () => {
    const { fence } = rulesOf({ 'read-origins': ['app.a.com, *.b.com'] });
    const sent = 'app.a.com .app.a.com .a.com .b.com x.b.com .x.b.com';
    const domains = words(`${sent} a.com mail.a.com .pp.a.com b.com xb.com .c.com`);
    expect(domains.filter((domain) => admitsCookie(fence, domain))).toEqual(words(sent));
  });
});

describe('addresses', () => {
  test('only public ones pass, in any spelling', () => {
    const special = `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.1 2130706433 0x7f000001 0177.0.0.1 169.254.169.254
      172.16.0.1 172.31.255.255 192.0.0.8 192.0.2.1 192.168.0.1 198.18.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1
      255.255.255.255 [::] [::1] [::7f00:1] [::ffff:127.0.0.1] [::ffff:a00:1] [::ffff:0:a00:1] [64:ff9b::a00:1]
      [64:ff9b:1::1] [100::1] [2001::1] [2001:db8::1] [2002:7f00:1::] [3fff::1] [fc00::1] [fd00:ec2::254] [fe80::1] [fec0::1] [ff02::1]`;
    const open = '1.1.1.1 100.128.0.1 172.32.0.1 [2606:4700::1] [::ffff:101:101] [64:ff9b::101:101]';
    const passes = (host) => !urlRefusal({ addresses: [] }, new URL(`http://${host}/`));
    expect(words(`${special} ${open}`).filter(passes)).toEqual(words(open));
    expect(['', 'nonsense', 'fe80::1%eth0'].filter((text) => mayConnect(text, []))).toEqual([]);
  });

  test('an IPv4 address inside IPv6 gets the verdict of the bare one', () => {
    const same = (address) =>
      ['::ffff:', '64:ff9b::'].every(
        (start) => mayConnect(start + address, ['10.0.0.0/9']) === mayConnect(address, ['10.0.0.0/9']),
      );
    fc.assert(fc.property(fc.ipV4(), same), { seed: 1, numRuns: 500 });
  });

  test('a range lets its own addresses through', () => {
    expect(words('10.1.0.0/16 [::1] 127.0.0.1 ::ffff:10.0.0.0/104').map(addressRange)).toEqual(
      words('10.1.0.0/16 ::1/128 127.0.0.1/32 10.0.0.0/8'),
    );
    expect(words('10/8 010.0.0.1 10.0.0.0/33 10.0.0.0/ localhost').filter(addressRange)).toEqual([]);
    expect(words('10.1.2.3 10.2.0.0 ::1').filter((text) => mayConnect(text, ['10.1.0.0/16']))).toEqual(['10.1.2.3']);
    expect(
      placeRefusal({ origins: { read: ['*:*'], write: [] }, addresses: [] }, placeOf('http://10.0.0.1'), 'read'),
    ).toBeDefined();
  });

  test("Chrome's rules for hosts hold behind the proxy too", () => {
    const map = (host) => mapHost('MAP *.test 127.0.0.1:8, map a.com:443 [::1], EXCLUDE b.test', { host, port: 443 });
    expect(
      words('a.test b.test a.com axcom')
        .map(map)
        .map(({ host, port }) => `${host}:${port}`),
    ).toEqual(words('127.0.0.1:8 b.test:443 [::1]:443 axcom:443'));
  });

  test('the proxy resolves once, and dials the answer that it checked', async () => {
    const site = await startRecordingSite('http', {
      '/': (_, response) => response.writeHead(200, { connection: 'close' }).end('in'),
    });
    const answers = [
      ['127.0.0.1'],
      ['127.0.0.2'],
      ['127.0.0.1', '127.0.0.2'],
      ['127.0.0.1'],
      ['127.0.0.2'],
      ['127.0.0.2'],
    ];
    const dialler = new PolicyConnector({ addresses: ['127.0.0.1/32'] }, '', async () => answers.shift());
    const proxy = await PolicyProxy.open(dialler);
    onTestFinished(() => [site, proxy].map((each) => each.close()));
    const ask = async (port, method, path, event) => {
      const request = http.request({ host: '127.0.0.1', port, method, path, agent: false }).end();
      return once(request, event).then(
        ([response, socket]) => (socket ? socket.destroy() && 'tunnel' : text(response)),
        () => 'cut',
      );
    };
    const get = () => ask(proxy.ports[0], 'GET', site.url('/', 'flip.test'), 'response');
    const tunnel = (port) => ask(port, 'CONNECT', `flip.test:${site.port}`, 'connect');

    expect([await get(), await get(), await get()]).toEqual(['in', 'cut', 'cut']);
    expect(dialler.refusalOf(placeOf('http://flip.test'), 'read').what).toBe('"flip.test" is not at a public address');
    expect([await tunnel(proxy.ports[0]), await tunnel(proxy.ports[0]), await tunnel(proxy.ports[1])]).toEqual([
      'tunnel',
      'cut',
      'cut',
    ]);
    expect(answers).toEqual([]);
    expect(await ask(proxy.ports[0], 'GET', '/', 'response')).toBe('cut');
    expect(site.connections).toBe(2);
  });
});

describe('the verdict', () => {
  const traitsOf = (tool, args) => tools.find(({ name }) => name === tool).traits(args);
  const codeOf = (tool, args, more) =>
    judgeCall({ tool, traits: traitsOf(tool, args), client: {}, lane: {}, locked: false, ...more }).refusal?.code;

  test('what is denied has no other way in', () => {
    const waiting = { steps: [{ do: 'wait', expression: '1' }] };
    expect(codeOf('act', waiting)).toBeUndefined();
    for (const whose of ['client', 'lane'])
      expect(codeOf('act', waiting, { [whose]: { denied: ['evaluate'] } })).toBe('REFUSED');
    const hosted = { client: { tenant: { id: 'a' } } };
    const press = (text, ...modifiers) => codeOf('act', { steps: [{ do: 'press', text, modifiers }] }, hosted);
    expect([press('v', 'Control'), press('Insert', 'Shift'), press('v', 'Shift')]).toEqual([
      'REFUSED',
      'REFUSED',
      undefined,
    ]);
  });

  test('the lock stops a reload that was admitted before it, but no other navigation', () => {
    const stopped = (url) => lockRefusal({ traits: traitsOf('navigate', { url }), policy: {} })?.code;
    expect([stopped('reload'), stopped('https://a.com/')]).toEqual(['LOCKED', undefined]);
  });

  test.for([
    ['REFUSED', { lane: { readOnly: true } }],
    ['LOCKED', { locked: true }],
  ])('is %s for each change', ([code, state]) => {
    const passes = (verb) => !codeOf('act', { steps: [{ do: 'wait' }, { do: verb }] }, state);
    expect(STEP_NAMES.filter(passes)).toEqual(['hover', 'scroll', 'wait']);
    const changes = [
      ['script'],
      ['pageTools', { name: '' }],
      ['storage', { do: 'load' }],
      ['storage', { do: 'setCookies' }],
    ];
    expect(changes.map(([tool, args = {}]) => codeOf(tool, args, state))).toEqual(changes.map(() => code));
    const looks = [
      ['pageTools'],
      ['storage', { do: 'cookies' }],
      ['navigate', { url: 'a.com' }],
      ['traffic'],
      ['destroyLane'],
    ];
    expect(looks.filter(([tool, args = {}]) => codeOf(tool, args, state))).toEqual([]);
  });

  test("joins the client's rules and the lane's", () => {
    const asking = {
      tool: 'observe',
      traits: { mutates: false },
      client: { confirm: ['submit'] },
      lane: { confirm: ['download'], denyCredentials: true },
    };
    expect(judgeCall(asking).policy).toMatchObject({
      guarded: true,
      confirm: ['submit', 'download'],
      denyCredentials: true,
    });
  });

  test('lets a client use only a lane whose fence lies within its own', () => {
    const fence = (flags) => rulesOf(flags).fence;
    const client = fence({ 'read-origins': '*.a.com', 'write-origins': 'b.com', 'allow-address': '10.0.0.0/8' });
    const within = (flags) => liesWithin(fence({ 'public-only': true, ...flags }), client);
    expect(within({ 'read-origins': 'x.a.com b.com', 'allow-address': '10.1.0.0/16' })).toBe(true);
    const wider = [
      {},
      { 'write-origins': 'x.a.com' },
      { 'read-origins': 'c.com' },
      { 'read-origins': 'b.com', 'allow-address': '10.0.0.0/7' },
      { 'read-origins': 'b.com', 'public-only': false },
    ];
    expect(wider.filter(within)).toEqual([]);
  });

  test('any guard unlists script, unless it is allowed', () => {
    const guards = [
      { 'public-only': true },
      { confirm: 'Submit' },
      { deny: 'credentials' },
      { 'read-origins': 'a.com' },
    ];
    for (const flags of guards) {
      expect(rulesOf(flags).denied).toContain('script');
      expect(rulesOf({ ...flags, allow: 'script' }).denied).not.toContain('script');
    }
    expect(rulesOf({ deny: 'evaluate' }).denied).not.toContain('script');
  });

  test('a guard is refused where it would not hold', () => {
    const why = (flags, ...browser) => whyUnenforceable(rulesOf(flags), ...browser)?.what;
    const fenced = { 'read-origins': 'http://a.com, b.com', 'write-origins': 'b.com', confirm: 'download' };
    expect(why(fenced, 'wss://far.example/secret')).toMatch(/^the browser at wss:\/\/far.example cannot/);
    expect(why(fenced, 'own', ['--proxy-server=socks://127.0.0.1:1'])).toContain('PILLION_CHROME_ARGS');
    expect(['own', 'attach', 'http://127.0.0.1:9222/'].filter((source) => why(fenced, source))).toEqual([]);
    for (const flags of [{ 'read-origins': 'a.com' }, { confirm: 'submit' }, { confirm: 'new-origin' }])
      expect([why(flags, 'own'), why(flags, 'attach')]).toEqual([undefined, expect.stringContaining('other tabs')]);
  });
});

test('a field is known for a credential by its words', () => {
  const theirs =
    'Password|passwd|cardNumber|cc_num|CVC|Security code|MM / YY|otp|2FA code|Verification code|6-digit code|PIN';
  const others =
    'Email|Postal code|Promo code|Passport number|Shipping|Card message|Pin code of the delivery area|Footprint|DD/MM/YYYY';
  const refused = (word) => credentialRefusal({ label: word, autocomplete: '', words: [word] });
  expect(`${theirs}|${others}`.split('|').filter(refused)).toEqual(theirs.split('|'));
});

test('an approval hides only the fields that are named as passwords', () => {
  const hidden = ['password', 'user[passwd]', 'pass_word', 'passConfirm', 'wifi_pass', 'pass2', 'PWD', 'passphrase'];
  const shown = ['passenger', 'passport_no', 'passengerCount', 'amount'];
  expect([...hidden, ...shown].filter(namesPassword)).toEqual(hidden);
});
