import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { kill } from '../../../../../support/faults.js';
import { GREEN, shareHandoffs, YELLOW } from '../../../../../support/handoffs.js';
import { everywhere, startLoginSite } from '../../../../../support/login-site.js';
import { failure } from '../../../../../support/pillion.js';
import { askChrome } from '../../../../../support/sockets.js';
import { thorough } from '../../../../../support/thorough.js';

// A lane with a network policy has a browser context of its own, and shares the profile's logins all the same.

const shared = shareHandoffs({}, {}, { fresh: true });
let site;
let guarded;
/** Each test has a host of its own, and so starts signed out. */
let host;
let hosts = 0;

beforeAll(async () => {
  site = await startLoginSite();
  const args = ['--write-origins', `*.test:${site.port}`, '--allow', 'storage,script'];
  guarded = await shared.pillion.connect({ args });
});
afterAll(() => site.close());
beforeEach(() => {
  host = `app.site${++hosts}.test`;
});

const guardedLane = (args) => shared.lane(args, guarded);

test("a login that the person makes in a guarded lane's handoff is every lane's, and outlasts a restart", async () => {
  const [lane, plain] = [await guardedLane(), await shared.lane()];
  await lane.open(site.url('/sign-in', host));
  const viewer = await shared.callPerson(lane);
  const waiting = lane.call('showBrowser', { waitSeconds: 50 });
  await viewer.click(YELLOW);
  await viewer.find(GREEN);
  await viewer.finish();
  expect((await waiting).outcome).toBe('done');
  expect(await site.tokensIn(plain, host)).toEqual(everywhere('made-by-the-person'));

  await shared.pillion.stop();
  expect(await site.tokensIn(await guardedLane(), host)).toEqual(everywhere('made-by-the-person'));
});

test('open lanes follow a new token and a sign-out, and one that was idle brings back no old token', async () => {
  const [plain, idle, active] = [await shared.lane(), await guardedLane(), await guardedLane()];
  await site.signIn(plain, 'first', host);
  expect(await site.tokensIn(idle, host)).toEqual(everywhere('first'));
  await site.signIn(active, 'second', host);
  await idle.call('destroyLane');
  expect(await site.tokensIn(plain, host)).toEqual(everywhere('second'));
  await site.signIn(plain, 'third', host);
  expect(await site.tokensIn(active, host)).toEqual(everywhere('third'));
  await site.result(active, 'await signOut()', host);
  await active.call('destroyLane');
  expect(await site.tokensIn(plain, host)).toEqual(everywhere());
});

thorough('an isolated lane starts signed out, and forgets', async () => {
  const [plain, isolated] = [await shared.lane(), await guardedLane({ isolated: true })];
  await site.signIn(plain, 'kept', host);
  expect(await site.tokensIn(isolated, host)).toEqual(everywhere());
  await site.signIn(isolated, 'forgotten', host);
  await isolated.call('destroyLane');
  expect(await site.tokensIn(plain, host)).toEqual(everywhere('kept'));
});

thorough('the login is there for the first script of a page after a redirect, a frame and a popup', async () => {
  const [plain, lane] = [await shared.lane(), await guardedLane()];
  const [next, frame, popup] = ['next', 'frame', 'popup'].map((name) => {
    const page = site.pageFor('return tokens(cookie)');
    return { ...page, host: host.replace('app', name), url: site.url(page.path, host.replace('app', name)) };
  });
  for (const each of [next, frame, popup]) await site.signIn(plain, 'ahead', each.host);
  site.pages['/redirect'] = (_, response) => response.writeHead(302, { location: next.url }).end();
  site.pages['/outer'] =
    `<iframe src="${frame.url}"></iframe><button onclick="window.open('${popup.url}')">Go</button>`;
  await lane.open(site.url('/redirect', host));
  await lane.open(site.url('/outer', host));
  await lane.act({ do: 'click', selector: 'button' });
  for (const { result } of [next, frame, popup]) expect(await result).toEqual(everywhere('ahead'));
});

