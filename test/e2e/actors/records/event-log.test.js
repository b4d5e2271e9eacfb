import fs from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { killChrome, readEvents, stateFile } from '../../../support/faults.js';
import { failure, makePillion } from '../../../support/pillion.js';
import { startSite } from '../../../support/site.js';

// The tests read the logs of one run, in which all that a page or a caller supplies has the word "hush" in it.

let pillion, site, lane;
beforeAll(async () => {
  [pillion, site] = [makePillion(), await startSite({ '/hush-path': '<title>hush</title><input value="hush">' })];
  lane = await (await pillion.connect()).lane({ label: 'hush' });
  await lane.open(site.url('/hush-path'));
  await lane.call('showBrowser', { reason: 'hush' });
  await failure(lane.evaluate('throw new Error("hush")'));
  await killChrome(pillion);
  expect(await lane.text('observe')).toContain('went away');
  await pillion.stop();
});
afterAll(async () => {
  site.close();
  await pillion.end();
});

test("no log has anything of a page or a caller, or a lane's whole id", () => {
  const names = fs.readdirSync(stateFile(pillion, 'logs'));
  const logs = names.map((name) => fs.readFileSync(stateFile(pillion, 'logs', name), 'utf8'));
  expect(logs.join()).not.toMatch(new RegExp(`hush|${lane.id}`));
});

test("the event log has every machine's transitions", () => {
  const entered = [
    'browser.starting.chrome',
    'lane.open.calls.working.running',
    'handoff.shown',
    'browser.backingOff',
    'supervisor.stopped',
  ];
  expect(readEvents(pillion).flatMap(({ to = [] }) => to)).toEqual(expect.arrayContaining(entered));
});

test('the event log says why Chrome was restarted', () => {
  expect(readEvents(pillion)).toContainEqual({
    at: expect.any(String),
    event: 'browser.down',
    code: 'BROWSER_LOST',
    what: 'Chrome was ended by SIGKILL',
  });
});
