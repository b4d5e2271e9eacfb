import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { lacks } from '../../../support/desktop.js';
import { ownPillion, ownSite } from '../../../support/shared.js';
import { thorough } from '../../../support/thorough.js';

thorough('the first tab after a start is as wide as the screen', async ({ skip }) => {
  skip(lacks('Xvnc', 'openbox'));
  const lane = await (await ownPillion({ PILLION_DISPLAY: 'xvnc' }).connect()).lane();
  expect(await lane.evaluate('innerWidth')).toBe(1280);
});

thorough(
  "the tab that the person first sees has the keyboard, and no warning bar about Chrome's flags",
  async ({ skip }) => {
    skip(lacks('Xvnc', 'openbox', 'xdotool'));
    const pillion = ownPillion({ PILLION_DISPLAY: 'xvnc' });
    const site = await ownSite({ '/': '<script>document.title = "height " + innerHeight</script>' });
    const agent = await pillion.connect();
    const lane = await agent.lane();
    await lane.open(site.url('/'));
    const [{ title: inLane }] = await lane.call('listTabs');

    const { x11 } = JSON.parse(fs.readFileSync(path.join(pillion.env.PILLION_STATE, 'processes.json'))).displayFacts;
    const env = { DISPLAY: x11.display, XAUTHORITY: x11.authority };
    await execa('xdotool', ['key', 'ctrl+1', 'ctrl+l', 'type', `${site.url('/')}\n`], { env });
    await expect.poll(() => agent.inLane('orphan').call('listTabs')).toMatchObject([{ title: inLane }]);
  },
);
