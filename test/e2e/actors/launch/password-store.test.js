import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { leanFlags } from '../../../support/chromium.js';
import { readState, stateFile } from '../../../support/faults.js';
import { HAS_KEYRING, startKeyring } from '../../../support/keyring.js';
import { lineOf } from '../../../support/pillion.js';
import { cookiePages, ownPillion, ownSite, whoIs } from '../../../support/shared.js';
import { THOROUGH } from '../../../support/thorough.js';

describe.runIf(THOROUGH && process.platform === 'linux' && HAS_KEYRING)('on a desktop with a keyring', () => {
  async function start() {
    const pillion = ownPillion();
    const site = await ownSite(cookiePages);
    /** Stops Pillion, and gives a lane of a client that starts it again with these variables. */
    async function restart(env) {
      await pillion.disconnect();
      await pillion.stop();
      return (await pillion.connect({ env })).lane();
    }
    async function startDesktop(name) {
      const folder = path.join(pillion.folder, name);
      fs.mkdirSync(folder);
      const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${path.join(folder, 'bus')}` };
      return { env, ...(await startKeyring({ ...pillion.env, ...env, HOME: folder }, folder)) };
    }
    return { pillion, site, restart, startDesktop };
  }

  /** In Chrome's database, a cookie's value follows its name, and starts with v10 for `basic` or v11 for a keyring. */
  const encryptionsIn = (pillion) =>
    fs.readFileSync(stateFile(pillion, 'profile', 'Default', 'Cookies'), 'latin1').match(/(?<=user)v1\d/g);

  test('a basic profile moves to the keyring with its logins, and is never started where it would lose them', async () => {
    const { pillion, site, restart, startDesktop } = await start();
    await (await restart()).open(site.url('/set'));
    await pillion.stop();
    expect(encryptionsIn(pillion)).toEqual(['v10']);
    fs.copyFileSync(new URL('../../../formats/1/profile.json', import.meta.url), stateFile(pillion, 'profile.json'));

    const [desktop, other] = [await startDesktop('desktop'), await startDesktop('other')];
    expect(await whoIs(await restart(desktop.env), site)).toBe('user=ann');
    await pillion.stop();
    expect(encryptionsIn(pillion)).toEqual(['v11']);

    expect(await lineOf((await restart()).text('observe'))).toMatch(/^\[BAD_SETTING\] .*no D-Bus session/);
    expect(await lineOf((await restart(other.env)).text('observe'))).toMatch(
      /^\[KEYRING_FAILED\] .*lacks this profile/,
    );
    // A client that is told of no session finds the one that the keyring was last in.
    expect(await whoIs(await restart({ DBUS_SESSION_BUS_ADDRESS: '' }), site)).toBe('user=ann');
    await desktop.lock();
    expect(await lineOf((await restart(desktop.env)).text('observe'))).toMatch(
      /^\[KEYRING_FAILED\] Chrome was not started/,
    );
    expect(encryptionsIn(pillion)).toEqual(['v11']);
  });

  test('a profile stays basic if it is asked to, or while the keyring is locked', async () => {
    const { pillion, site, restart, startDesktop } = await start();
    const desktop = await startDesktop('desktop');
    const PILLION_CHROME_ARGS = JSON.stringify([...leanFlags, '--password-store=basic']);
    await (await restart({ ...desktop.env, PILLION_CHROME_ARGS })).open(site.url('/set'));
    await desktop.lock();
    expect(await whoIs(await restart(desktop.env), site)).toBe('user=ann');
    expect(readState(pillion, 'profile.json').passwordStore).toBe('basic');
  });
});
