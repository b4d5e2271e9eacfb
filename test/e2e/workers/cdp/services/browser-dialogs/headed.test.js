import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { patch, RED, shareHandoffs, YELLOW } from '../../../../../support/handoffs.js';
import { click, upload } from '../../../../../support/input.js';
import { respond } from '../../../../../support/pages.js';
import { thorough } from '../../../../../support/thorough.js';

const APP = 'meetapp://join/4411';
/** The colour of a white page behind one of Chrome's dialogs. */
const DIMMED = '#666666';
const ROUTES = {
  script: `location.href = '${APP}'`,
  redirect: `location.href = '/redirect'`,
  frame: `document.body.append(Object.assign(document.createElement('iframe'), { src: '${APP}' }))`,
  popup: `window.open('${APP}')`,
};
const page = (code) => `<button id="ask" ${patch(YELLOW)} onclick="${code}"></button>
  <button id="next" ${patch(RED)} onclick="report(print.toString())"></button>`;

const shared = shareHandoffs(
  {
    ...Object.fromEntries(Object.entries(ROUTES).map(([name, code]) => [`/by-${name}`, page(code)])),
    '/redirect': respond('', { status: 302, headers: { location: APP } }),
    '/print': page('print()'),
    '/folder': '<input type="file" webkitdirectory onchange="document.title = files[0].webkitRelativePath">',
  },
  { PILLION_DISPLAY: 'xvnc' },
);

for (const route of Object.keys(ROUTES)) {
  thorough(`a ${route} that leads to another application is named`, async () => {
    const lane = await shared.laneAt(`/by-${route}`);
    expect(await lane.act(click('#ask'))).toContain(`asked to open \\"${APP}\\" in another application`);
  });
}

thorough('a tab takes input after print()', async () => {
  const lane = await shared.laneAt('/print');
  await lane.act(click('#ask'), click('#next'));
  await shared.lastReport().toContain('native code');
});

thorough('a tab that is behind another takes a folder', async () => {
  fs.mkdirSync(path.join(shared.pillion.folder, 'album'));
  fs.writeFileSync(path.join(shared.pillion.folder, 'album', 'a.txt'), 'a');
  const lane = await shared.laneAt('/folder');
  expect(await lane.act(upload('input', 'album'))).toMatch(/^tab t\d+ "album\/a.txt"/);
});

thorough("the person gets Chrome's own functions, while another lane's dialogs stay closed", async () => {
  const other = await shared.laneAt('/print');
  const { lane, viewer } = await shared.handOver('/print');
  await viewer.click(RED);
  await shared.lastReport().toBe('function print() { [native code] }');
  expect(await other.act(click('#ask'))).toContain('asked to print');
  await viewer.finish();
  expect(await lane.act(click('#ask'))).toContain('asked to print');
});

thorough('the person is asked about another application', async () => {
  const { viewer } = await shared.handOver('/by-redirect');
  await viewer.click(YELLOW);
  await viewer.find(DIMMED);
});