thorough(
  "a lane gets nothing of an origin that it may not reach, and its tools change none of the profile's",
  async () => {
    const [plain, lane] = [await shared.lane(), await guardedLane()];
    for (const each of [host, 'bank.example']) await site.signIn(plain, 'private', each);
    const saved = await lane.call('storage', { do: 'save', path: 'bank.json', url: site.url('/', 'bank.example') });
    expect(saved).toMatchObject({ cookies: 0, origins: 0 });

    const cookies = [host, 'bank.example'].map((domain) => ({ name: 'token', value: 'planted', domain }));
    const localStorage = [{ name: 'token', value: 'planted' }];
    const origins = cookies.map(({ domain }) => ({ origin: site.url('', domain), localStorage }));
    fs.writeFileSync(path.join(shared.pillion.folder, 'planted.json'), JSON.stringify({ cookies, origins }));
    await lane.call('storage', { do: 'load', path: 'planted.json' });
    expect(await site.tokensIn(lane, host)).toEqual({ ...everywhere('planted'), indexedDB: 'private' });
    expect((await failure(lane.run('await context.clearCookies()'))).message).toContain('[REFUSED]');
    await lane.call('destroyLane');
    for (const each of [host, 'bank.example']) expect(await site.tokensIn(plain, each)).toEqual(everywhere('private'));
  },
);

thorough("a database's layout and values of every kind cross both ways, also with an upgrade", async () => {
  const open = (version) => `const database = await openDatabase('rich', ${version}, (database, transaction) => {
    if (!database.objectStoreNames.length) database.createObjectStore('rows', { keyPath: 'id', autoIncrement: true });
    transaction.objectStore('rows').createIndex('by${version}', 'name', { unique: true });
  });`;
  const add = (name) => `
    const key = await crypto.subtle.importKey('raw', new Uint8Array(16).fill(7), 'AES-GCM', true, ['encrypt']);
    const row = { name: '${name}', at: new Date(5), bytes: new Uint8Array([1, 255]), big: 2n ** 70n, half: '\\ud800',
      map: new Map([[NaN, new Set([undefined])]]), file: new File(['é'], 'a.txt', { type: 'text/plain' }), key };
    row.self = row;
    await change(database, 'rows', (store) => store.add(row));`;
  const describe = (index, name) => `
    const row = await done(database.transaction('rows').objectStore('rows').index('${index}').get('${name}'));
    return [row.id, +row.at, [...row.bytes], String(row.big), row.half, row.map.get(NaN).has(undefined), row.file.name,
      await row.file.text(), row.self === row, new Uint8Array(await crypto.subtle.exportKey('raw', row.key))[0]];`;
  const rest = [5, [1, 255], '1180591620717411303424', '\ud800', true, 'a.txt', 'é', true, 7];
  // Only a secure context has crypto.subtle.
  const local = 'rich.localhost';
  const agent = await shared.pillion.connect({ args: ['--write-origins', `${local}:${site.port}`] });
  const [plain, lane] = [await shared.lane(), await shared.lane({}, agent)];
  await site.result(plain, open(1) + add('old'), local);
  expect(await site.result(lane, open(1) + describe('by1', 'old'), local)).toEqual([1, ...rest]);
  await site.result(lane, open(2) + add('new'), local);
  await lane.call('destroyLane');
  expect(await site.result(plain, open(2) + describe('by2', 'new'), local)).toEqual([2, ...rest]);
  expect(await site.result(plain, open(2) + describe('by1', 'old'), local)).toEqual([1, ...rest]);
});

