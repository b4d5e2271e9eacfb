import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeResult } from '../../../src/mcp/results.ts';

/** A folder with a sparse file for each `[name, megabytes, age in days]`. */
function folderWith(...files) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'pillion-results-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  for (const [name, megabytes, days] of files) {
    const [file, written] = [path.join(folder, name), new Date(Date.now() - days * 86_400_000)];
    fs.writeFileSync(file, '');
    fs.truncateSync(file, megabytes * 1e6);
    fs.utimesSync(file, written, written);
  }
  return folder;
}
const [A, B, C] = ['a', 'b', 'c'].map((digit) => `${digit.repeat(16)}.json`);

async function leftAfterWriting(results) {
  const written = path.basename(await writeResult(results, '1'));
  return fs.readdirSync(results.folder).filter((name) => name !== written);
}

test('results go after a week, and files that Pillion did not name stay', async () => {
  const folder = folderWith([A, 0, 8], [B, 0, 6], ['notes.json', 0, 100]);
  expect(await leftAfterWriting({ folder })).toEqual([B, 'notes.json']);
});

test('the oldest results go when all take over 200 MB', async () => {
  const folder = folderWith([A, 90, 1], [B, 90, 3], [C, 90, 2]);
  expect(await leftAfterWriting({ folder })).toEqual([A, C]);
});

test("a hosted key's results stay", async () => {
  const folder = folderWith([A, 0, 8]);
  expect(await leftAfterWriting({ folder, quota: { folder, megabytes: 1 } })).toEqual([A]);
});

test("results that are written together do not count on the same room in a key's quota", async () => {
  const folder = folderWith();
  const write = () => writeResult({ folder, quota: { folder, megabytes: 1 } }, '1'.repeat(400_000));
  const outcomes = await Promise.allSettled([write(), write(), write()]);
  expect(outcomes.flatMap(({ reason }) => reason?.fault.code ?? [])).toEqual(['QUOTA_EXCEEDED']);
  expect(fs.readdirSync(folder)).toHaveLength(2);
});
