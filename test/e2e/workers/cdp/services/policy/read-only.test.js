import fs from 'node:fs';
import { afterEach, describe, expect, test } from 'vitest';
import { click, shareWithBank } from '../../../../../support/bank.js';
import { kill, stateFile } from '../../../../../support/faults.js';
import { codeOf } from '../../../../../support/pillion.js';
import { describeThorough, thorough } from '../../../../../support/thorough.js';

// A lane that was opened with `readOnly`, and every lane under `pillion lock`.

const shared = shareWithBank({}, { PILLION_DISPLAY: 'xvnc' });

const SIDE_EFFECTS = [
  "fetch('/x', { method: 'POST' })",
  "document.title = 'Changed'",
  'document.forms[0].submit()',
  "await 0; fetch('/x', { method: 'POST' })",
  "({ get trap() { return fetch('/x', { method: 'POST' }) } })",
  "({ then() { fetch('/x', { method: 'POST' }) } }).then()",
  "throw { get message() { return fetch('/x', { method: 'POST' }) } }",
  "({ [Symbol.toStringTag]: 'Error', name: { toString: () => fetch('/x', { method: 'POST' }), get trap() { return this.toString() } } })",
];

/** `open` gives a lane at the bank that may change nothing, and `code` is what its refusals have. */
function testLooksButChangesNothing(open, code) {
  test('refuses steps, scripts and expressions that would change the page', async () => {
    const lane = await open();
    expect(await codeOf(lane.act({ do: 'hover', selector: '#pay' }, click('#pay')))).toBe(code);
    expect(await codeOf(lane.script('await page.click("#pay")'))).toBe(code);
    for (const expression of SIDE_EFFECTS) expect(await codeOf(lane.evaluate(expression)), expression).toBe(code);
    expect(await codeOf(lane.act({ do: 'wait', expression: SIDE_EFFECTS[0] }))).toBe(code);
    expect(await lane.evaluate('document.title')).toBe('Bank');
    const [, ref] = /(e\d+) textbox "Amount"/.exec(await lane.open('reload'));
    expect(await codeOf(lane.evaluate('(field) => field.form.submit()', { ref }))).toBe(code);
    expect(shared.writes()).toEqual([]);
  });

  test('still hovers, scrolls, waits, reloads and reads', async () => {
    const lane = await open();
    await lane.act(
      { do: 'hover', selector: '#pay' },
      { do: 'scroll', selector: '#out' },
      { do: 'wait', expression: '() => document.title' },
    );
    const reading =
      'const { title } = document; ({ title, links: [...document.querySelectorAll("a")].map((a) => a.innerText) })';
    expect(await lane.evaluate(reading)).toEqual({ title: 'Bank', links: ['File'] });
    const [, ref] = /(e\d+) textbox "Amount"/.exec(await lane.open('reload'));
    expect(await lane.evaluate('(field) => field.value', { ref })).toBe('10');
    expect(shared.writes()).toEqual([]);
  });
}

describe('a read-only lane', () =>
  testLooksButChangesNothing(() => shared.laneAtBank('/', { readOnly: true }), 'REFUSED'));

describe('the lock', () => {
  const LONG_WAIT = { do: 'wait', expression: "(fetch('/waiting'), false)", timeoutSeconds: 80 };
  const lock = async () => expect((await shared.pillion.cli('lock')).exitCode).toBe(0);
  async function lockedLane() {
    const lane = await shared.laneAtBank();
    await lock();
    return lane;
  }
  afterEach(() => shared.pillion.cli('unlock'));

  describeThorough('in an ordinary lane', () => testLooksButChangesNothing(lockedLane, 'LOCKED'));

  test('stops a call that is under way', async () => {
    const lane = await shared.laneAtBank();
    const underWay = codeOf(lane.act(LONG_WAIT, click('#pay')));
    await shared.bank.saw('GET /waiting');
    await lock();
    expect(await underWay).toBe('LOCKED');
    expect(shared.writes()).toEqual([]);
  });

  thorough('refuses a reload that would send a form again', async () => {
    const lane = await shared.laneAtBank();
    await lane.act(click('#pay'));
    await lock();
    expect(await codeOf(lane.open('reload'))).toBe('LOCKED');
    expect(shared.writes()).toEqual(['POST /pay']);
  });

  thorough('cannot be overwritten with saveTo', async () => {
    const lane = await lockedLane();
    expect(await codeOf(lane.text('read', { saveTo: stateFile(shared.pillion, 'lock.json') }))).toBe(
      'PATH_NOT_ALLOWED',
    );
  });

  thorough('outlasts the supervisor', async () => {
    const lane = await lockedLane();
    await kill((await shared.pillion.status()).pids.supervisor);
    expect(await shared.agent.json('browserStatus')).toMatchObject({ locked: true });
    expect(await codeOf(lane.act(click('#plain')))).toBe('LOCKED');
  });

  thorough('opens for some minutes, and stops what is under way when they are over', async () => {
    const lane = await lockedLane();
    expect((await shared.pillion.cli('unlock', 'soon')).exitCode).toBe(2);
    expect((await shared.pillion.cli('unlock', '5')).stdout).toContain('5 minutes');
    expect(await lane.act(click('#plain'))).toContain('Pressed');
    const overrun = codeOf(lane.act(LONG_WAIT));
    await shared.bank.saw('GET /waiting');
    await shared.pillion.cli('unlock', '0.01');
    expect(await overrun).toBe('LOCKED');
  });

  thorough('holds if its file is damaged, until it is unlocked', async () => {
    const lane = await shared.laneAtBank();
    fs.writeFileSync(stateFile(shared.pillion, 'lock.json'), '{"vers');
    // The supervisor reads the file whenever a command or a client connects.
    await shared.pillion.status();
    expect(await codeOf(lane.act(click('#plain')))).toBe('LOCKED');
    await shared.pillion.cli('unlock');
    expect(await shared.agent.json('browserStatus')).toMatchObject({ locked: false });
  });
});
