import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchPerson } from '../../../../support/chromium.js';
import { failure } from '../../../../support/pillion.js';
import { cookiePages, sharePillion, whoIs } from '../../../../support/shared.js';
import { askChrome } from '../../../../support/sockets.js';
import { thorough } from '../../../../support/thorough.js';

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

thorough("loads Playwright's storage state, and saves one that Playwright reads as the same", async () => {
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

  const lane = await shared.lane({ isolated: true }, agent);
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
  expect((await lane.call('evaluate', { expression: 'localStorage.host' })).returned).toBe('127.0.0.1');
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

describe("the profile's cookies", () => {
  async function openWithCookies() {
    onTestFinished(() => askChrome(shared.pillion.env.PILLION_STATE, 'Storage.clearCookies'));
    const lane = await shared.lane({}, agent);
    const call = (args) => lane.call('storage', args);
    const cookies = [
      { name: 'a', value: '1' },
      { name: 'b', value: '2', domain: 'Shop.test' },
    ];
    expect(await call({ do: 'setCookies', url: shared.site.url(), cookies })).toEqual({ cookies: 2 });
    return { lane, call, url: shared.site.url() };
  }

  test('are set, sent to their site and listed by address', async () => {
    const { lane, call, url } = await openWithCookies();
    expect(await whoIs(lane, shared.site)).toBe('a=1');
    expect((await call({ do: 'cookies', url })).cookies).toMatchObject([{ name: 'a', value: '1', expires: -1 }]);
  });

  test('are removed by an expiry in the past, even if Chrome refuses others of the same call', async () => {
    const { call, url } = await openWithCookies();
    const cookies = [
      { name: '__Host-x', value: '1' },
      { name: 'y', value: 'a;b' },
      { name: 'a', value: '', expires: 1 },
    ];
    expect((await failure(call({ do: 'setCookies', url, cookies }))).line).toMatch(
      /^\[NO_EFFECT\] Chrome refused "__Host-x of 127.0.0.1", "y of/,
    );
    expect((await call({ do: 'cookies' })).cookies.map(({ name }) => name)).toEqual(['b']);
  });
});

test.for([
  [{ do: 'setCookies', cookies: [{ name: 'a', value: '1' }] }, /BAD_ARGUMENT.*cookies.0: needs a url or a domain/],
  [{ do: 'save' }, /BAD_ARGUMENT.*path: is required/],
  [{ do: 'load', path: 'none.json' }, /BAD_ARGUMENT.*none.json" cannot be read/],
  [{ do: 'load', path: '../outside.json' }, /PATH_NOT_ALLOWED/],
  [{ do: 'save', path: '../outside.json' }, /PATH_NOT_ALLOWED/],
])('refuses %j', async ([args, message]) => {
  const lane = await shared.lane({}, agent);
  expect((await failure(lane.call('storage', args))).line).toMatch(message);
});

test('loads a file with a byte order mark and Windows line ends', async () => {
  fs.writeFileSync(inFolder('marked.json'), '\ufeff{"cookies": [],\r\n"origins": []}\r\n');
  expect(await (await shared.lane({}, agent)).call('storage', { do: 'load', path: 'marked.json' })).toEqual({
    cookies: 0,
    origins: 0,
  });
});

test('says that it does not save IndexedDB', async () => {
  const lane = await shared.laneAt('/', { isolated: true }, agent);
  await lane.evaluate(`new Promise((resolve) => { indexedDB.open('auth').onsuccess = () => resolve(1) })`);
  const { skipped } = await lane.call('storage', { do: 'save', path: 'partial.json' });
  expect(skipped).toBe('the IndexedDB of 1 origin is not saved');
});

test('refuses so many cookies that Chrome would drop the logins that it has', async () => {
  const cookies = Array.from({ length: 3400 }, (_, index) => ({ name: 'a', value: '1', domain: `site${index}.test` }));
  fs.writeFileSync(inFolder('many.json'), JSON.stringify(cookies));
  const lane = await shared.laneAt('/set', { isolated: true }, agent);
  expect((await failure(lane.call('storage', { do: 'load', path: 'many.json' }))).line).toContain('over 3300 cookies');
  expect(await whoIs(lane, shared.site)).toBe('user=ann');
});