thorough("what cannot be copied is named, and the lane's own version never replaces the profile's", async () => {
  const local = 'keys.localhost';
  const agent = await shared.pillion.connect({
    args: ['--write-origins', `${local}:${site.port},${host}:${site.port}`],
  });
  const [plain, lane] = [await shared.lane(), await shared.lane({}, agent)];
  const put = (name, value) =>
    `const value = ${value}; await change(await openDatabase('${name}'), 'tokens', (store) => store.put(value, 'it'));`;
  const held = (name, part) => `return (await get(await openDatabase('${name}'), 'tokens', 'it')).${part}`;
  const key = `await crypto.subtle.generateKey({ name: 'AES-GCM', length: 128 }, false, ['encrypt'])`;

  await site.result(plain, `${put('cache', 'new Blob([new Uint8Array(9e6)])')} await signIn('first')`, host);
  const large = await site.run(lane, `${put('cache', 'new Blob([])')} await signIn('second')`, host);
  expect(large.report).toMatch(/^notice .*cache.* is too large to be copied/m);
  await site.result(plain, `${put('keys', key)} localStorage.sealed = 'with the first key'`, local);
  const sealed = await site.run(lane, `${put('keys', '{}')} localStorage.sealed = 'with another key'`, local);
  expect(sealed.report).toMatch(/^notice .*keys.* has a key or value that Chrome does not give out/m);
  await lane.call('destroyLane');

  expect(await site.result(plain, held('cache', 'size'), host)).toBe(9e6);
  expect(await site.tokensIn(plain, host)).toEqual(everywhere('second'));
  expect(await site.result(plain, held('keys', 'type'), local)).toBe('secret');
  expect(await site.result(plain, 'return localStorage.sealed', local)).toBe('with the first key');
});

thorough("the site's service worker and server see nothing of the copying", async () => {
  const local = 'worker.localhost';
  site.pages['/worker.js'] = (_, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(`onfetch = (event) => {
      if (new URL(event.request.url).pathname === '/') event.respondWith(fetch('/seen-by-the-worker'));
    }`);
  const register = `await navigator.serviceWorker.register('/worker.js'); await navigator.serviceWorker.ready;`;
  const agent = await shared.pillion.connect({ args: ['--write-origins', `${local}:${site.port}`] });
  const [plain, lane] = [await shared.lane(), await shared.lane({}, agent)];
  await site.result(plain, `${register} await signIn('first')`, local);
  expect(await site.result(lane, `${register} return tokens(cookie)`, local)).toEqual(everywhere('first'));
  await site.signIn(lane, 'second', local);
  expect(await site.tokensIn(plain, local)).toEqual(everywhere('second'));
  expect(site.requests.filter((each) => ['/', '/seen-by-the-worker'].includes(each))).toEqual([]);
});

thorough('more origins than there are hidden pages are saved at once', async () => {
  const [plain, lane] = [await shared.lane(), await guardedLane()];
  const frames = Array.from({ length: 8 }, (_, index) => ({
    host: host.replace('app', `part${index}`),
    ...site.pageFor(`localStorage.token = 'of ${index}'`),
  }));
  site.pages['/many'] = frames.map((each) => `<iframe src="${site.url(each.path, each.host)}"></iframe>`).join('');
  await lane.open(site.url('/many', host));
  await Promise.all(frames.map(({ result }) => result));
  await lane.call('destroyLane');
  for (const [index, each] of frames.entries())
    expect(await site.result(plain, 'return localStorage.token', each.host)).toBe(`of ${index}`);
});

thorough('a lane that outlives the supervisor goes on saving its logins', async () => {
  const lane = await guardedLane();
  await lane.open(site.url('/sign-in', host));
  await kill((await shared.pillion.status()).pids.supervisor);
  await expect.poll(() => lane.text('observe').catch(String)).toContain('button "Sign in"');
  await lane.act({ do: 'click', selector: 'button' }, { do: 'wait', selector: 'button[style*="0, 200, 0"]' });
  await lane.call('destroyLane');
  expect(await site.tokensIn(await shared.lane(), host)).toEqual(everywhere('made-by-the-person'));
});

thorough("a context that loses all its cookies does not take the profile's with it", async () => {
  const [plain, lane] = [await shared.lane(), await guardedLane()];
  await site.signIn(plain, 'elsewhere', host);
  await lane.open(site.url('/sign-in', 'other.test'));
  const count = async () => (await lane.call('storage', { do: 'cookies', url: site.url('/', host) })).cookies.length;
  expect(await count()).toBe(1);
  const { lanes } = JSON.parse(fs.readFileSync(path.join(shared.pillion.env.PILLION_STATE, 'lanes.json'), 'utf8'));
  const browserContextId = lanes.find((each) => each.lane === lane.id).context;
  await askChrome(shared.pillion.env.PILLION_STATE, 'Storage.clearCookies', { browserContextId });
  expect(await count()).toBe(0);
  await lane.call('destroyLane');
  expect(await site.tokensIn(plain, host)).toEqual(everywhere('elsewhere'));
});
