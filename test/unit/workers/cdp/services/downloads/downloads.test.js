import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Downloads } from '../../../../../../src/workers/cdp/services/downloads/downloads.ts';

test("an attached Chrome's download is copied off the thread, and a script is told once the copy is whole", async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'pillion-downloads-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const [incoming, saved, filePath] = ['incoming', 'saved', 'theirs.txt'].map((name) => path.join(folder, name));
  fs.writeFileSync(filePath, 'words');
  const chrome = {};
  const browserTarget = {
    onDownloadWillBegin: (begin) => Object.assign(chrome, { begin }),
    onDownloadProgress: (report) => Object.assign(chrome, { report }),
  };
  const downloads = new Downloads(
    { browserTarget, tabs: { withFrame: () => ({ lane: 'a' }) }, lanes: { find() {} } },
    { source: 'attach', downloads: saved, incoming },
  );
  const seenByScript = [];
  downloads.on('progress', ({ guid }) => seenByScript.push(fs.readFileSync(path.join(incoming, guid), 'utf8')));

  chrome.begin({ guid: 'id', suggestedFilename: 'a.txt' });
  chrome.report({ guid: 'id', state: 'completed', filePath, receivedBytes: 5, totalBytes: 5 });
  // The thread is free again, and the file has yet to be placed.
  expect([fs.existsSync(saved), seenByScript]).toEqual([false, []]);
  expect(await downloads.report('a')).toEqual({ files: [path.join(saved, 'a.txt')], notices: [] });
  expect(seenByScript).toEqual(['words']);
});
