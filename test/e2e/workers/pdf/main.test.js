import path from 'node:path';
import { deflateSync } from 'node:zlib';
import { execa } from 'execa';
import { expect } from 'vitest';
import { lines, lockedPdf, pdfOf } from '../../../support/pdf.js';
import { root } from '../../../support/pillion.js';
import { thorough } from '../../../support/thorough.js';

async function messagesOf(input, request) {
  const args = [
    path.join(root, 'dist', 'pdf-reader.js'),
    JSON.stringify({ firstPage: 1, ms: 60_000, megabytes: 750, ...request }),
  ];
  const { stdout } = await execa(process.execPath, args, { input, lines: true, reject: false });
  return stdout.map((line) => JSON.parse(line));
}

thorough('reading can go on from a later page', async () => {
  expect(await messagesOf(pdfOf([lines('One'), lines('Two')]), { firstPage: 2 })).toEqual([
    { type: 'opened', pages: 2 },
    { type: 'page', paragraphs: ['Two'] },
  ]);
});

thorough('a file that has a password is refused, even if it was unlocked in the viewer', async () => {
  expect(await messagesOf(lockedPdf())).toEqual([{ type: 'failed', cause: 'password' }]);
});

thorough('the process ends when its time is up', async () => {
  expect(await messagesOf(pdfOf([lines('One')]), { ms: 0 })).toEqual([{ type: 'failed', cause: 'time' }]);
});

thorough('the process ends when a small file unpacks to more than its memory', async () => {
  // Each pair of bytes stands for 128 spaces.
  const runs = Buffer.alloc(8_000_000, Buffer.from([129, 32]));
  const page = { content: deflateSync(runs).toString('latin1'), stream: '/Filter [/FlateDecode /RunLengthDecode]' };
  expect((await messagesOf(pdfOf([page]), { megabytes: 200 })).at(-1)).toEqual({ type: 'failed', cause: 'memory' });
});
