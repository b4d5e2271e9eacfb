import { createHash } from 'node:crypto';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { offlineFlags } from '../../../../support/chromium.js';
import { codeOf, root, tabOf } from '../../../../support/pillion.js';
import { sharePillion } from '../../../../support/shared.js';
import { describeThorough, thorough } from '../../../../support/thorough.js';

// A tab goes wrong while a page tool uses it. actors/scripts/page-faults.test.js does the same to scripts.

const PAGES = {
  '/': `<title>Home</title><button onclick="fetch('/clicked')">press</button>`,
  '/doomed': '<title>Doomed</title>',
  '/never': () => {},
};

/** A shared Pillion with one more lane, whose tab must not be affected by the faults in the others. */
function shareWithBystander(settings) {
  const shared = sharePillion({ ...PAGES }, { PILLION_DISPLAY: 'xvnc', ...settings });
  let bystander, tab;
  beforeAll(async () => {
    bystander = await shared.agent.lane();
    tab = tabOf(await bystander.open(shared.site.url()));
  });
  return Object.assign(shared, {
    async expectBystanderUnharmed() {
      expect(await bystander.text('observe')).toMatch(new RegExp(`^tab ${tab} "Home".*\npage\n.*"press"$`));
    },
    /** A lane whose tab has a call under way, after running `script` if one is given. `ended` gives the call's code. */
    async busyLane(script) {
      const lane = await shared.lane();
      const tab = tabOf(await lane.open(shared.site.url('/doomed')));
      if (script) await lane.script(script);
      const held = shared.site.hold('/held');
      const ended = codeOf(lane.evaluate(`fetch('/held')`));
      await held;
      return { lane, tab, ended };
    },
  });
}

describeThorough('a discarded tab', () => {
  // Only an extension can discard a tab. Chrome derives an unpacked extension's id from its path.
  const extension = path.join(root, 'test', 'support', 'extension');
  const extensionId = [...createHash('sha256').update(extension).digest('hex').slice(0, 32)]
    .map((digit) => 'abcdefghijklmnop'[Number.parseInt(digit, 16)])
    .join('');
  const shared = shareWithBystander({
    PILLION_CHROME_ARGS: JSON.stringify([...offlineFlags, `--load-extension=${extension}`]),
  });

  test('fails its own call, and the next navigation revives it', async () => {
    const { lane, tab, ended } = await shared.busyLane();
    const discarder = await shared.lane();
    await discarder.go(`chrome-extension://${extensionId}/page.html`, { checkWall: false });
    await discarder.evaluate(`chrome.tabs.query({ title: 'Doomed' }).then(([{ id }]) => chrome.tabs.discard(id))`);
    expect(await ended).toBe('TAB_CRASHED');
    await shared.expectBystanderUnharmed();
    expect(await lane.open('reload')).toMatch(new RegExp(`^tab ${tab} "Doomed"`));
    expect(await shared.agent.inLane('orphan').call('listTabs')).toEqual([]);
  });
});

