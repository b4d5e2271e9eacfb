import { expect } from 'vitest';
import { kill } from '../../../support/faults.js';
import { processesOf } from '../../../support/processes.js';
import { ownPillion, ownSite } from '../../../support/shared.js';
import { prepareSurvivor, survivorPages } from '../../../support/survivor.js';
import { thorough } from '../../../support/thorough.js';

/** Opens a lane, then kills the supervisor and the only client. Chrome and the display go on running. */
async function abandon() {
  const [pillion, site] = [ownPillion({ PILLION_DISPLAY: 'xvnc' }), await ownSite(survivorPages)];
  const agent = await pillion.connect();
  const kept = await prepareSurvivor({ pillion, site }, await agent.lane({ isolated: true, label: 'kept' }));
  const { pids } = await pillion.status();
  await kill(agent.pid, pids.supervisor);
  return { pillion, kept, pids };
}

thorough(
  'with the supervisor and every client killed, status shows what is left and the next client adopts it',
  async () => {
    const { pillion, kept, pids } = await abandon();
    expect(await pillion.status()).toMatchObject({
      supervisor: 'stopped',
      browser: 'unsupervised',
      lanes: [{ label: 'kept', tabs: 1 }],
      pids: { ...pids, supervisor: null },
    });
    await kept.expectKept((await pillion.connect()).inLane(kept.id));
  },
);

thorough('with the supervisor and every client killed, stop ends what is left', async () => {
  const { pillion } = await abandon();
  expect(await pillion.cli('stop')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('"kept"') });
  expect((await pillion.cli('stop', '--force')).exitCode).toBe(0);
  expect(processesOf(pillion.folder)).toEqual([]);
});
