import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { GREEN, shareHandoffs } from '../../../support/handoffs.js';
import { failure } from '../../../support/pillion.js';
import { isAlive } from '../../../support/processes.js';
import { describeThorough } from '../../../support/thorough.js';

const pages = { '/': `<body style="margin:0;height:100vh;background:${GREEN}" onclick="document.title='clicked'">` };

describeThorough('a handoff on a display that fails', () => {
  const shared = shareHandoffs(pages, { PILLION_DISPLAY: 'xvnc' }, { fresh: true });

  test('a display that has hung is reported, and the handoff goes on when it wakes', async () => {
    const lane = await shared.laneAt('/');
    const { url } = await lane.call('showBrowser');
    const { display } = (await shared.pillion.status()).pids;
    process.kill(display, 'SIGSTOP');
    const { code, line } = await failure(lane.call('showBrowser')).finally(() => process.kill(display, 'SIGCONT'));
    expect([code, line]).toEqual(['DISPLAY_FAILED', expect.stringContaining(`pid ${display}`)]);
    expect(await lane.call('showBrowser')).toMatchObject({ state: 'shown', url });
  });

  test('a display whose socket was deleted is shown by screencast', async () => {
    const lane = await shared.laneAt('/');
    fs.rmSync(path.join(shared.pillion.env.PILLION_STATE, 'run', 'vnc.sock'));
    const viewer = await shared.callPerson(lane);
    await viewer.click(GREEN);
    await expect.poll(async () => (await lane.call('listTabs'))[0].title).toBe('clicked');
  });

  test('a display that has ended is replaced, and the next handoff has a live screen', async () => {
    const lane = await shared.laneAt('/');
    const { pids } = await shared.pillion.status();
    await lane.call('showBrowser');
    const waiting = lane.call('showBrowser', { waitSeconds: 60 });
    await lane.call('showBrowser');
    process.kill(pids.display, 'SIGKILL');
    expect(await waiting).toMatchObject({ outcome: 'withdrawn' });
    await lane.open(shared.site.url('/'));
    await (await shared.callPerson(lane)).find(GREEN);
    expect((await shared.pillion.status()).pids.display).not.toBe(pids.display);
  });

  test('an adopted display that has ended is not offered as a screen', async () => {
    const lane = await shared.laneAt('/');
    const { pids } = await shared.pillion.status();
    process.kill(pids.supervisor, 'SIGKILL');
    await expect.poll(() => isAlive(pids.supervisor)).toBe(false);
    expect(await lane.call('showBrowser')).toMatchObject({ state: 'shown' });
    // A running Chrome would exit with its display, and that alone would end the handoff.
    process.kill(pids.chrome, 'SIGSTOP');
    process.kill(pids.display, 'SIGKILL');
    await expect.poll(() => isAlive(pids.display), { interval: 5 }).toBe(false);
    const reply = await lane.text('showBrowser').catch(String);
    if (isAlive(pids.chrome)) process.kill(pids.chrome, 'SIGCONT');
    // The supervisor's periodic check may notice first, and withdraw the handoff.
    expect(reply).toMatch(/DISPLAY_FAILED.*has ended|"withdrawn"/);
  });
});
