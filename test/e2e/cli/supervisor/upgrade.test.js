import { connect } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { copyOfBuild, kill, readEvents, stateFile } from '../../../support/faults.js';
import { codeOf, entry, lineOf, tabOf } from '../../../support/pillion.js';
import { commandOf, isAlive, listensOnTcp, processesNamed, processesOf } from '../../../support/processes.js';
import { ownRecordingSite } from '../../../support/recording-site.js';
import { buildRelease, hasReleasedCommit } from '../../../support/released-build.js';
import { ownPillion, ownSite, whoIs } from '../../../support/shared.js';
import { prepareSurvivor, survivorPages } from '../../../support/survivor.js';
import { THOROUGH } from '../../../support/thorough.js';

/** Exactly one supervisor runs, and it belongs to the build that has this entry file. */
function expectSupervisorOf(pillion, buildEntry) {
  const commands = processesNamed(pillion.folder, 'supervisor.js').map(({ command }) => command);
  expect(commands).toEqual([expect.stringContaining(path.join(path.dirname(buildEntry), 'supervisor.js'))]);
}

test('a newer build takes over, after the running calls and without closing a tab', async () => {
  const [pillion, site] = [ownPillion(), await ownSite({ ...survivorPages })];
  const agent = await pillion.connect();
  const kept = await prepareSurvivor({ pillion, site }, await agent.lane({ isolated: true }));
  const lane = await agent.lane();
  await lane.open(site.url());
  const newerEntry = copyOfBuild(pillion.folder);
  const { supervisor } = (await pillion.status()).pids;
  const held = site.hold('/running');
  const running = lane.evaluate(`fetch('/running').then((answer) => answer.text())`);
  const response = await held;

  const newer = await pillion.connect({ command: [process.execPath, newerEntry] });
  await expect.poll(() => JSON.stringify(readEvents(pillion))).toContain('retiring');
  response.end('finished');
  expect(await running).toBe('finished');
  expect(await newer.inLane(lane.id).call('listTabs')).toHaveLength(1);
  // The older client goes on with the newer supervisor.
  await kept.expectReconnected();
  expectSupervisorOf(pillion, newerEntry);
  expect(isAlive(supervisor)).toBe(false);
});

test('a greeting with unknown fields is refused from an older relay, and makes way for a newer one', async () => {
  const pillion = ownPillion();
  await (await pillion.connect()).json('browserStatus');
  const { supervisor } = (await pillion.status()).pids;
  const greet = (version) => {
    const socket = connect(stateFile(pillion, 'run', 'supervisor.sock'));
    socket.write(`${JSON.stringify({ pillion: 2, verb: 'serve', version, builtAt: 1, rules: { later: true } })}\n`);
    return text(socket);
  };
  expect(await greet('0.0.1')).toContain('cannot read this greeting');
  expect(await greet('999.0.0')).toBe('');
  await expect.poll(() => isAlive(supervisor)).toBe(false);
  expect(JSON.stringify(readEvents(pillion))).toContain('retired');
});

