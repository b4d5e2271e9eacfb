import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { makePillion, root } from '../../support/pillion.js';
import { startSite } from '../../support/site.js';
import { signIn } from '../support/sign-in.js';
import { figuresOf, listOf, shareHeld, sourceFiguresOf, tokenRatio } from './figures.js';
import { judge, look } from './look.js';
import { PAGES } from './pages.js';
import { attachPeer, loadTokenCounter } from './peer.js';
import { costsOf, heldBySources } from './sources.js';

const OUT = path.join(root, '.cache', 'oracle');
const apps = inject('apps');
const results = [];
const large = [];
let pillion;
let agent;
let port;
let peer;
let countTokens;

beforeAll(async () => {
  countTokens = await loadTokenCounter();
  fs.mkdirSync(OUT, { recursive: true });
  const settings = { PILLION_DEBUG: 'port', PILLION_DISPLAY: inject('display') };
  pillion = makePillion(settings);
  agent = await pillion.connect();
  // This lane starts Chrome, and keeps it running between the pages.
  await (await agent.lane()).open('about:blank');
  const { chrome } = JSON.parse(fs.readFileSync(path.join(pillion.env.PILLION_STATE, 'processes.json'), 'utf8'));
  port = Number(new URL(chrome.endpoint).port);
});

afterAll(async () => {
  peer?.close();
  await pillion?.end();
  if (results.length === 0) return;
  const figures = `${figuresOf(results)}\n\n${sourceFiguresOf(results, large)}\n`;
  const misses = results.map(({ id, misses }) => listOf(misses).replace(/^(?=.)/gm, `${id}: `));
  fs.writeFileSync(path.join(OUT, 'figures.md'), figures);
  fs.writeFileSync(path.join(OUT, 'misses.txt'), misses.join(''));
  process.stdout.write(`\n${figures}\nEvery miss is in ${path.join(OUT, 'misses.txt')}\n`);
});

for (const [name, pages] of Object.entries(PAGES))
  describe.skipIf(!apps[name])('oracle', () => {
    let signedIn;
    for (const [page, [address, ...steps]] of Object.entries(pages))
      test(`${name}.${page}`, async () => {
        const lane = await openLane();
        signedIn ??= signIn(lane, apps[name]);
        await signedIn;
        await lane.open(apps[name].url + address);
        for (const step of steps) await lane.act(step);
        results.push({ app: name, ...(await measure(lane, `${name}.${page}`)) });
      });
  });

test('oracle: the cost of each source on a table of 50,000 elements', async () => {
  const row = (_, n) =>
    `<tr><td><a href="/o/${n}">Order ${n}</a><td>Lamp<td>Oslo<td>${n % 9}<td>$${n % 290}<td>Paid<td><button>Edit</button>`;
  const site = await startSite({ '/': `<table>${Array.from({ length: 5000 }, row).join('')}</table>` });
  const lane = await openLane();
  await lane.open(site.url('/')).finally(() => site.close());
  large.push(costsOf(await look(lane, { port, folder: pillion.folder }, () => '')));
});

// The targets are for the whole set of pages, so a run of some applications only prints its figures.
describe.skipIf(Object.keys(PAGES).some((name) => !apps[name]))('oracle: reports', () => {
  test('are measured on at least 40 pages', () => expect(results.length).toBeGreaterThanOrEqual(40));
  test("hold at least 99.5% of Chrome's facts", () => expect(shareHeld(results)).toBeGreaterThanOrEqual(0.995));
  test("cost at most a third of Playwright MCP's tokens", () => expect(tokenRatio(results)).toBeLessThanOrEqual(1 / 3));
});

/** Each page gets a tab of its own, so that no editor's `beforeunload` holds up the next one. */
async function openLane() {
  const lane = await agent.lane();
  onTestFinished(() => lane.text('destroyLane'));
  return lane;
}

async function measure(lane, id) {
  const fileOf = (ending) => path.join(OUT, `${id}.${ending}`);
  const seen = await look(lane, { port, folder: pillion.folder }, async (url) => {
    peer ??= await attachPeer(port, pillion);
    return peer.snapshot(url);
  });
  const verdict = await judge(lane, seen);
  const files = {
    'report.txt': seen.report,
    'peer.txt': seen.peer,
    'misses.txt': listOf(verdict.misses),
    'excluded.txt': listOf(verdict.excluded),
    'chrome.json': JSON.stringify({ snapshot: seen.snapshot, accessibility: seen.accessibility }),
  };
  for (const [ending, text] of Object.entries(files)) fs.writeFileSync(fileOf(ending), text);
  const tokens = { tokens: countTokens(seen.report), peerTokens: countTokens(seen.peer) };
  return { id, ...verdict, ...tokens, ...costsOf(seen), heldBy: heldBySources(verdict.facts, seen) };
}
