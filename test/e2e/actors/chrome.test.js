import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { executable, offlineFlags } from '../../support/chromium.js';
import { codeOf, lineOf } from '../../support/pillion.js';
import { listensOnTcp, processesOf } from '../../support/processes.js';
import { ownPillion } from '../../support/shared.js';
import { startSignedIn } from '../../support/signed-in.js';
import { thorough } from '../../support/thorough.js';

const withFlag = (flag) => ({ PILLION_CHROME_ARGS: JSON.stringify([...offlineFlags, flag]) });

describe('the connection to Chrome', () => {
  async function start(settings) {
    const { pillion, lane } = await startSignedIn({ PILLION_DISPLAY: 'xvnc', ...settings });
    return {
      listening: processesOf(pillion.folder).filter(({ pid }) => listensOnTcp(pid)),
      webdriver: await lane.evaluate('navigator.webdriver'),
    };
  }

  test('opens no port by default, and pages see an ordinary browser', async () => {
    expect(await start()).toEqual({ listening: [], webdriver: false });
  });

  thorough('opens a port under PILLION_DEBUG=port', async () => {
    const { listening, webdriver } = await start({ PILLION_DEBUG: 'port' });
    expect(listening.map(({ command }) => command)).toEqual([expect.stringContaining('--remote-debugging-port')]);
    expect(webdriver).toBe(false);
  });
});

test('a missing Chrome is named, and the lane stays open', async () => {
  const agent = await ownPillion({ PILLION_CHROME: '~/bin/chrome' }).connect();
  const lane = await agent.lane();
  expect(await lineOf(lane.text('observe'))).toMatch(/^\[CHROME_NOT_FOUND\] .*~\/bin\/chrome/);
  expect(await codeOf(lane.call('showBrowser'))).toBe('CHROME_NOT_FOUND');
  expect(await agent.json('browserStatus')).toMatchObject({ lanes: 1, claims: 0 });
});

thorough('a Chrome that will not start is tried four times and quoted, and works once it is mended', async () => {
  const pillion = ownPillion({ PILLION_CHROME: '~/chrome' });
  const lane = await (await pillion.connect()).lane();
  expect(await codeOf(lane.script(''))).toBe('CHROME_NOT_FOUND');
  const install = (body) =>
    fs.writeFileSync(path.join(pillion.env.HOME, 'chrome'), `#!/bin/sh\n${body}`, { mode: 0o755 });

  install('echo try >> "$HOME/tries"; echo "libfoo is missing" >&2; exit 127');
  expect(await lineOf(lane.script(''))).toMatch(/^\[BROWSER_FAILED\] .*libfoo is missing/);
  expect(fs.readFileSync(path.join(pillion.env.HOME, 'tries'), 'utf8')).toBe('try\n'.repeat(4));

  install(`exec "${executable}" "$@"`);
  expect(await lane.run('return 1')).toBe(1);
});

thorough("a headless window that the user's flags have maximised is left so", async () => {
  const lane = await (await ownPillion(withFlag('--start-maximized')).connect()).lane();
  expect(await lane.evaluate('innerWidth')).toBe(1280);
});

thorough('a profile keeps the password store that it began with', async () => {
  const { pillion } = await startSignedIn();
  await pillion.stop();
  const lane = await (await pillion.connect({ env: withFlag('--password-store=kwallet6') })).lane();
  expect(await lineOf(lane.text('observe'))).toMatch(/^\[BAD_SETTING\] .*it uses basic/);
});