describe('a tab', () => {
  const shared = shareWithBystander();
  const wedged = async () => (await shared.agent.json('browserStatus')).wedged;

  test('whose renderer crashes fails its own call, and the next navigation revives it', async () => {
    const trigger = shared.site.hold('/trigger');
    const { lane, tab, ended } = await shared.busyLane(`const session = await context.newCDPSession(page);
      fetch('${shared.site.url('/trigger')}').then(() => session.send('Page.crash')).catch(() => {})`);
    (await trigger).end();
    expect(await ended).toBe('TAB_CRASHED');
    expect(await codeOf(lane.text('observe'))).toBe('TAB_CRASHED');
    await shared.expectBystanderUnharmed();
    expect(await lane.open(shared.site.url())).toMatch(new RegExp(`^tab ${tab} "Home"`));
  });

  async function expectWedgedUntilNavigated(lane, notice) {
    expect(await wedged()).toBe(1);
    await shared.expectBystanderUnharmed();
    expect(await lane.open(shared.site.url())).toContain(notice);
    expect(await wedged()).toBe(0);
  }

  test('with an open dialog counts as wedged, and its lane frees it', async () => {
    const lane = await shared.laneAt('/');
    await lane.evaluate('confirm("Sure?")');
    expect(await codeOf(lane.evaluate('1'))).toBe('DIALOG_OPEN');
    await expectWedgedUntilNavigated(lane, 'dismissed');
  });

  thorough('that loops counts as wedged, and its lane frees it', async () => {
    const lane = await shared.laneAt('/');
    await lane.evaluate(`void setTimeout(() => { navigator.sendBeacon('/looping'); for (;;); })`);
    await shared.site.saw('/looping');
    await expectWedgedUntilNavigated(lane, 'not letting go');
  });

  thorough('whose next page never gets headers counts as wedged, and its lane frees it', async () => {
    const lane = await shared.laneAt('/');
    await lane.evaluate(`void setTimeout(() => { location = '/never' })`);
    await shared.site.saw('/never');
    await expectWedgedUntilNavigated(lane, 'unanswered');
  });

  /** Abandons calls that wait in five different ways, then lets what each was waiting for happen. */
  async function expectNothingLands(abandon) {
    const lanes = [
      await shared.laneAt('/'),
      await shared.laneAt('/'),
      await shared.laneAt('/'),
      await shared.laneAt('/'),
    ];
    const [stepping, going, evaluating, clicking] = lanes;
    const busy = [];
    shared.site.pages['/busy'] = (_, response) => busy.push(response);
    const block = `const call = new XMLHttpRequest(); call.open('GET', '/busy?' + Math.random(), false); call.send()`;
    for (const lane of [evaluating, clicking]) await lane.evaluate(`void setTimeout(() => { ${block} })`);
    await expect.poll(() => busy).toHaveLength(2);

    const client = await shared.pillion.connect();
    const abort = new AbortController();
    const call = (lane, tool, args) => client.inLane(lane.id).text(tool, args, { signal: abort.signal });
    const press = { do: 'click', selector: 'button' };
    const wait = { do: 'wait', expression: `window.go ?? void (window.sent ??= fetch('/waited'))` };
    const [waited, slow] = [shared.site.hold('/waited'), shared.site.hold('/slow')];
    const calls = Promise.allSettled([
      call(evaluating, 'evaluate', { expression: `fetch('/clicked')` }),
      call(clicking, 'act', { steps: [press] }),
      call(stepping, 'act', { steps: [wait, press] }),
      call(stepping, 'act', { steps: [press] }),
      call(going, 'navigate', { url: shared.site.url('/slow') }),
    ]);
    const responses = await Promise.all([waited, slow]);
    abandon({ client, abort });
    expect((await calls).map(({ status }) => status)).toEqual(Array(5).fill('rejected'));

    // These two calls queue behind abandoned ones, so when they return the supervisor has dropped them all.
    await Promise.all([stepping.evaluate('window.go = true'), going.evaluate('1')]);
    for (const response of [...responses, ...busy])
      response.writeHead(200, { 'content-type': 'text/html' }).end('late');
    for (const lane of lanes) expect(await lane.act({ ...press, do: 'hover' })).toMatch(/"Home"/);
    expect(shared.site.requests).not.toContain('/clicked');
  }

  test('gets nothing of a call that was cancelled', () => expectNothingLands(({ abort }) => abort.abort()));

  thorough('gets nothing of a call whose client has died', () =>
    expectNothingLands(({ client }) => process.kill(client.pid, 'SIGKILL')),
  );

  thorough('refuses a result past the limit, however little memory it takes', async () => {
    const lane = await shared.lane();
    for (const huge of [`'x'.repeat(3e8)`, `Array(1e4).fill(Array(1e4).fill({ word: 'x'.repeat(1e3) }))`]) {
      expect(await codeOf(lane.evaluate(huge))).toBe('RESULT_TOO_LARGE');
      expect(await codeOf(lane.script(`return ${huge}`))).toBe('RESULT_TOO_LARGE');
    }
    await shared.expectBystanderUnharmed();
  });
});
