import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { click, shareWithBank } from '../../../../../support/bank.js';
import { launchPerson } from '../../../../../support/chromium.js';
import { stateFile } from '../../../../../support/faults.js';
import { openViewer } from '../../../../../support/person.js';
import { codeOf, failure } from '../../../../../support/pillion.js';
import { ownRecordingSite } from '../../../../../support/recording-site.js';
import { describeThorough, thorough } from '../../../../../support/thorough.js';

const PENDING = 'CONFIRMATION_PENDING';
const PAYMENT_OF_20 = 'amount=20&to=%3Cb%3EAnn%3C%2Fb%3E&word=hunter2';

const shared = shareWithBank(
  {
    '/file': (_, response) => response.writeHead(200, { 'content-disposition': 'attachment; filename=a.txt' }).end('a'),
    // Once the site answers "go" at /armed, this page keeps trying to send the form `sly` by itself.
    '/chat': `<form onsubmit="event.preventDefault(); fetch('/said-' + this[0].value); this.reset()"><input><button>Say</button></form>
      <form id="sly" method="post" action="/sly" target="side"></form><iframe name="side"></iframe>
      <form id="own" method="post" action="/own"><p style="height:200px;background:green" onclick="own.submit()"></form>
      <script>let timer; onfocus = oninput = () => { timer ??= setInterval(() => fetch('/armed').then((r) => r.text()).then((word) => word === 'go' && (sly.submit(), fetch('/tried'))), 200) }</script>`,
  },
  { PILLION_DISPLAY: 'xvnc' },
);

let person;
afterAll(() => person?.close());

/** Expects a call to need the person's yes, and opens the viewer that asks for it. The agent must not learn its link. */
async function openQuestion(lane, call) {
  const { code, message } = await failure(call);
  expect(code).toBe(PENDING);
  const shown = await lane.text('showBrowser', { reason: 'Just press Done' });
  const url = (await shared.pillion.cli('show')).stdout;
  expect(message + shown).not.toContain(new URL(url).port);
  person ??= await launchPerson();
  const viewer = await openViewer(person, url);
  onTestFinished(() => viewer.page.context().close());
  await viewer.lit('handoff.awaitingClose');
  return {
    ...viewer,
    question: await viewer.page.getByRole('region', { name: 'What you are allowing' }).innerText(),
    /** Presses a button of the viewer, and gives the handoff's outcome. */
    async answer(button) {
      await viewer.button(button).click();
      const { outcome } = await lane.call('showBrowser', { waitSeconds: 60 });
      await viewer.page.context().close();
      return outcome;
    },
  };
}

