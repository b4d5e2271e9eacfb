import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { copyOfBuild, kill, probe, stateFile } from '../../test/support/faults.js';
import { isAlive, processesOf } from '../../test/support/processes.js';
import { CLIENTS } from './crowd.mjs';

/** The faults, by name. `victim` is a lane that does no other work. */
export function faultsFor({ rig, crowd, victim, random, settings }) {
  const pids = async () => (await rig.status()).pids;
  const killPart = async (name) => kill(...[(await pids())[name]].filter(isAlive));
  const inVictim = async (expression) => {
    await crowd.call(victim, 'evaluate', { expression: `void setTimeout(() => { ${expression} })` });
    await sleep(1000);
  };
  const killClients = async (places) => {
    const clients = await Promise.all(places.map((place) => crowd.clients[place]));
    for (const client of clients) client.killed = true;
    await kill(...clients.map(({ pid }) => pid));
  };
  const everyClient = [...Array(CLIENTS).keys()];

  return {
    async 'a renderer is killed'() {
      const renderers = processesOf(rig.folder).filter(({ command }) => command.includes('--type=renderer'));
      await kill(random.pick(renderers).pid);
    },
    'a page loops': () => inVictim('for (;;);'),
    'a dialog is left open': () => inVictim('confirm("Sure?")'),
    'a navigation gets no headers': () => inVictim('location = "/never"'),
    'a script host dies': () => crowd.call(victim, 'script', { source: `process.kill(process.pid, 'SIGKILL')` }),
    'the CDP worker dies': () => probe(rig, 'killWorker'),
    'its socket is cut': () => probe(rig, 'cutSocket'),
    'Chrome is killed': () => killPart('chrome'),
    'the display is killed': () => killPart('display'),
    'Chrome freezes': async () => process.kill((await pids()).chrome, 'SIGSTOP'),
    'the supervisor is killed': () => killPart('supervisor'),
    async 'the supervisor and every client are killed'() {
      const { supervisor } = await pids();
      await Promise.all([killClients(everyClient), kill(supervisor)]);
      for (const place of everyClient) crowd.reconnect(place);
    },
    async 'a newer build starts'() {
      const { call, client } = await rig.connect(settings, [], copyOfBuild(rig.folder));
      await call('browserStatus', {}, { timeout: 120_000 });
      await client.close();
    },
    async 'the record of processes is damaged'() {
      const { supervisor } = await pids();
      process.kill(supervisor, 'SIGSTOP');
      fs.writeFileSync(stateFile(rig, 'processes.json'), '{"vers');
      await kill(supervisor);
    },
    async 'the supervisor sleeps'() {
      const { supervisor } = await pids();
      process.kill(supervisor, 'SIGSTOP');
      await sleep(2000);
      process.kill(supervisor, 'SIGCONT');
    },
    'the clock jumps': () => probe(rig, 'setClock', (random.below(20) - 10) * 60_000),
    async 'a client is killed'() {
      const place = random.below(CLIENTS);
      await killClients([place]);
      crowd.reconnect(place);
    },
    'a call is cancelled': () =>
      crowd.call(victim, 'evaluate', { expression: 'new Promise(() => {})' }, { signal: AbortSignal.timeout(500) }),
  };
}
