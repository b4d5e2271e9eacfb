import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { pathsOf } from '../../../src/actors/paths.ts';
import { decryptLogins } from '../../../src/core/logins/login-file.ts';
import { cookieOf } from '../../../src/core/logins/site-data.ts';
import { encryptSavedLogins } from '../../../src/hosted/encrypt-saved-logins.ts';
import { Keys } from '../../../src/hosted/keys.ts';

/** The key that test/formats/2/cookies.json is encrypted with. */
const keys = new Keys('0123456789abcdef'.repeat(4));
const sample = (version) => fs.readFileSync(new URL(`../../formats/${version}/cookies.json`, import.meta.url), 'utf8');

/** Starts a server's state folder that has one file, and gives the warnings and the file's text afterwards. */
async function start(name, text, tenant = keys.tenants[0]) {
  const paths = pathsOf(fs.mkdtempSync(path.join(os.tmpdir(), 'pillion-')));
  onTestFinished(() => fs.rmSync(paths.state, { recursive: true }));
  const file = path.join(paths.state, 'tenants', tenant, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
  return { warnings: await encryptSavedLogins(paths, keys), text: fs.readFileSync(file, 'utf8') };
}

test.for([1, 2])('the cookies of version %i are encrypted after a start, and whole', async (version) => {
  const { warnings, text } = await start('cookies.json', sample(version));
  expect(warnings).toEqual([]);
  const { tenant, entries } = await decryptLogins(text, keys.loginKeys);
  expect(tenant).toBe(keys.tenants[0]);
  expect(entries.map(cookieOf)).toEqual(JSON.parse(sample(1)).cookies);
});

test('what an earlier version set aside is encrypted too', async () => {
  expect((await start('cookies.json.damaged', sample(1).slice(0, -20))).text).not.toContain('127.0.0.1');
});

test('cookies in the clear that no key owns are named, and left', async () => {
  const { warnings, text } = await start('cookies.json', sample(1), 'revoked');
  expect(warnings).toEqual([expect.stringMatching(/revoked.*not encrypted/)]);
  expect(text).toBe(sample(1));
});

test('a file that has been altered, or is from a later version, does not open', async () => {
  const { jwe, ...rest } = JSON.parse(sample(2));
  const altered = jwe.replace(/.(?=.{40}$)/, (sign) => (sign === 'A' ? 'B' : 'A'));
  expect(await decryptLogins(JSON.stringify({ ...rest, jwe: altered }), keys.loginKeys)).toBe('damaged');
  expect(await decryptLogins('{"version":3}', keys.loginKeys)).toBe('newer');
});