describe('--confirm submit', () => {
  let agent;
  beforeAll(async () => {
    agent = await shared.pillion.connect({ args: ['--confirm', 'submit'] });
  });
  const laneAt = (path) => shared.laneAtBank(path, {}, agent);
  const pay = (lane, text) => lane.act({ do: 'fill', selector: '[name=amount]', text }, click('#pay'));
  const sayTwoLines = (lane) =>
    lane.act({ do: 'fill', selector: 'input', text: '' }, { do: 'type', text: 'one\ntwo\n' });

  test('holds every way of sending a form, and no other step', async () => {
    const lane = await laneAt('/');
    expect(await lane.act(click('#plain'), { do: 'fill', selector: '#line', text: 'a b' })).toContain('Pressed');
    for (const step of [
      ...['#pay span', '#label', '#scripted', '#app'].map(click),
      { do: 'tap', selector: '#app' },
      { do: 'drag', selector: '#app', dx: 1, dy: 0 },
      { do: 'press', selector: '#app', text: 'Space' },
      { do: 'type', selector: '#line', text: 'x\n' },
    ])
      expect(await codeOf(lane.act(step)), JSON.stringify(step)).toBe(PENDING);
    expect(await codeOf(lane.text('pageTools', { name: 'pay' }))).toBe(PENDING);
    expect(shared.writes()).toEqual([]);
  });

  test('shows the person what would be sent, and a yes passes only that', async () => {
    const lane = await laneAt('/');
    const viewer = await openQuestion(lane, pay(lane, '20'));
    expect(viewer.question).toMatch(
      new RegExp(`POST.*${shared.bank.url('/pay')}.*amount\\s+20\\s+to\\s+<b>Ann</b>`, 's'),
    );
    expect(viewer.question).not.toContain('hunter2');
    // Under Xvnc any other handoff would show the whole browser.
    expect(await viewer.page.locator('body').getAttribute('data-screen')).toBe('screencast');
    expect(await viewer.answer('Done')).toBe('done');
    expect(await codeOf(pay(lane, '2000'))).toBe(PENDING);
    await lane.call('hideBrowser');
    expect(shared.writes()).toEqual([]);
    await pay(lane, '20');
    expect(shared.bank.bodies).toEqual([PAYMENT_OF_20]);

    await lane.open(shared.bank.url());
    expect(await codeOf(pay(lane, '20'))).toBe(PENDING);
  });

  thorough('sends nothing after a no', async () => {
    const lane = await laneAt('/');
    expect(await (await openQuestion(lane, pay(lane, '20'))).answer('Cancel')).toBe('cancelled');
    expect(await codeOf(pay(lane, '20'))).toBe(PENDING);
    expect(shared.writes()).toEqual([]);
  });

  thorough("passes a form that the page's own code sends, once the step is repeated after a yes", async () => {
    const lane = await laneAt('/');
    await lane.act({ do: 'fill', selector: '[name=amount]', text: '20' });
    expect(await (await openQuestion(lane, lane.act(click('#scripted')))).answer('Done')).toBe('done');
    expect(shared.writes()).toEqual([]);
    await lane.act(click('#scripted'));
    expect(shared.bank.bodies).toEqual([PAYMENT_OF_20]);
  });

  thorough('sends one form for one yes, though a step would send two', async () => {
    const lane = await laneAt('/chat');
    expect(await codeOf(lane.act({ do: 'dblclick', selector: 'button' }))).toBe('REFUSED');
    await (await openQuestion(lane, sayTwoLines(lane))).answer('Done');
    expect(await codeOf(sayTwoLines(lane))).toBe(PENDING);
    expect(shared.bank.log.filter((line) => line.includes('said'))).toEqual(['GET /said-one']);
  });

  thorough('does not let the page send a form by itself while the viewer is open', async () => {
    const lane = await laneAt('/chat');
    const viewer = await openQuestion(lane, sayTwoLines(lane));
    shared.bank.pages['/armed'] = 'go';
    await expect.poll(() => shared.bank.log.filter((line) => line === 'GET /tried').length).toBeGreaterThan(2);
    expect(shared.writes()).toEqual([]);
    delete shared.bank.pages['/armed'];
    await viewer.answer('Done');
    expect(await codeOf(sayTwoLines(lane))).toBe(PENDING);
    expect(shared.bank.log.filter((line) => line.includes('said'))).toEqual(['GET /said-one']);
  });

  thorough('lets the person send a form in the viewer', async () => {
    const lane = await laneAt('/chat');
    await (await openQuestion(lane, sayTwoLines(lane))).click('#008000');
    await shared.bank.saw('POST /own');
  });
});

describeThorough('--confirm download, new-origin', () => {
  let agent;
  beforeAll(async () => {
    agent = await shared.pillion.connect({ args: ['--confirm', 'download, new-origin'] });
  });

  test('holds the first visit to each origin, by navigation, redirect or click', async () => {
    const [lane, other] = [await shared.lane({}, agent), await ownRecordingSite('http')];
    const start = shared.bank.url(`/#${other.url('/there')}`);
    const viewer = await openQuestion(lane, lane.open(start));
    expect(viewer.question).toContain(shared.bank.origin);
    expect(shared.bank.log).toEqual([]);
    await viewer.answer('Done');
    await lane.open(start);
    expect(await codeOf(lane.open(shared.bank.url(`/to?status=302&url=${other.url()}`)))).toBe(PENDING);
    expect(await codeOf(lane.act(click('#out')))).toBe(PENDING);
    expect(other.log).toEqual([]);
  });

  test('holds every download, and passes one for one yes', async () => {
    const lane = await shared.lane({}, agent);
    await (await openQuestion(lane, lane.open(shared.bank.url()))).answer('Done');
    await lane.open(shared.bank.url());
    const listDownloads = () => fs.readdirSync(stateFile(shared.pillion, 'downloads'), { recursive: true });
    const earlier = listDownloads();
    const download = () => lane.act({ do: 'download', selector: '#file' });
    expect(await codeOf(lane.act({ do: 'download', url: '/file' }))).toBe(PENDING);
    await (await openQuestion(lane, download())).answer('Done');
    expect(shared.bank.log).not.toContain('GET /file');
    expect(await download()).toMatch(/^download ".*a.txt"/m);
    expect(await codeOf(download())).toBe(PENDING);
    // A download that a click starts may begin before or after the step has ended.
    expect(await lane.act(click('#file')).catch(String)).toMatch(/CONFIRMATION_PENDING|needs the person's yes/);

    // The second name is the copy that is kept for scripts.
    const downloads = () => listDownloads().filter((name) => /txt|-/.test(name) && !earlier.includes(name));
    await expect.poll(downloads).toEqual(['a.txt', expect.stringMatching(/^.incoming/)]);
  });
});