describe.runIf(THOROUGH && hasReleasedCommit)('from the last release', () => {
  let command;
  beforeAll(async () => {
    command = await buildRelease();
  });

  /** A state folder, with `release` to use it through the released build. */
  async function start() {
    const [pillion, site] = [ownPillion({ PILLION_DISPLAY: 'xvnc' }), await ownSite(survivorPages)];
    const release = {
      connect: (...args) => pillion.connect({ command, args }),
      cli: (...args) => execa(command[0], [command[1], ...args], { env: pillion.env, extendEnv: false }),
    };
    return { pillion, site, release };
  }

  /** Connects a client of this build, whose first call waits until its own supervisor has taken over. */
  async function upgrade(pillion) {
    const agent = await pillion.connect();
    await agent.json('browserStatus');
    expectSupervisorOf(pillion, entry);
    return agent;
  }

  test('a state folder that was stopped keeps its logins, its local storage and its lock', async () => {
    const { pillion, site, release } = await start();
    const old = await (await release.connect()).lane();
    await old.open(site.url('/set'));
    await old.evaluate(`localStorage.token = 'kept'`);
    await release.cli('lock');
    await release.cli('stop', '--force');

    const agent = await upgrade(pillion);
    const status = await agent.json('browserStatus');
    expect(status).toMatchObject({ locked: true, lastStop: { why: 'pillion stop' } });
    expect(status.warnings).toBeUndefined();
    const lane = await agent.lane();
    expect(await whoIs(lane, site)).toBe('user=ann');
    expect(await codeOf(lane.act({ do: 'click', selector: 'body' }))).toBe('LOCKED');
    await pillion.cli('unlock');
    expect(await lane.evaluate('localStorage.token')).toBe('kept');
  });

  test('a state folder left by a reboot keeps its lanes, with their guards and the ids of their tabs', async () => {
    const { pillion, site, release } = await start();
    const client = await release.connect('--read-origins', site.url(''));
    const [limited, readOnly] = [await client.lane({ label: 'limited' }), await client.lane({ readOnly: true })];
    const tab = tabOf(await limited.open(site.url()));
    const { pids } = await pillion.status();
    await kill(client.pid, pids.supervisor, pids.chrome, pids.display);
    await expect.poll(() => processesOf(pillion.folder)).toEqual([]);

    const agent = await upgrade(pillion);
    expect((await agent.json('browserStatus')).warnings).toBeUndefined();
    expect((await pillion.status()).lanes).toContainEqual(
      expect.objectContaining({ lane: limited.id, label: 'limited' }),
    );
    const report = await agent.inLane(limited.id).open(site.url());
    expect(report).toContain(`Chrome went away, and with it ${tab}`);
    expect(tabOf(report)).not.toBe(tab);
    expect(await lineOf(agent.inLane(limited.id).open(site.url('/', 'localhost')))).toContain('may not reach');
    expect(await codeOf(agent.inLane(readOnly.id).act({ do: 'click', selector: 'body' }))).toBe('REFUSED');
  });

  test('a running supervisor gives way, and its Chrome, lanes and pages are kept', async () => {
    const { pillion, site, release } = await start();
    const client = await release.connect();
    const kept = await prepareSurvivor({ pillion, site }, await client.lane({ isolated: true }));
    const scripting = await client.lane();
    await scripting.open(site.url('/set'));
    const { pids } = await pillion.status();
    expect(commandOf(pids.chrome)).toContain('--remote-debugging-port');

    const agent = await upgrade(pillion);
    expect(isAlive(pids.supervisor)).toBe(false);
    await kept.expectReconnected();
    expect(await agent.inLane(scripting.id).run('return page.url()')).toBe(site.url('/set'));
    expect(await whoIs(await agent.lane(), site)).toBe('user=ann');
  });

  test('the next Chrome after an upgrade has the logins, and no debugging port', async () => {
    const { pillion, site, release } = await start();
    await (await (await release.connect()).lane()).open(site.url('/set'));
    const agent = await upgrade(pillion);
    expect((await pillion.cli('stop', '--force')).exitCode).toBe(0);
    expect(processesOf(pillion.folder)).toEqual([]);
    expect(await whoIs(await agent.lane(), site)).toBe('user=ann');
    expect(processesOf(pillion.folder).filter(({ pid }) => listensOnTcp(pid))).toEqual([]);
  });

  test("the old client's relay goes on, and its guards hold in its old lanes and its new ones", async () => {
    const { pillion, release } = await start();
    const form = '<input type=password><form method=post action=/buy><button>Buy</button></form>';
    const [home, forbidden] = [await ownRecordingSite('http', { '/': form }), await ownRecordingSite('http')];
    const client = await release.connect('--read-origins', home.origin, '--deny', 'credentials');
    const before = await client.lane();
    await before.open(home.url());

    await upgrade(pillion);
    const after = await client.lane();
    await after.open(home.url());
    for (const lane of [before, after]) {
      expect(await lineOf(lane.act({ do: 'fill', selector: 'input', text: 'x' }))).toContain('leaves to the person');
      expect(await lineOf(lane.act({ do: 'click', selector: 'button' }))).toContain('may only read');
      expect(await lineOf(lane.open(forbidden.url()))).toContain('may not reach');
      expect(await codeOf(lane.script(''))).toBe('REFUSED');
    }
    expect(home.log).not.toContain('POST /buy');
    expect(forbidden.connections).toBe(0);
    expectSupervisorOf(pillion, entry);
  });

  test('a lock that was set before an upgrade holds in the adopted pages', async () => {
    const { pillion, site, release } = await start();
    const lane = await (await release.connect()).lane();
    await lane.open(site.url());
    await release.cli('lock');
    await upgrade(pillion);
    expect(await codeOf(lane.act({ do: 'click', selector: 'button' }))).toBe('LOCKED');
    await pillion.cli('unlock');
    expect(await lane.act({ do: 'click', selector: 'button' })).toContain('button "1"');
  });
});
