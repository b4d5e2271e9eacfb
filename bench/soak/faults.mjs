import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { copyOfBuild, kill, probe, stateFile } from '../../test/support/faults.js';
import { isAlive, processesOf } from '../../test/support/processes.js';
import { CLIENTS } from './workload.mjs';

/** The faults, by name. `faultLane` is a lane that does no other work. */
export function faultsFor({ fixture, workload, faultLane, random, settings }) {
  const pids = async () => (await fixture.status()).pids;
  const killPart = async (name) => kill(...[(await pids())[name]].filter(isAlive));
  const inFaultLane = async (expression) => {
    await workload.call(faultLane, 'evaluate', { expression: `void setTimeout(() => { ${expression} })` });
    await sleep(1000);
  };
  const killClients = async (places) => {
    const clients = await Promise.all(places.map((place) => workload.clients[place]));
    for (const client of clients) client.killed = true;
    await kill(...clients.map(({ pid }) => pid));
  };
  const everyClient = [...Array(CLIENTS).keys()];

  return {
    async 'a renderer is killed'() {
      const renderers = processesOf(fixture.folder).filter(({ command }) => command.includes('--type=renderer'));
      await kill(random.pick(renderers).pid);
    },
    'a page loops': () => inFaultLane('for (;;);'),
    'a dialog is left open': () => inFaultLane('confirm("Sure?")'),
    'a navigation gets no headers': () => inFaultLane('location = "/never"'),
    'a script host dies': () => workload.call(faultLane, 'script', { source: `process.kill(process.pid, 'SIGKILL')` }),
    'the CDP worker dies': () => probe(fixture, 'killWorker'),
    'its socket is cut': () => probe(fixture, 'cutSocket'),
    'Chrome is killed': () => killPart('chrome'),
    'the display is killed': () => killPart('display'),
    'Chrome freezes': async () => process.kill((await pids()).chrome, 'SIGSTOP'),
    'the supervisor is killed': () => killPart('supervisor'),
    async 'the supervisor and every client are killed'() {
      const { supervisor } = await pids();
      await Promise.all([killClients(everyClient), kill(supervisor)]);
      for (const place of everyClient) workload.reconnect(place);
    },
    async 'a newer build starts'() {
      const { call, client } = await fixture.connect(settings, [], copyOfBuild(fixture.folder));
      await call('browserStatus', {}, { timeout: 120_000 });
      await client.close();
    },
    async 'the record of processes is damaged'() {
      const { supervisor } = await pids();
      process.kill(supervisor, 'SIGSTOP');
      fs.writeFileSync(stateFile(fixture, 'processes.json'), '{"vers');
      await kill(supervisor);
    },
    async 'the supervisor sleeps'() {
      const { supervisor } = await pids();
      process.kill(supervisor, 'SIGSTOP');
      await sleep(2000);
      process.kill(supervisor, 'SIGCONT');
    },
    'the clock jumps': () => probe(fixture, 'setClock', (random.below(20) - 10) * 60_000),
    async 'a client is killed'() {
      const place = random.below(CLIENTS);
      await killClients([place]);
      workload.reconnect(place);
    },
    'a call is cancelled': () =>
      workload.call(
        faultLane,
        'evaluate',
        { expression: 'new Promise(() => {})' },
        { signal: AbortSignal.timeout(500) },
      ),
  };
}
