import { expect, test } from 'vitest';
import { approvalLink, openApproval } from '../../../../../support/approver.js';
import { click, shareWithBank } from '../../../../../support/bank.js';
import { kill } from '../../../../../support/faults.js';
import { codeOf, lineOf } from '../../../../../support/pillion.js';
import { ownPillion } from '../../../../../support/shared.js';
import { thorough } from '../../../../../support/thorough.js';

const shared = shareWithBank(
  {
    // The site's event makes this page send its form in both ways. It reports when it has tried, and when it has failed.
    '/waits': `<form method="post" action="/posted" target="side"><button type="button">Send</button></form><iframe name="side"></iframe>
      <script>new EventSource('/events').onmessage = () => {
        document.forms[0].submit();
        fetch('/fetched', { method: 'POST' }).catch(() => fetch('/failed'));
        setTimeout(() => fetch('/tried'), 100);
      }</script>`,
    '/fetches': `<button onclick="fetch('/fetched', { method: 'POST' }).catch(() => (this.textContent = 'Failed'))">Send</button>`,
  },
  {},
  { fresh: true },
);

const under = (kind) => shared.pillion.connect({ args: ['--confirm', kind] });
const killSupervisor = async () => kill((await shared.pillion.status()).pids.supervisor);

/** Opens `/waits`, and gives the function that makes it send. */
async function openWaiting(lane) {
  const events = new Promise((resolve) => {
    shared.bank.pages['/events'] = (_, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
      resolve(response);
    };
  });
  await lane.open(shared.bank.url('/waits'));
  const stream = await events;
  return () => stream.write('data: now\n\n');
}

test('a held form is never sent if the supervisor is killed, and can be sent afresh', async () => {
  const lane = await shared.laneAtBank('/', {}, await under('submit'));
  expect(await codeOf(lane.act(click('#pay')))).toBe('CONFIRMATION_PENDING');
  await approvalLink(shared.pillion);
  await killSupervisor();
  expect(await lane.text('observe')).toMatch(/^notice .*was not sent/m);
  expect(shared.writes()).toEqual([]);
  expect(await codeOf(lane.act(click('#pay')))).toBe('CONFIRMATION_PENDING');
  await (await openApproval(shared.pillion)).allow();
  await expect.poll(shared.writes).toEqual(['POST /pay']);
});

thorough("what a page posts while no supervisor runs is not sent, and another agent's request only waits", async () => {
  // The guard is the calling client's, and not that of the client which opened the lane.
  const lane = (await under('submit')).inLane((await shared.lane()).id);
  const send = await openWaiting(lane);
  await lane.act(click('button'));
  shared.bank.pages['/free'] = `<script>fetch('/slow').then(() => fetch('/unguarded', { method: 'POST' }))</script>`;
  const slow = new Promise((resolve) =>
    Object.assign(shared.bank.pages, { '/slow': (_, response) => resolve(response) }),
  );
  const opening = (await shared.lane()).open(shared.bank.url('/free'));
  await slow;
  await Promise.all([killSupervisor(), Promise.allSettled([opening])]);
  (await slow).end();
  send();
  await shared.bank.saw('GET /tried');
  expect(shared.writes()).toEqual([]);
  await lane.call('listTabs');
  await Promise.all([shared.bank.saw('GET /failed'), shared.bank.saw('POST /unguarded')]);
  expect(await lane.text('observe')).toContain('refused -- the page tried to submit');
  expect(shared.writes()).toEqual(['POST /unguarded']);
});

thorough('under --confirm write, a held request fails with the supervisor, and the next is held again', async () => {
  const lane = await shared.laneAtBank('/fetches', {}, await under('write'));
  expect(await codeOf(lane.act(click('button')))).toBe('CONFIRMATION_PENDING');
  await killSupervisor();
  await lane.act({ do: 'wait', text: 'Failed' });
  expect(await codeOf(lane.act(click('button')))).toBe('CONFIRMATION_PENDING');
  expect(shared.writes()).toEqual([]);
});

thorough('stopping Pillion after a crash sends nothing that was waiting', async () => {
  const lane = await shared.lane({}, await under('submit'));
  const send = await openWaiting(lane);
  await killSupervisor();
  send();
  await shared.bank.saw('GET /tried');
  await shared.pillion.stop();
  expect(shared.writes()).toEqual([]);
});

thorough('a Chrome with a debugging port, which would let a held request go, is refused', async () => {
  const agent = await ownPillion({ PILLION_DEBUG: 'port' }).connect({ args: ['--confirm', 'submit'] });
  expect(await lineOf((await agent.lane()).open(shared.bank.url()))).toMatch(/^\[REFUSED\] .*PILLION_DEBUG=port/);
});
