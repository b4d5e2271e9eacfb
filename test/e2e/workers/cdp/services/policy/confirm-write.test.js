import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { openApproval, valuesOf } from '../../../../../support/approver.js';
import { click, shareWithBank } from '../../../../../support/bank.js';
import { codeOf, lineOf } from '../../../../../support/pillion.js';
import { makeTenants } from '../../../../../support/tenants.js';
import { thorough } from '../../../../../support/thorough.js';

const send = (path, more = '') => `fetch('${path}', { method: 'POST', ${more} })`;
const button = (id, source) => `<button id="${id}" onclick="${source}">${id}</button>`;

const shared = shareWithBank({
  '/app': [
    button(
      'put',
      `fetch('/note?draft=1', { method: 'PUT', body: JSON.stringify({ note: { title: 'Plan', tags: ['a'] } }) })`,
    ),
    button('save', send('/autosave')),
    button('erase', send('/autosave', `body: 'action=erase'`)),
    button('both', `${send('/one')}; ${send('/two')}`),
    button('beacon', `navigator.sendBeacon('/beacon'); navigator.sendBeacon('/beacon')`),
    button('socket', `new WebSocket('/live')`),
    button('dedicated', `new Worker('/posts.js')`),
    button('shared', `new SharedWorker('/posts.js')`),
    button('service', `navigator.serviceWorker.register('/posts.js')`),
    button('workerSocket', `new Worker('/dials.js')`),
  ].join(''),
  '/posts.js': send('/from-worker'),
  '/dials.js': `new WebSocket('/live')`,
});

let agent;
beforeAll(async () => {
  agent = await shared.pillion.connect({ args: ['--confirm', 'write'] });
});
const openApp = () => shared.laneAtBank('/app', {}, agent);
/** Presses a button whose request may leave during the call or after it, and opens the question. */
async function press(lane, id) {
  await lane.act(click(`#${id}`)).catch((error) => expect(error.message).toContain('[CONFIRMATION_PENDING]'));
  return openApproval(shared.pillion);
}

test('holds any request that writes, shows its query and JSON as values, and sends it once', async () => {
  const lane = await openApp();
  expect(await codeOf(lane.act(click('#put')))).toBe('CONFIRMATION_PENDING');
  expect(await lane.text('observe')).toMatch(/^held -- .* send a PUT to/m);
  expect(shared.writes()).toEqual([]);
  const asked = await (await openApproval(shared.pillion)).allow();
  expect(valuesOf(asked)).toEqual({ draft: '1', 'note.title': 'Plan', 'note.tags[0]': 'a' });
  await expect.poll(shared.writes).toEqual(['PUT /note']);
});

test('stops asking about an address that the person has allowed for the lane, and about no other address, purpose or lane', async () => {
  const lane = await openApp();
  await (await press(lane, 'save')).allow({ always: true });
  await lane.act({ ...click('#save'), times: 2 });
  await expect.poll(shared.writes).toEqual(Array(3).fill('POST /autosave'));
  await (await press(lane, 'put')).deny();
  await lane.call('showBrowser');
  expect((await (await press(lane, 'erase')).deny()).command).toBe('action=erase');
  await (await press(await openApp(), 'save')).deny();
  expect(shared.writes()).toHaveLength(3);
});

thorough(
  'asks about several requests in one viewer, and an answer counts only for the request that it names',
  async () => {
    const lane = await openApp();
    const person = await press(lane, 'both');
    const first = await person.allow();
    person.send({ type: 'finish', outcome: 'done', note: '', request: first.id });
    await person.deny();
    const { outcome, hint } = await lane.call('showBrowser');
    expect([outcome, hint]).toEqual(['cancelled', expect.stringMatching(/^allowed .*\ndenied /)]);
    expect(shared.writes()).toEqual([`POST ${new URL(first.url).pathname}`]);
  },
);

thorough('drops beacons, and counts them', async () => {
  const lane = await openApp();
  let told = await lane.act(click('#beacon'));
  const counted = () => [...told.matchAll(/^dropped -- (\d) beacon/gm)].reduce((sum, [, n]) => sum + Number(n), 0);
  while (counted() < 2) told += `\n${await lane.text('observe')}`;
  expect([counted(), shared.writes()]).toEqual([2, []]);
});

for (const kind of ['dedicated', 'shared', 'service'])
  thorough(`holds what a ${kind} worker sends`, async () => {
    const asked = await (await press(await openApp(), kind)).deny();
    expect([asked.url, shared.writes()]).toEqual([shared.bank.url('/from-worker'), []]);
  });

thorough("asks once about a site's WebSockets, also a worker's, and connects none before the yes", async () => {
  const lane = await openApp();
  expect((await (await press(lane, 'workerSocket')).deny()).kind).toBe('socket');
  await lane.call('showBrowser');
  const person = await press(lane, 'socket');
  expect(shared.writes()).toEqual([]);
  await person.allow();
  await lane.act(click('#socket'));
  await expect.poll(shared.writes).toEqual(['WS /live', 'WS /live']);
});

thorough('is refused a lane that was opened without it', async () => {
  const lane = agent.inLane((await shared.lane()).id);
  expect(await lineOf(lane.open(shared.bank.url()))).toMatch(/^\[REFUSED\] .*without --confirm write/);
});

thorough(
  "on a hosted server, holds a worker's request in the lane whose page started it, and in no other",
  async () => {
    const tenants = await makeTenants({ '/idle': 'Idle' });
    onTestFinished(tenants.end);
    await tenants.start('--allow-address', '127.0.0.1', '--confirm', 'write');
    const [idle, lane] = [await tenants.laneOf('ann', '/idle'), await tenants.laneOf('ann')];
    await lane.open(shared.bank.url('/app'));
    await Promise.allSettled([lane.act(click('#shared'))]);
    await expect.poll(() => lane.text('observe')).toMatch(/^held -- .*from-worker/m);
    expect(await idle.open(tenants.site.url('/idle'))).not.toMatch(/^held/m);
    await lane.call('destroyLane');
    expect(shared.writes()).toEqual([]);
  },
);
