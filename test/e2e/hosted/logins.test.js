import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { decryptLogins } from '../../../src/core/logins/login-file.ts';
import { Keys } from '../../../src/hosted/keys.ts';
import { startBrowser } from '../../support/borrowed.js';
import { killChrome, stateFile } from '../../support/faults.js';
import { LOOPBACK_SITES, makeKey } from '../../support/hosted.js';
import { everywhere, startLoginSite } from '../../support/login-site.js';
import { lineOf, makePillion } from '../../support/pillion.js';
import { buildRelease, hasReleasedCommit } from '../../support/released-build.js';
import { ownPillion } from '../../support/shared.js';
import { THOROUGH, thorough } from '../../support/thorough.js';

const TOKEN = 'a-token-that-no-file-may-show';

async function start() {
  const [key, other] = [makeKey(), makeKey()];
  const pillion = ownPillion({ PILLION_API_KEYS: `${key},${other}` });
  const site = await startLoginSite();
  onTestFinished(site.close);
  return { key, other, pillion, site };
}

const laneOf = async (server, key, args) => (await server.connect(key)).lane(args);

/** The files in the state folder, or in one below it, that hold this text, as it is or in UTF-16. */
function filesWith(pillion, text, ...names) {
  const folder = stateFile(pillion, ...names);
  const files = fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name));
  const holds = (bytes) => bytes.includes(text) || bytes.includes(text, 0, 'utf16le');
  return files.filter((file) => fs.lstatSync(file).isFile() && holds(fs.readFileSync(file)));
}

test("a key's login outlasts its lanes and a restart, and is on the disk only encrypted", async () => {
  const { key, other, pillion, site } = await start();
  let server = await pillion.host(LOOPBACK_SITES);
  const lane = await laneOf(server, key);
  await site.signIn(lane, TOKEN, 'shop.test');
  await lane.call('destroyLane');
  expect(await site.tokensIn(await laneOf(server, key), 'shop.test')).toEqual(everywhere(TOKEN));
  await server.signal();
  expect([TOKEN, key].flatMap((text) => filesWith(pillion, text))).toEqual([]);
  expect(filesWith(pillion, 'shop.test', 'tenants')).toEqual([]);

  server = await pillion.host(LOOPBACK_SITES);
  expect(await site.tokensIn(await laneOf(server, key), 'shop.test')).toEqual(everywhere(TOKEN));
  expect(await site.tokensIn(await laneOf(server, key, { isolated: true }), 'shop.test')).toEqual(everywhere());
  expect(await site.tokensIn(await laneOf(server, other), 'shop.test')).toEqual(everywhere());
});

thorough(
  "a key's login is saved while its lane is open, outlives a killed Chrome, and ends with a sign-out",
  async () => {
    const { key, pillion, site } = await start();
    const server = await pillion.host(LOOPBACK_SITES);
    const lane = await laneOf(server, key);
    await site.signIn(lane, TOKEN);
    const folder = stateFile(pillion, 'tenants', server.tenants[0]);
    const [loginKey] = new Keys(key).loginKeys;
    const holdingToken = async () => {
      const names = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.json'));
      const texts = names.map((name) => fs.readFileSync(path.join(folder, name), 'utf8'));
      const saved = await Promise.all(texts.map((text) => decryptLogins(text, [loginKey])));
      return saved.filter((each) => JSON.stringify(each).includes(TOKEN));
    };
    await expect.poll(holdingToken).toHaveLength(3);
    expect(fs.statSync(path.join(folder, 'cookies.json')).mode & 0o777).toBe(0o600);
    await killChrome(pillion);
    expect(await site.tokensIn(lane)).toEqual(everywhere(TOKEN));
    await site.result(lane, 'await signOut()');
    await lane.call('destroyLane');
    expect(await holdingToken()).toEqual([]);
  },
);

thorough('a new key takes over the logins of a retired one, and never without it', async () => {
  const { key, pillion, site } = await start();
  const first = await pillion.host(LOOPBACK_SITES);
  await site.signIn(await laneOf(first, key), TOKEN);
  await first.signal();
  const newKey = makeKey();
  fs.renameSync(...[first.tenants[0], new Keys(newKey).tenants[0]].map((id) => stateFile(pillion, 'tenants', id)));

  pillion.env.PILLION_API_KEYS = newKey;
  const without = await pillion.host(LOOPBACK_SITES);
  expect(await lineOf((await laneOf(without, newKey)).text('observe'))).toMatch(
    /^\[STATE_UNUSABLE\] .*encrypted for another key .*PILLION_RETIRED_KEYS/,
  );
  await without.signal();
  expect(without.lines.join('\n')).toMatch(/"warning".*PILLION_RETIRED_KEYS/);

  pillion.env.PILLION_RETIRED_KEYS = key;
  const server = await pillion.host(LOOPBACK_SITES);
  await expect(server.connect(key)).rejects.toMatchObject({ code: 401 });
  expect(await site.tokensIn(await laneOf(server, newKey))).toEqual(everywhere(TOKEN));
});

thorough('a key keeps its logins in a named browser too, apart from those in the main one', async () => {
  const { key, pillion, site } = await start();
  const browser = await startBrowser(path.join(pillion.folder, 'lab'), ['--headless', '--remote-debugging-port=0']);
  onTestFinished(browser.end);
  pillion.env.PILLION_BROWSERS = `lab=http://127.0.0.1:${browser.port}`;
  const server = await pillion.host(LOOPBACK_SITES);
  const lane = await laneOf(server, key, { browser: 'lab' });
  await site.signIn(lane, TOKEN);
  await lane.call('destroyLane');
  expect(await site.tokensIn(await laneOf(server, key, { browser: 'lab' }))).toEqual(everywhere(TOKEN));
  expect(await site.tokensIn(await laneOf(server, key))).toEqual(everywhere());
  await server.signal();
});

test.runIf(THOROUGH && hasReleasedCommit)(
  'the cookies that the last release saved are encrypted at the start, and still sign in',
  async () => {
    const { key, pillion, site } = await start();
    const { PILLION_STATE, PILLION_API_KEYS } = pillion.env;
    const installed = { command: await buildRelease(), flags: [] };
    const release = makePillion({ PILLION_STATE, PILLION_API_KEYS }, { installed });
    try {
      await site.signIn(await laneOf(await release.host(LOOPBACK_SITES), key), TOKEN);
    } finally {
      await release.end();
    }
    expect(filesWith(pillion, TOKEN)).toHaveLength(1);

    const server = await pillion.host(LOOPBACK_SITES);
    expect(filesWith(pillion, TOKEN, 'tenants')).toEqual([]);
    expect((await site.tokensIn(await laneOf(server, key))).cookie).toBe(TOKEN);
  },
);
