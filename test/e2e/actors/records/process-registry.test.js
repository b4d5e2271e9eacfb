import fs from 'node:fs';
import os from 'node:os';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { executable, offlineFlags } from '../../../support/chromium.js';
import { kill, readState, stateFile } from '../../../support/faults.js';
import { isAlive, processesOf } from '../../../support/processes.js';
import { whoIs } from '../../../support/shared.js';
import { startSignedIn } from '../../../support/signed-in.js';
import { thorough } from '../../../support/thorough.js';

/** The person's own browser. Chrome would take it for a hung copy of itself, if it had the pid in the profile's lock. */
function startBystander() {
  const profile = fs.mkdtempSync(`${os.tmpdir()}/bystander-`);
  const flags = [
    ...offlineFlags,
    '--headless',
    '--no-sandbox',
    '--remote-debugging-port=0',
    `--user-data-dir=${profile}`,
  ];
  const bystander = execa(executable, flags, { detached: true, reject: false });
  onTestFinished(async () => {
    process.kill(-bystander.pid, 'SIGKILL');
    await bystander;
    fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  });
  return bystander.pid;
}

thorough('after a reboot, nothing stale is in the way, and no program that has an old pid is signalled', async () => {
  const { pillion, site, agent, pids } = await startSignedIn({ PILLION_DISPLAY: 'xvnc' });
  await pillion.stop();
  await (await agent.lane()).text('observe');
  await kill(...Object.values(await pids()));
  await expect.poll(() => processesOf(pillion.folder)).toEqual([]);

  const bystander = startBystander();
  const reusePid = (key, value) => (key === 'pid' ? bystander : value);
  fs.writeFileSync(
    stateFile(pillion, 'processes.json'),
    JSON.stringify(readState(pillion, 'processes.json'), reusePid),
  );
  fs.rmSync(stateFile(pillion, 'profile', 'SingletonLock'));
  fs.symlinkSync(`${os.hostname()}-${bystander}`, stateFile(pillion, 'profile', 'SingletonLock'));
  fs.mkdirSync(stateFile(pillion, 'starting.lock'));
  fs.utimesSync(stateFile(pillion, 'starting.lock'), 0, 0);

  expect(await pids()).toEqual({ supervisor: null, chrome: null, display: null });
  expect(await whoIs(await agent.lane(), site)).toBe('user=ann');
  await pillion.stop();
  expect(isAlive(bystander)).toBe(true);
});
