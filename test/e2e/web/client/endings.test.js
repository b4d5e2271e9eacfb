import { expect, test } from 'vitest';
import { killChrome } from '../../../support/faults.js';
import { patch, shareHandoffs, YELLOW } from '../../../support/handoffs.js';
import { thorough } from '../../../support/thorough.js';

const shared = shareHandoffs(
  {
    '/': `<input id="input" type="file" ${patch(YELLOW)} onchange="report(files[0].name)">`,
    '/plain': `<p ${patch(YELLOW)}>Nothing to fill in`,
  },
  {},
  { fresh: true },
);
const ending = (lane) => lane.call('showBrowser', { waitSeconds: 30 });
const give = (viewer, name) =>
  viewer.page.locator('#file').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from('whole') });

/** Starts an upload that stays on its way until the test lets its `route` go on. */
async function startSlowUpload(path) {
  const { lane, viewer } = await shared.handOver(path);
  await viewer.find(YELLOW);
  const held = new Promise((resolve) => viewer.page.route('**/file?*', resolve));
  await give(viewer, 'scan.txt');
  return { lane, viewer, route: await held };
}

test('a note reaches the agent though no button ends the handoff', async () => {
  const { lane, viewer } = await shared.handOver('/plain');
  await viewer.find(YELLOW);
  await viewer.note.fill('Use the joint account');
  await viewer.page.close();
  expect(await ending(lane)).toMatchObject({
    outcome: 'closed',
    note: 'Use the joint account',
    changes: 'changes\nnothing changed',
    hint: expect.stringContaining('closed the viewer'),
  });
});

test('Done waits for an upload', async () => {
  const { lane, viewer, route } = await startSlowUpload('/');
  await viewer.button('Done').click();
  await viewer.sees('Still sending “scan.txt”');
  expect((await lane.call('showBrowser')).state).toBe('awaitingClose');
  await route.continue();
  await viewer.sees('Handed back');
  expect(await lane.evaluate('input.files[0].text()')).toBe('whole');
});

thorough('Done does not hand back if the upload that it waited for is refused', async () => {
  const { lane, viewer, route } = await startSlowUpload('/plain');
  await viewer.button('Done').click();
  await route.continue();
  await viewer.sees('Nothing on this page takes a file');
  expect((await lane.call('showBrowser')).state).toBe('awaitingClose');
  await viewer.finish();
});

thorough('any other ending names the file that it cut off', async () => {
  const { viewer } = await startSlowUpload('/');
  await viewer.button('Cancel').click();
  await viewer.sees('Sending “scan.txt” was cut off');
});

thorough('a long file name arrives whole, and the person is told of one that cannot', async () => {
  const { viewer } = await shared.handOver('/');
  await viewer.find(YELLOW);
  const long = `${'Statement of account '.repeat(11)}2026-03.tar.gz`;
  await give(viewer, long);
  await shared.lastReport().toBe(long);
  await give(viewer, `${'請'.repeat(100)}.pdf`);
  await viewer.sees(`A name had to be changed, to “${'請'.repeat(83)}.pdf”`);
  await shared.lastReport().toBe(`${'請'.repeat(83)}.pdf`);
});

thorough('the person and the agent are both told that Chrome crashed', async () => {
  const { lane, viewer } = await shared.handOver('/plain');
  await viewer.find(YELLOW);
  await killChrome(shared.pillion);
  await viewer.sees('Chrome has gone');
  expect(await ending(lane)).toMatchObject({
    outcome: 'withdrawn',
    cause: 'browserLost',
    hint: expect.stringContaining('Chrome went away'),
  });
});
