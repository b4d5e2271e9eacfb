import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { kill, PROBED, readState, stateFile } from '../../../support/faults.js';
import { codeOf, lineOf, root } from '../../../support/pillion.js';
import { isAlive } from '../../../support/processes.js';
import { ownPillion, whoIs } from '../../../support/shared.js';
import { startSignedIn } from '../../../support/signed-in.js';
import { thorough } from '../../../support/thorough.js';

// The files in the state folder are old, damaged or out of room.

const samples = path.join(root, 'test', 'formats');

// A later version's folder has only the files that changed in it.
const withLanes = fs.readdirSync(samples).filter((version) => fs.existsSync(path.join(samples, version, 'lanes.json')));

test.for(withLanes)('a state folder of format %s opens with its lanes', async (version) => {
  // The sample names a secret, which must not be looked for in a real keyring.
  const pillion = ownPillion({ DBUS_SESSION_BUS_ADDRESS: 'disabled:' });
  fs.cpSync(path.join(samples, version), pillion.env.PILLION_STATE, { recursive: true });
  const agent = await pillion.connect();
  expect(await lineOf(agent.inLane('00000000000000a2').call('listTabs'))).toContain('expired after 5 minutes');
  expect(await lineOf(agent.inLane('00000000000000a3').call('listTabs'))).toContain('destroyLane');
  const lane = agent.inLane('00000000000000a1');
  expect(await codeOf(lane.script(''))).toBe('REFUSED');
  expect(await codeOf(lane.text('observe'))).toBe('HANDOFF_CANCELLED');
  expect(await lane.text('observe')).toMatch(/^tab t13 .*with it t7, t12/s);
  expect(await agent.json('browserStatus')).toMatchObject({ lanes: 1, lastStop: { why: 'idle' } });
});

/** Kills the supervisor, and changes one of its files before the next one starts. Gives the new text. */
async function spoil(pillion, name, change) {
  await kill((await pillion.status()).pids.supervisor);
  const text = change(fs.readFileSync(stateFile(pillion, name), 'utf8'));
  fs.writeFileSync(stateFile(pillion, name), text);
  return text;
}

thorough('a file from a newer Pillion is refused, and left as it is', async () => {
  const pillion = ownPillion();
  const agent = await pillion.connect();
  await agent.lane();
  const newer = await spoil(pillion, 'lanes.json', (text) => text.replace('"version":1', '"version":2'));
  expect(await lineOf(agent.lane())).toMatch(/^\[STATE_UNUSABLE\] .*lanes.json.*newer/);
  expect(fs.readFileSync(stateFile(pillion, 'lanes.json'), 'utf8')).toBe(newer);
});

thorough('a damaged list of lanes is set aside, and their tabs go to orphan', async () => {
  const { pillion, site, agent, lane } = await startSignedIn({ PILLION_DISPLAY: 'xvnc' });
  const half = await spoil(pillion, 'lanes.json', (text) => text.slice(0, text.length / 2));
  expect(await lineOf(lane.call('listTabs'))).toMatch(/LANE_NOT_FOUND.*damaged/);
  expect(fs.readFileSync(stateFile(pillion, 'lanes.json.damaged'), 'utf8')).toBe(half);
  await expect.poll(() => agent.inLane('orphan').call('listTabs')).toMatchObject([{ url: site.url('/set') }]);
  expect((await agent.json('browserStatus')).warnings).toEqual([expect.stringContaining('lanes.json.damaged')]);
});

thorough('with a damaged list of processes, the old Chrome is found and closed cleanly', async () => {
  const { pillion, site, agent, go, pids } = await startSignedIn({ PILLION_DISPLAY: 'xvnc' });
  site.pages['/'] = `<script>fetch('/late').then(() => fetch('/signed-in'))</script>`;
  const late = site.hold('/late');
  await go('/');
  const { chrome, display } = await pids();
  await spoil(pillion, 'processes.json', () => '\0\0\0');
  // No supervisor is there to flush this cookie, so it is kept only if Chrome is closed cleanly.
  (await late).writeHead(200, { 'set-cookie': 'user=bob; HttpOnly' }).end();
  await site.saw('/signed-in');
  expect(await whoIs(await agent.lane(), site)).toBe('user=bob');
  expect([chrome, display].filter(isAlive)).toEqual([]);
});

describe('with no room on the disk', () => {
  async function start() {
    const pillion = ownPillion(PROBED);
    const agent = await pillion.connect();
    const lane = await agent.lane();
    const { supervisor } = (await pillion.status()).pids;
    const limitFileSize = (size) => execa('prlimit', [`--pid=${supervisor}`, `--fsize=${size}:`]);
    return { pillion, agent, lane, limitFileSize };
  }

  test('Chrome is not started', async () => {
    const { pillion, lane, limitFileSize } = await start();
    await limitFileSize(0);
    expect(await lineOf(lane.text('observe'))).toMatch(/^\[STATE_UNUSABLE\] .*free some space/);
    expect(fs.existsSync(stateFile(pillion, 'profile'))).toBe(false);
  });

  thorough('open lanes go on, nothing that needs a file is promised, and the records stay whole', async () => {
    const { pillion, agent, lane, limitFileSize } = await start();
    await limitFileSize(0);
    expect(await codeOf(lane.text('observe'))).toBe('STATE_UNUSABLE');
    await limitFileSize('unlimited');
    await lane.text('observe');

    await limitFileSize(0);
    expect(await codeOf(agent.lane())).toBe('STATE_UNUSABLE');
    expect(await lineOf(lane.evaluate('"x".repeat(1e5)'))).toMatch(/^.STATE_UNUSABLE.*ran.*xxx/);
    expect(await lane.text('observe', { tab: 'new' })).toMatch(/^tab t2/);
    expect((await agent.json('browserStatus')).warnings).toEqual([expect.stringContaining('lanes.json')]);
    expect(readState(pillion, 'lanes.json').lastTab).toBe(1);

    await limitFileSize('unlimited');
    await agent.lane();
    expect(readState(pillion, 'lanes.json').lastTab).toBe(2);
    expect((await agent.json('browserStatus')).warnings).toBeUndefined();
  });
});
