import fs from 'node:fs';
import path from 'node:path';
import { vi } from 'vitest';
import { attach } from './capture.js';
import { factsOf } from './facts.js';
import { missesOf } from './match.js';
import { linesOf } from './report-lines.js';
import { hasPhrase } from './words.js';

/** Reports the lane's tab, and takes Chrome's account of it and the peer's, all while the page stands still. */
export async function look(lane, { port, folder }, peerSnapshot) {
  const url = await lane.evaluate('location.href');
  const chrome = await attach(port, url);
  const file = path.join(folder, 'report.txt');
  const paintedText = (snapshot) =>
    JSON.stringify(factsOf({ snapshot, accessibility: [] }).facts.map(({ text }) => text));

  async function attempt() {
    const before = await chrome.snapshot();
    const [, reportMs] = await timed(() => lane.text('observe', { saveTo: file }));
    const [snapshot, snapshotMs] = await timed(chrome.snapshot);
    const [accessibility, accessibilityMs] = await timed(() => chrome.accessibility(snapshot));
    const peer = await peerSnapshot(url);
    if (new Set([before, snapshot, await chrome.snapshot()].map(paintedText)).size > 1)
      throw new Error(`${url} keeps changing`);
    const ms = { report: reportMs, snapshot: snapshotMs, accessibility: accessibilityMs };
    return { report: fs.readFileSync(file, 'utf8'), snapshot, accessibility, peer, ms };
  }
  return vi.waitFor(attempt, { timeout: 120_000, interval: 500 }).finally(chrome.close);
}

/** Compares a report with Chrome's facts. A tooltip that it lacks may still be found by a query. */
export async function judge(lane, seen) {
  const { facts, excluded } = factsOf(seen);
  const misses = [];
  for (const fact of missesOf(facts, linesOf(seen.report))) {
    const answer = fact.kind === 'tooltip' ? linesOf(await lane.text('observe', { query: fact.text })) : [];
    if (!answer.some(({ strings }) => strings.some((string) => hasPhrase(string, fact.text)))) misses.push(fact);
  }
  return { facts, excluded, misses };
}

async function timed(work) {
  const start = performance.now();
  return [await work(), performance.now() - start];
}
