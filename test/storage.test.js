import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { parseState } from '../src/workers/cdp/services/contexts/storage-state.ts';
import { launchPerson } from './support/chromium.js';
import { failure } from './support/pillion.js';
import { cookiePages, sharePillion, whoIs } from './support/shared.js';

const shared = sharePillion({ ...cookiePages, '/': 'hello' });
const inFolder = (name) => path.join(shared.pillion.folder, name);
let agent;
beforeAll(async () => {
  agent = await shared.pillion.connect({ args: ['--allow', 'storage'] });
});

test('is listed only with --allow storage, and a lane opened without it refuses it', async () => {
  const has = async ({ client }) => (await client.listTools()).tools.some(({ name }) => name === 'storage');
  expect([await has(shared.agent), await has(agent)]).toEqual([false, true]);
  const lane = await shared.lane();
  for (const each of [lane, agent.inLane(lane.id)])
    expect((await failure(each.call('storage', { do: 'cookies' }))).code).toBe('REFUSED');
});

test('files go both ways with Playwright', async () => {
  const { site } = shared;
  const playwright = await launchPerson();
  onTestFinished(() => playwright.close());
  const first = await playwright.newContext();
  const page = await first.newPage();
  for (const host of ['127.0.0.1', 'localhost']) {
    await page.goto(site.url('/set', host));
    await page.evaluate((host) => Object.assign(localStorage, { host, 'é "x"': '😀\n' }), host);
  }
  const expires = Math.floor(Date.now() / 1000) + 3600;
  await first.addCookies([
    { name: 'wide', value: 'a=b', domain: '.shop.test', path: '/cart', expires, secure: true, sameSite: 'Strict' },
    { name: 'part', value: '1', url: 'https://embed.test/', sameSite: 'None', partitionKey: 'https://shop.test' },
  ]);
  const original = await first.storageState({ path: inFolder('theirs.json') });

  const lane = await agent.lane({ isolated: true });
  const before = site.requests.length;
  expect(await lane.call('storage', { do: 'load', path: 'theirs.json' })).toEqual({ cookies: 4, origins: 2 });
  expect(await lane.call('storage', { do: 'save', path: 'ours.json' })).toEqual({
    saved: inFolder('ours.json'),
    cookies: 4,
    origins: 2,
  });
  expect(site.requests.slice(before).filter((each) => each !== '/favicon.ico')).toEqual([]);
  expect(await lane.call('listTabs')).toHaveLength(1);
  expect(await lane.text('traffic')).toContain('traffic 0 requests');
  expect(fs.statSync(inFolder('ours.json')).mode & 0o777).toBe(0o600);
  expect(await whoIs(lane, site)).toBe('user=ann');
  expect(await lane.run('return page.evaluate(() => localStorage.host)')).toBe('127.0.0.1');
  expect(await whoIs(await shared.lane(), site)).toBe('nobody');

  const second = await playwright.newContext({ storageState: inFolder('ours.json') });
  const inOrder = (list) => list.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
  const tidy = ({ cookies, origins }) => [
    inOrder(cookies),
    inOrder(origins.map((each) => [each.origin, inOrder(each.localStorage)])),
  ];
  expect(tidy(await second.storageState())).toEqual(tidy(original));
  expect(await lane.call('storage', { do: 'save', path: 'one.json', url: site.url() })).toMatchObject({
    cookies: 1,
    origins: 1,
  });
});

test("sets, lists and removes the profile's cookies, and says which Chrome refused", async () => {
  const lane = await agent.lane();
  const call = (args) => lane.call('storage', args);
  const url = shared.site.url();
  expect(
    await call({
      do: 'setCookies',
      url,
      cookies: [
        { name: 'a', value: '1' },
        { name: 'b', value: '2', domain: 'Shop.test' },
      ],
    }),
  ).toEqual({ cookies: 2 });
  expect(await whoIs(lane, shared.site)).toBe('a=1');
  expect((await call({ do: 'cookies', url })).cookies).toMatchObject([{ name: 'a', value: '1', expires: -1 }]);
  const bad = [
    { name: '__Host-x', value: '1' },
    { name: 'y', value: 'a;b' },
    { name: 'a', value: '', expires: 1 },
  ];
  expect((await failure(call({ do: 'setCookies', url, cookies: bad }))).line).toMatch(
    /^\[NO_EFFECT\] Chrome refused "__Host-x of 127.0.0.1", "y of/,
  );
  expect((await call({ do: 'cookies' })).cookies.map(({ name }) => name)).toEqual(['b']);

  for (const [args, message] of [
    [{ do: 'setCookies', cookies: [{ name: 'a', value: '1' }] }, /BAD_ARGUMENT.*cookies.0: needs a url or a domain/],
    [{ do: 'save' }, /BAD_ARGUMENT.*path: is required/],
    [{ do: 'load', path: 'none.json' }, /BAD_ARGUMENT.*none.json" cannot be read/],
    [{ do: 'load', path: '../outside.json' }, /PATH_NOT_ALLOWED/],
    [{ do: 'save', path: '../outside.json' }, /PATH_NOT_ALLOWED/],
  ])
    expect((await failure(call(args))).line).toMatch(message);
  fs.writeFileSync(inFolder('marked.json'), '\ufeff{"cookies": [],\r\n"origins": []}\r\n');
  expect(await call({ do: 'load', path: 'marked.json' })).toEqual({ cookies: 0, origins: 0 });
});

test("a file's fault is named without quoting the file, and an extension's export is read", () => {
  const exported = [
    { name: 'a', value: '1', domain: '.Shop.test', expirationDate: 2e9, sameSite: 'no_restriction', hostOnly: false },
  ];
  expect(parseState(JSON.stringify(exported), 'f').cookies).toMatchObject([
    { domain: '.shop.test', path: '/', expires: 2e9, sameSite: 'None' },
  ]);
  expect(() => parseState('{\n"cookies": ["private",]}', 'f')).toThrow(
    /^\[BAD_ARGUMENT\] path: "f" is not JSON(?!.*private)/,
  );
  const partitionKey = { topLevelSite: 'https://a.test', hasCrossSiteAncestor: false };
  expect(parseState(JSON.stringify([{ ...exported[0], partitionKey }]), 'f').cookies).toMatchObject([{ partitionKey }]);
  expect(() => parseState('{"name": "package"}', 'f')).toThrow('has neither cookies nor origins');
  expect(() => parseState(JSON.stringify([{ ...exported[0], expires: 2e12 }]), 'f')).toThrow(
    'cookies.0.expires: must be a number of seconds',
  );
});
