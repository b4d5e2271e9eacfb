import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { readState } from '../../../support/faults.js';
import { HAS_KEYRING, startKeyring } from '../../../support/keyring.js';
import { codeOf, entry, root } from '../../../support/pillion.js';
import { fillSecret, holds, readAllFiles, SEED, validCodes } from '../../../support/secrets.js';
import { ownPillion, ownSite } from '../../../support/shared.js';
import { THOROUGH } from '../../../support/thorough.js';

// Only on Linux can a test keep `pillion secret` from the real keyring, by naming a session bus of its own.
const ON_LINUX = process.platform === 'linux';

/** A Pillion whose session bus is a socket in its own folder. `secret` runs the command with this input. */
function makeSecretCommand(settings) {
  const pillion = ownPillion(settings);
  const { env, folder } = pillion;
  env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${path.join(folder, 'bus')}`;
  const secret = (input, ...args) =>
    execa(process.execPath, [entry, 'secret', ...args], { env, extendEnv: false, reject: false, input });
  return { pillion, secret };
}

describe.runIf(ON_LINUX)('pillion secret set', () => {
  test.for([
    ['no origin', '', ['bank'], 2],
    ['a wildcard in the origin', 'value', ['bank', '--origin', '*.bank.test'], 2],
    ['a value on the command line, without repeating it', '', ['bank', 'LEAK', '--origin', 'bank.test'], 2],
    ['an empty value', '\n', ['bank', '--origin', 'bank.test'], 1],
  ])('refuses %s', async ([, input, args, code]) => {
    const { exitCode, stderr } = await makeSecretCommand().secret(input, 'set', ...args);
    expect(exitCode).toBe(code);
    expect(stderr).not.toContain('LEAK');
  });

  test.for([
    ['several lines', 'LEAK\nuser: a\n', [], 'several lines'],
    ['UTF-16', Buffer.from('LEAK\r\n', 'utf16le'), [], 'not UTF-8'],
    ['a password in place of a seed', 'LEAK 0123456789 LEAK', ['--totp'], 'a seed has'],
  ])('refuses %s, and names the cause', async ([, input, flags, cause]) => {
    const { stderr } = await makeSecretCommand().secret(input, 'set', 'bank', '--origin', 'bank.test', ...flags);
    expect(stderr).toContain(cause);
    expect(stderr).not.toContain('LEAK');
  });

  test('says what to do where there is no keyring', async () => {
    const { exitCode, stderr } = await makeSecretCommand().secret('value', 'set', 'bank', '--origin', 'bank.test');
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/^\[KEYRING_FAILED\] .* -- .*PILLION_SECRET_<NAME>/);
  });
});

describe.runIf(THOROUGH && ON_LINUX && HAS_KEYRING)('with a keyring', () => {
  async function start(settings) {
    const { pillion, secret } = makeSecretCommand(settings);
    const site = await ownSite({ '/': '<input id=a>' });
    await startKeyring(pillion.env, pillion.folder);
    async function openField() {
      const lane = await (await pillion.connect()).lane();
      await lane.open(site.url());
      return lane;
    }
    const setBank = () => secret('kept LEAK \r\n', 'set', 'bank', '--origin', site.url());
    return { pillion, site, secret, openField, setBank };
  }

  test('the doctor finds it', async () => {
    expect((await (await start()).pillion.cli('doctor')).stdout).toMatch(/^ok +keyring/m);
  });

  test('the value goes into the keyring, and only the name and origin into the state folder', async () => {
    const { pillion, site, secret, setBank } = await start({
      PILLION_SECRET_SHOP_LOGIN: 'from the environment',
      PILLION_SECRET_SHOP_LOGIN_ORIGIN: 'https://shop.test',
    });
    expect((await setBank()).stdout).toContain('Stored bank');
    expect((await secret('', 'list')).stdout).toMatch(/^SHOP_LOGIN +http\S+ +environment\nbank +http\S+ +keyring$/);
    const sample = JSON.parse(fs.readFileSync(path.join(root, 'test/formats/1/secrets.json'), 'utf8'));
    sample.secrets[0].origin = site.url('');
    expect(readState(pillion, 'secrets.json')).toEqual(sample);
    expect(fs.readdirSync(path.join(pillion.env.HOME, '.local/share/keyrings'))).toContain('login.keyring');
  });

  test('a running supervisor sees a secret come and go, and goes on masking it', async () => {
    const { pillion, secret, openField, setBank } = await start();
    const lane = await openField();
    await setBank();
    await lane.act(fillSecret('#a', 'bank'));
    expect(await holds(lane, 'a', 'kept LEAK ')).toBe(true);
    expect((await secret('', 'rm', 'BANK')).exitCode).toBe(0);
    expect(await codeOf(lane.act(fillSecret('#a', 'bank')))).toBe('NOT_FOUND');
    expect(await lane.evaluate('a.value')).toBe('[secret:bank] ');
    expect((await secret('', 'rm', 'bank')).stderr).toMatch(/^\[NOT_FOUND\]/);
    expect(readAllFiles(pillion).join()).not.toContain('LEAK');
  });

  test('--totp stores a seed, whose current code is typed', async () => {
    const { pillion, site, secret, openField } = await start();
    const grouped = SEED.toLowerCase().replace(/.{4}/g, '$& ');
    const { stdout } = await secret(`${grouped}\n`, 'set', 'app', '--origin', site.url(), '--totp');
    expect(stdout).toContain('its current code');
    const lane = await openField();
    await lane.act(fillSecret('#a', 'app'));
    expect(await lane.evaluate(`${JSON.stringify(validCodes())}.includes(a.value)`)).toBe(true);
    expect(readAllFiles(pillion).join()).not.toContain(SEED);
  });

  /** Presses keys at the prompt. util-linux's `script` gives the command a terminal, and prints all that it shows. */
  async function typeAtPrompt({ pillion, site }, keys) {
    const command = `"$NODE" "$ENTRY" secret set pin --origin ${site.url('')}`;
    const env = { ...pillion.env, NODE: process.execPath, ENTRY: entry, TERM: 'xterm' };
    const terminal = execa('script', ['-qec', command, '/dev/null'], { env, extendEnv: false, reject: false });
    await once(terminal.stdout, 'data');
    terminal.stdin.write(keys);
    return terminal;
  }

  test('Ctrl+C and Ctrl+D cancel the prompt', async () => {
    const keyring = await start();
    const cancelled = { exitCode: 1, stdout: expect.stringContaining('[CANCELLED]') };
    for (const keys of ['LEAK\x03', '\x04']) expect(await typeAtPrompt(keyring, keys)).toMatchObject(cancelled);
  });

  test('the prompt shows nothing of the value, and obeys Ctrl+U and Backspace', async () => {
    const keyring = await start();
    expect((await typeAtPrompt(keyring, 'slip\x15é LEAKS\x7f\r')).stdout).toMatch(/^pin for http\S+: \s+Stored pin/);
    const lane = await keyring.openField();
    await lane.act(fillSecret('#a', 'pin'));
    expect(await holds(lane, 'a', 'é LEAK')).toBe(true);
  });
});
