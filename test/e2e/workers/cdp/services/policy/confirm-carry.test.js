import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { openApproval } from '../../../../../support/approver.js';
import { click, shareWithBank } from '../../../../../support/bank.js';
import { codeOf } from '../../../../../support/pillion.js';
import { ownRecordingSite } from '../../../../../support/recording-site.js';
import { thorough } from '../../../../../support/thorough.js';

const PENDING = 'CONFIRMATION_PENDING';
const CODE = '482913';
const FIELDS = `<input id="text" oninput="fetch('/typed-' + value)"><input id="file" type="file">`;

const shared = shareWithBank({
  '/inbox': `<p>Your code is ${CODE}.</p><p>Signed in as ann@mail.example</p><input id="own" value="K7-55190">
    <a href="/statement">Statement</a>`,
  '/statement': (_, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment; filename=s.bin' }).end('x'),
});

let agent;
beforeAll(async () => {
  agent = await shared.pillion.connect({ args: ['--confirm', 'carry'] });
});
const fill = (text, selector = '#text') => ({ do: 'fill', selector, text });
async function afterReading(pages = { '/': FIELDS }) {
  return { lane: await shared.laneAtBank('/inbox', {}, agent), other: await ownRecordingSite('http', pages) };
}

test('asks before a value that was read on one origin is typed on another, and a yes is for that value', async () => {
  const { lane, other } = await afterReading();
  await lane.act(fill(CODE, '#own'));
  await lane.open(other.url());
  await lane.act(fill('order 777111'));
  expect(await codeOf(lane.act(fill(`it is ${CODE}`)))).toBe(PENDING);
  expect(other.log.join()).not.toContain(CODE);
  const asked = await (await openApproval(shared.pillion)).allow();
  expect(asked).toMatchObject({ url: other.origin, details: [{ name: `Read on ${shared.bank.origin}`, value: CODE }] });
  await lane.act(fill(CODE));
  await other.saw(`GET /typed-${CODE}`);
  expect(await codeOf(lane.act(fill('ann@mail.example')))).toBe(PENDING);
});

test('asks before it is put in an address, plain or encoded', async () => {
  const { lane, other } = await afterReading();
  for (const text of [CODE, 'ann%40mail.example', Buffer.from(CODE).toString('hex'), btoa(`code=${CODE}`)]) {
    expect(await codeOf(lane.open(other.url(`/?q=${text}`))), text).toBe(PENDING);
    expect(await codeOf(lane.act({ do: 'download', url: other.url(`/${text}`) })), text).toBe(PENDING);
  }
  expect(await codeOf(lane.open(`data:text/html,<img src="${other.url(`/${CODE}`)}">`))).toBe(PENDING);
  expect(other.log).toEqual([]);
  await lane.open(shared.bank.url(`/?q=${CODE}`));
});

thorough('asks before it is typed in pieces, pasted or uploaded, and before a download is passed on', async () => {
  const { lane, other } = await afterReading();
  const [, download] = (await lane.act({ do: 'download', selector: 'a' })).match(/^download "(.*)"/m);
  await lane.act(click('#own'), { do: 'press', text: 'Mod+a' }, { do: 'press', text: 'Mod+c' });
  for (const [name, text] of Object.entries({ 'note.txt': `code: ${CODE}`, 'plain.txt': 'nothing' }))
    fs.writeFileSync(path.join(shared.pillion.folder, name), text);
  const upload = (file) => ({ do: 'upload', selector: '#file', values: [file] });
  await lane.open(other.url());
  await lane.act(upload('plain.txt'), { do: 'type', selector: '#text', text: '482' });
  for (const step of [
    { do: 'type', text: '913' },
    { do: 'press', text: 'Mod+v' },
    upload('note.txt'),
    upload(download),
  ])
    expect(await codeOf(lane.act(step)), JSON.stringify(step)).toBe(PENDING);
});

thorough("takes what a frame shows as read on the frame's origin, and what is typed there as going to it", async () => {
  const other = await ownRecordingSite('http', {
    '/': `${FIELDS}<p>Ticket 990011</p><iframe src="${shared.bank.url('/inbox')}"></iframe>`,
  });
  const lane = await shared.lane({}, agent);
  expect(await lane.open(other.url())).toContain(CODE);
  await lane.act(fill(CODE, '#own'), fill('990011'));
  expect(await codeOf(lane.act(fill(CODE)))).toBe(PENDING);
  expect(await codeOf(lane.act(fill('990011', '#own')))).toBe(PENDING);
});

thorough('takes what a handoff reports as read', async () => {
  const other = await ownRecordingSite('http', { '/': FIELDS });
  shared.bank.pages['/later'] =
    `<script>onkeydown = () => (document.body.append('Code 31' + 4159), fetch('/shown'))</script><p>Wait</p>`;
  const lane = await shared.laneAtBank('/later', {}, agent);
  await lane.call('showBrowser');
  const person = await openApproval(shared.pillion);
  await expect.poll(() => person.frames.length).toBeGreaterThan(0);
  person.send({ type: 'key', down: true, key: 'a', code: 'KeyA', keyCode: 65, modifiers: 0 });
  await shared.bank.saw('GET /shown');
  person.send({ type: 'finish', outcome: 'done', note: '' });
  expect((await lane.call('showBrowser', { waitSeconds: 50 })).changes).toContain('314159');
  expect(await codeOf(lane.open(other.url('/314159')))).toBe(PENDING);
});
